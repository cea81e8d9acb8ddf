// Percentile intervals over resampled questions.
// Questions with the same outcome are interchangeable, so a resample only needs to say how many of each outcome it drew.
// That is the same distribution as drawing question by question, at a cost that hardly grows with their number.
import { quickselect } from "simple-statistics";
import * as z from "zod";
import { anyOf, checkArgument, FUNCTION, NUMBER } from "../arguments.js";
import { at, ensure, sumOf } from "../lists.js";
import { seeded, type Random } from "../random.js";
import { REGISTERED } from "../registered.js";
import { integer, readGiven, settingsObject } from "../schemas.js";
import type { Bootstrap } from "../study/plan.js";

export const givenBootstrap = settingsObject({ seed: z.number(), resamples: integer(1, 10_000_000) }).partial();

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

/** Gives a function that draws the number of successes in n trials, each with the chance `p`. */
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

/**
 * An exact binomial draw. We subtract each count's chance from one uniform number, starting at the likeliest count and
 * working outward, until nothing is left.
 */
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

/** A row of figures, and the number of questions that have it. */
export interface CountedRow {
  row: number[];
  count: number;
}

/** Counts equal rows. */
export class Tally {
  private readonly byFirstFigure = new Map<number | undefined, CountedRow[]>();

  add(row: number[]): void {
    const alike = ensure(this.byFirstFigure, row[0], () => []);
    const known = alike.find((outcome) => outcome.row.every((figure, column) => figure === row[column]));
    if (known) known.count++;
    else alike.push({ row, count: 1 });
  }

  /**
   * The different rows with their counts. They are sorted, so that the order of the questions doesn't affect the
   * result.
   */
  get outcomes(): CountedRow[] {
    return [...this.byFirstFigure.values()].flat().sort((one, other) => (one.row.join() < other.row.join() ? -1 : 1));
  }
}

/** A statistic is given the sums of the columns. A resample for which it gives null is dropped. */
type Statistic = (sums: number[]) => number | null;

/** The statistic of each resample of `size` questions. */
export function resampled(
  outcomes: CountedRow[],
  size: number,
  statistic: Statistic,
  bootstrap: Bootstrap,
): Float64Array {
  const random = seeded("bootstrap", bootstrap.seed);
  // Each kind of row gets a binomial share of the draws that the kinds before it have left.
  let rowsLeft = sumOf(outcomes, ({ count }) => count);
  const draws = outcomes.map(({ row, count }) => {
    const draw = binomial(count / rowsLeft, random);
    rowsLeft -= count;
    return { row, draw };
  });
  const sums = (outcomes[0]?.row ?? []).map(() => 0);
  const values = new Float64Array(bootstrap.resamples);
  let kept = 0;
  for (let done = 0; done < values.length; done++) {
    for (let column = 0; column < sums.length; column++) sums[column] = 0;
    let toDraw = size;
    for (let next = 0; toDraw > 0 && next < draws.length; next++) {
      const { row, draw } = at(draws, next);
      const drawn = draw(toDraw);
      for (let column = 0; drawn > 0 && column < sums.length; column++)
        sums[column] = (sums[column] ?? 0) + drawn * (row[column] ?? 0);
      toDraw -= drawn;
    }
    const value = statistic(sums);
    if (value !== null) values[kept++] = value;
  }
  return values.subarray(0, kept);
}

/**
 * The statistic of each resample. A row is one question's outcome, and the statistic is given the sums
 * of the columns. A resample for which it gives null is dropped.
 */
export function resample(
  rows: readonly number[][],
  statistic: (sums: number[]) => number | null,
  bootstrap: Partial<Bootstrap> = {},
): Float64Array {
  checkArgument("resample takes", z.array(z.custom(Array.isArray)).describe("a list of rows of numbers"), rows);
  checkArgument("After its rows, resample takes", FUNCTION, statistic);
  const given = readGiven("resample's options", bootstrap, givenBootstrap);
  const tally = new Tally();
  for (const row of rows) tally.add(row);
  return resampled(tally.outcomes, rows.length, statistic, { ...REGISTERED.bootstrap, ...given });
}

/** Each tail of a 95% interval is one part in 40. */
export const PARTS = 40;

/** The interval that leaves one part in `parts` of the values in each tail. It reorders the values. */
export function middle(values: Float64Array, parts: number): Interval {
  const orderStatistic = (below: number): number => {
    const index = Math.ceil((values.length * below) / parts) - 1;
    if (index >= 0) quickselect(values as unknown as number[], index);
    return values[index] ?? NaN;
  };
  return { low: orderStatistic(1), high: orderStatistic(parts - 1) };
}

const NUMBERS = anyOf(
  z.array(NUMBER).describe("a list of numbers"),
  z.custom((value) => ArrayBuffer.isView(value)).describe("what resample gives"),
);

/** The 2.5th and 97.5th percentiles, as order statistics: of 10,000 values, the 250th and the 9,750th. */
export function middle95(values: ArrayLike<number>): Interval {
  checkArgument("middle95 takes", NUMBERS, values);
  return middle(new Float64Array(values), PARTS);
}
