// Records the facts study again, on the server of `npm run models`: node tools/scripts/record-facts.js FOLDER
// The settings are those of data/facts, and the protocols are the cells of chapter 9, so there is one copy of each.
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { parse } from "yaml";
import { declareStudy, runDebates } from "../../dist/extras/index.js";
import { packagePath } from "../../dist/lib/package.js";
import { hasTag, shipped } from "../../dist/tools/jupyter/book.js";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Name a new folder for the recording.");

const settings = parse(readFileSync(packagePath("data/facts/study.yaml"), "utf8"));
const cells = shipped("9-facts.ipynb").cells.filter((cell) => hasTag(cell, "protocol"));
const source = `${cells.map((cell) => cell.source).join("\n")}\nexport { ${Object.keys(settings.crowds).join()} };`;
const protocols = await import(
  `data:text/javascript,${encodeURIComponent(ts.transpile(source, { target: "esnext" }))}`
);
for (const [name, crowd] of Object.entries(settings.crowds)) crowd.protocol = protocols[name];

mkdirSync(folder, { recursive: true });
copyFileSync(packagePath("data/facts/questions.jsonl"), join(folder, "questions.jsonl"));
// The caveats are about our own run.
await runDebates(declareStudy(folder, { ...settings, caveats: undefined }), { live: true });
