// Runs a study file's crowds in a new folder, by the registered debate as a function.
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { declareStudy, range, runDebates } from "../../dist/extras/index.js";

async function protocol({ minds, ask }) {
  let hears = [];
  for (const round of range(4)) hears = await Promise.all(minds.map((mind) => ask(mind, { round, hears })));
}

const [from, folder] = process.argv.slice(2);
const settings = parse(readFileSync(`${from}/study.yaml`, "utf8"));
for (const crowd of Object.values(settings.crowds)) crowd.protocol = protocol;
await runDebates(declareStudy(folder, settings), { live: true });
