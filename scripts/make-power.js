// Remakes data/power.json, which takes a few minutes. Run it with `npm run power`.
import { writeFileSync } from "node:fs";
import { POWER_FILE, powerCells, QUESTION_COUNTS, SWEEPS } from "../dist/simulation/power.js";

const cells = Object.entries(SWEEPS).flatMap(([trait, values]) =>
  values.flatMap((value) => {
    console.error(`${trait} ${value}`);
    return QUESTION_COUNTS.flatMap((questions) => powerCells(trait, value, questions));
  }),
);
const about = "Simulated minds, and no language model. Made by `npm run power`.";
writeFileSync(
  POWER_FILE,
  `{"about":${JSON.stringify(about)},"cells":[\n${cells.map((cell) => JSON.stringify(cell)).join(",\n")}\n]}\n`,
);
