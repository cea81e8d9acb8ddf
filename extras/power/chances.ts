// New studies like one that was run: its own questions, drawn again, and moved to a chosen true effect.
import { countOf, sumOf } from "../../lib/lists.js";
import { middle95, resampled, type Interval } from "../../lib/scoring/bootstrap.js";
import { columnSums, questionsWithCases, sizeOf, valueOf, type Paired } from "../../lib/scoring/compare.js";
import { rootOf } from "../../lib/scoring/sound.js";
import { Z95 } from "../../lib/scoring/summary.js";
import { meets, verdictOn, type Rule, type Verdict } from "../../lib/scoring/verdict.js";

const STUDIES = 4000;
/** Four studies in five are luckier than this many standard errors of bad luck. */
const Z80 = 0.84;

/** The share of new studies that would get each verdict. */
export type Chances = Record<"questions" | "effect" | Exclude<Verdict, "unscored">, number>;

/** The questions for a four in five chance, and its 95% interval. Null where there is no spread to go by. */
export interface Need {
  needed: number | null;
  neededRange: Interval | null;
}

/** Over a study's questions: the sums of their departures from the truth, of the squares, and of the cubes. */
type Moments = [number, number, number];

/** How far each outcome pulls the figure from the study's own. For rates, that is to first order. */
function departures(paired: Paired): { departure: number; count: number }[] {
  const { outcomes, unit } = paired;
  const [allEvents = 0, allCases = 0, allOtherEvents = 0, allOtherCases = 0] = columnSums(paired);
  return outcomes.map(({ row: [events = 0, cases = 0, otherEvents = 0, otherCases = 0], count }) => {
    if (unit) return { departure: events / unit - (valueOf(paired) ?? 0), count };
    const toFirst = (events - (cases * allEvents) / allCases) / allCases;
    const toSecond = (otherEvents - (otherCases * allOtherEvents) / allOtherCases) / allOtherCases;
    return { departure: sizeOf(paired) * (toFirst - toSecond), count };
  });
}

function drawStudies(paired: Paired, questions: number): Moments[] {
  const outcomes = departures(paired).map(({ departure: one, count }) => ({ row: [one, one ** 2, one ** 3], count }));
  const studies: Moments[] = [];
  const keep = (sums: number[]): number => studies.push([...sums] as Moments);
  resampled(outcomes, questions, keep, { seed: questions, resamples: STUDIES });
  return studies;
}

/** The sound interval of a new study, from its moments and those of its pseudo-questions, by Cornish and Fisher's formula. */
function intervalsOf(paired: Paired, truth: number): (moments: Moments, questions: number) => Interval {
  // A pseudo-question has a case, so it weighs more where few questions have one.
  const weight = sizeOf(paired) / Math.min(...questionsWithCases(paired));
  const end = ([sum, squares, cubes]: Moments, questions: number, extremes: number[], z: number): number => {
    for (const extreme of extremes) {
      const departure = weight * (extreme - truth);
      sum += departure;
      squares += departure * departure;
      cubes += departure * departure * departure;
    }
    const total = questions + weight * extremes.length;
    const mean = sum / total;
    const spread = Math.sqrt(Math.max(1e-12, squares - sum * mean));
    const skew = (2 * (cubes - 3 * mean * squares + 2 * sum * mean * mean)) / (spread * spread * spread);
    return truth + mean + (spread / (total + weight / 2)) * (z + (skew * (z * z - 1)) / 6);
  };
  const [forLow, forHigh] = paired.isShare
    ? [[0], [1]]
    : [
        [-1, 1],
        [-1, 1],
      ];
  return (moments, questions) => ({
    low: end(moments, questions, forLow, -Z95),
    high: end(moments, questions, forHigh, Z95),
  });
}

export function chancesOf(paired: Paired, sizes: number[], effects: number[], rule: Rule): Chances[] {
  return sizes.flatMap((questions) => {
    const studies = drawStudies(paired, questions);
    return effects.map((effect) => {
      const intervalOf = intervalsOf(paired, effect);
      const verdicts = studies.map((moments) => verdictOn(intervalOf(moments, questions), rule));
      const chance = (wanted: Verdict): number => countOf(verdicts, (verdict) => verdict === wanted) / STUDIES;
      return {
        questions,
        effect,
        holds: chance("holds"),
        fails: chance("fails"),
        inconclusive: chance("inconclusive"),
      };
    });
  });
}

/** The fewest questions, in tens, with which a rule holds of the `truth` in a study that has that much bad luck. */
export function needOf(paired: Paired, truth: number, { holds }: Rule): Need {
  const size = sizeOf(paired);
  const variance = sumOf(departures(paired), ({ departure, count }) => count * departure ** 2) / size;
  if (variance <= 1e-12 || !meets({ low: truth, high: truth }, holds)) return { needed: null, neededRange: null };
  const intervalOf = intervalsOf(paired, truth);
  const questionsFor = (variance: number): number => {
    const isEnough = (questions: number): boolean =>
      [-Z80, Z80].every((luck) =>
        meets(intervalOf([luck * Math.sqrt(variance * questions), variance * questions, 0], questions), holds),
      );
    return 10 * Math.ceil(rootOf((questions) => (isEnough(questions) ? 1 : -1), 1, 2 ** 30, 34) / 10);
  };
  const { low, high } = middle95(drawStudies(paired, size).map(([sum, squares]) => squares / size - (sum / size) ** 2));
  return {
    needed: questionsFor(variance),
    neededRange: { low: questionsFor(Math.max(0, low)), high: questionsFor(high) },
  };
}
