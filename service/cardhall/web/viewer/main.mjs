// The script of a page that has only the viewer.

import { startViewer } from "./controls.mjs";
import { readLibrary } from "./games.mjs";

startViewer(readLibrary());
