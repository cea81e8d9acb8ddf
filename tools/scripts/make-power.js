// `npm run power` remakes data/power.json: how often the scorer's intervals cover a truth that is known.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { percent, range, seeded } from "../../dist/extras/index.js";
import { estimateOf, pair } from "../../dist/lib/scoring/compare.js";

const RUNS = 1000;
/** Fewer draws than the scorer's make an interval a little less exact, and this five times as quick. */
const QUICK = { seed: 1, resamples: 2000 };

/** Each world has a `truth`, and draws one question's events and cases: for a measure, or for each of two. */
const share = (truth) => ({ truth, unit: 1, draw: (random) => [[Number(random() < truth), 1]] });

function difference(gains, losses) {
  const draw = (luck) => [luck < gains, luck > 1 - losses].map((isRight) => [Number(isRight), 1]);
  return { truth: gains - losses, unit: 1, draw: (random) => draw(random()) };
}

/** A question gives one to three cases, or none, and its cases all fall the same way. */
function rates(withCases, one, other) {
  const draw = (chance, random) => {
    const cases = random() < withCases ? 1 + Math.floor(3 * random()) : 0;
    return [random() < chance ? cases : 0, cases];
  };
  const chances = other === undefined ? [one] : [one, other];
  return { truth: one - (other ?? 0), draw: (random) => chances.map((chance) => draw(chance, random)) };
}

export const WORLDS = {
  "a share of 0.5%": share(0.005),
  "a share of 50%": share(0.5),
  "a share of 97%": share(0.97),
  "a difference: 0.5% gain, and none lose": difference(0.005, 0),
  "a difference: 5% gain, and none lose": difference(0.05, 0),
  "a difference: 25% gain, and 20% lose": difference(0.25, 0.2),
  "a difference: 90% gain, and none lose": difference(0.9, 0),
  "a rate of 90%, with cases on 10% of questions": rates(0.1, 0.9),
  "a rate of 40%, with cases on 80%": rates(0.8, 0.4),
  "a rate of 10% minus one of 30%, with cases on 10%": rates(0.1, 0.1, 0.3),
  "a rate of 50% minus one of 60%, with cases on 80%": rates(0.8, 0.5, 0.6),
};

/** The share of studies whose interval covers the truth, among those that have a case. */
export function coverageCell(world, questions) {
  const { truth, unit, draw } = WORLDS[world];
  const random = seeded(world, questions);
  const ids = range(questions).map((question) => [{ question }]);
  const studies = range(RUNS).map(() => {
    const rows = ids.map(() => draw(random));
    const column = (side, part) => Float64Array.from(rows, (row) => row[side][part]);
    return pair(
      ...rows[0].map((_, side) => ({ questions: ids, unit, events: column(side, 0), cases: column(side, 1) })),
    );
  });
  const coverageBy = (method) => {
    const intervals = studies.map((paired) => estimateOf(paired, method, QUICK)).filter(({ low }) => low !== null);
    const covered = intervals.filter(({ low, high }) => low <= truth + 1e-9 && truth - 1e-9 <= high);
    return Number((covered.length / intervals.length).toFixed(3));
  };
  return { world, questions, runs: RUNS, sound: coverageBy("sound"), percentile: coverageBy("percentile") };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const coverage = Object.keys(WORLDS).flatMap((world) => [30, 100].map((size) => coverageCell(world, size)));
  const about = "Simulated questions, and no language model. Made by `npm run power`.";
  const json = JSON.stringify({ about, coverage }, null, 2);
  writeFileSync(new URL("../../data/power.json", import.meta.url), `${json}\n`);
  for (const { world, questions, sound, percentile } of coverage)
    console.log(`${world}, ${questions} questions: sound ${percent(sound)}, percentile ${percent(percentile)}`);
}
