// Percentile intervals over resampled questions.
// Questions with the same outcome are interchangeable, so a resample only needs to say how many of each outcome it drew.
// That is the same distribution as drawing question by question, at a cost that hardly grows with their number.
import { at, ensure } from "../lists.js";
import { anyOf, FUNCTION, listOf, NUMBER, requireKind } from "../options.js";
import { seeded, type Random } from "../random.js";
import { REGISTERED } from "../registered.js";

export interface Bootstrap {
  seed: number;
  resamples: number;
}

/** The two ends of a 95% interval. */
export interface Interval {
  low: number;
  high: number;
}

const logFactorials = [0];

function logFactorial(n: number): number {
  for (let next = logFactorials.length; next <= n; next++)
    logFactorials.push(at(logFactorials, next - 1) + Math.log(next));
  return logFactorials[n] ?? 0;
}

/** Draws the successes in n trials, each with the chance `p`. What it needs for an n is worked out only once. */
export function binomial(p: number, random: Random): (n: number) => number {
  const odds = p / (1 - p);
  const peaks: Peak[] = [];
  return (n) => (n === 0 || p >= 1 ? n : drawAround((peaks[n] ??= peakOf(n, p)), n, odds, random));
}

/** The likeliest count, and its chance. */
interface Peak {
  mode: number;
  chanceOfMode: number;
}

function peakOf(n: number, p: number): Peak {
  const mode = Math.floor((n + 1) * p);
  const logWays = logFactorial(n) - logFactorial(mode) - logFactorial(n - mode);
  return { mode, chanceOfMode: Math.exp(logWays + mode * Math.log(p / (1 - p)) + n * Math.log(1 - p)) };
}

/** An exact draw: it spends one uniform number on the counts' chances, outward from the likeliest. */
function drawAround({ mode, chanceOfMode }: Peak, n: number, odds: number, random: Random): number {
  let unspent = random() - chanceOfMode;
  let above = mode;
  let below = mode;
  let chanceAbove = chanceOfMode;
  let chanceBelow = chanceOfMode;
  while (unspent > 0 && (above < n || below > 0)) {
    if (above < n) {
      chanceAbove *= (odds * (n - above)) / (above + 1);
      above++;
      unspent -= chanceAbove;
      if (unspent <= 0) return above;
    }
    if (below > 0) {
      chanceBelow *= below / (odds * (n - below + 1));
      below--;
      unspent -= chanceBelow;
      if (unspent <= 0) return below;
    }
  }
  return mode;
}

/**
 * The statistic of each resample. A row is one question's outcome, and the statistic is given the sums
 * of the columns. A resample for which it gives null is dropped. Each resample draws `size` rows.
 */
export function resample(
  rows: readonly number[][],
  statistic: (sums: number[]) => number | null,
  { seed, resamples }: Bootstrap = REGISTERED.bootstrap,
  givenSize?: number,
): Float64Array {
  requireKind("resample takes", listOf("a list of rows of numbers", Array.isArray), rows);
  requireKind("After its rows, resample takes", FUNCTION, statistic);
  const size = givenSize ?? rows.length;
  const tally = new Map<string, { row: number[]; count: number }>();
  for (const row of rows) ensure(tally, row.join(), () => ({ row, count: 0 })).count++;
  // Sorted, so that the order of the questions doesn't matter.
  const outcomes = [...tally].sort(([one], [other]) => (one < other ? -1 : 1)).map(([, outcome]) => outcome);
  const random = seeded("bootstrap", seed);
  // Each outcome takes its share of the draws that those before it have left.
  let rowsLeft = rows.length;
  const draws = outcomes.map(({ row, count }) => {
    const draw = binomial(count / rowsLeft, random);
    rowsLeft -= count;
    return { row, draw };
  });
  const sums = (rows[0] ?? []).map(() => 0);
  const values = new Float64Array(resamples);
  let kept = 0;
  for (let done = 0; done < resamples; done++) {
    sums.fill(0);
    let toDraw = size;
    for (const { row, draw } of draws) {
      const drawn = draw(toDraw);
      for (let column = 0; column < sums.length; column++)
        sums[column] = (sums[column] ?? 0) + drawn * (row[column] ?? 0);
      toDraw -= drawn;
    }
    const value = statistic(sums);
    if (value !== null) values[kept++] = value;
  }
  return values.subarray(0, kept);
}

const TYPED_ARRAY = { words: "what resample gives", fits: (value: unknown) => ArrayBuffer.isView(value) };

/** The 2.5th and 97.5th percentiles, as order statistics: of 10,000 values, the 250th and the 9,750th. */
export function middle95(values: ArrayLike<number>): Interval {
  requireKind("middle95 takes", anyOf(listOf("a list of numbers", NUMBER.fits), TYPED_ARRAY), values);
  const sorted = new Float64Array(values).sort();
  const orderStatistic = (fortieths: number): number => sorted[Math.ceil((sorted.length * fortieths) / 40) - 1] ?? NaN;
  return { low: orderStatistic(1), high: orderStatistic(39) };
}
