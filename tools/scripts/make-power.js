// `npm run power` remakes data/power.json: how often the scorer's intervals miss 0 where there is no true effect.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { range, score, simulate } from "../../dist/lib/index.js";

const RUNS = 1000;

/** For H2, minds with no insight. For H4, two crowds with one coupling. */
export function coverageCell(prediction, questions) {
  const results = range(RUNS).map((run) => {
    const seed = `${prediction === "h2" ? "insight 0" : "coupling 0.6"} ${questions} ${run}`;
    const crowds = prediction === "h2" ? ["A"] : ["A", "C"];
    const scored = score(crowds.flatMap((crowd) => simulate({ crowd, questions, seed })));
    return prediction === "h2" ? scored.crowds.A.h2 : scored.h4;
  });
  return {
    prediction,
    questions,
    runs: RUNS,
    missedZero: results.filter(({ low, high }) => low > 0 || high < 0).length,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const cells = ["h2", "h4"].flatMap((prediction) => [50, 100, 400].map((size) => coverageCell(prediction, size)));
  const about = "Simulated minds, and no language model. Made by `npm run power`.";
  writeFileSync(new URL("../../data/power.json", import.meta.url), `${JSON.stringify({ about, cells }, null, 2)}\n`);
}
