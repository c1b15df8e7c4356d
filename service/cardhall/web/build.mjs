// Makes each page's bundle.js from its main.mjs. With --check it only compares them.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const PAGES = [
  "service/cardhall/web/practice/screens",
  "service/cardhall/web/viewer",
  "tournament/cardhall_tournament/report/pages/scripts",
  "tournament/cardhall_tournament/contest/web/scripts",
];

for (const folder of PAGES) {
  const path = `${folder}/bundle.js`;
  const { outputFiles } = buildSync({
    entryPoints: [`${folder}/main.mjs`],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    banner: { js: "// Made by `npm run build`. Do not edit." },
    write: false,
  });
  if (!process.argv.includes("--check")) writeFileSync(path, outputFiles[0].text);
  else if (readFileSync(path, "utf8") !== outputFiles[0].text) {
    console.error(`out of date: ${path}; run npm run build`);
    process.exitCode = 1;
  }
}
