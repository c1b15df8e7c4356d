// The script of a report.

import { startGames } from "./bot.mjs";

startGames();
