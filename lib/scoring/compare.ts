// Pairs two measures question by question, and gives their difference with its interval. A single measure is paired
// with 0.
import { at, ensure, sumOf } from "../lists.js";
import { REGISTERED } from "../registered.js";
import type { Bootstrap, Method } from "../study/plan.js";
import { middle, PARTS, resampled, Tally, type CountedRow, type Interval } from "./bootstrap.js";
import type { Figures } from "./measures.js";
import type { Poll } from "./polls.js";
import { soundDifference, soundRateDifference, soundShare } from "./sound.js";
import type { Ends } from "./verdict.js";

/** A share of 1, with its 95% interval. */
export interface Share extends Interval {
  share: number;
}

/** One measure minus another, with its 95% interval. Null where there is no case. */
export interface Difference extends Ends {
  difference: number | null;
}

/**
 * One row for each question that both measures have. If both are scores, the row is their difference, in `unit`s. If
 * either is a rate, the row is the first one's events and cases, and then the second's.
 */
export interface Paired {
  outcomes: CountedRow[];
  unit?: number;
  /** There is no second measure, so the first is paired with 0. */
  isShare: boolean;
}

/** For each question of the first measure, its place among the questions of the second. */
function placesIn(first: Figures, second: Figures): (number | undefined)[] {
  const isInPlace = (runs: Poll[], place: number): boolean =>
    runs[0]?.question === second.questions[place]?.[0]?.question;
  if (first.questions.every(isInPlace)) return [...first.questions.keys()];
  const places = new Map(second.questions.map((runs, place) => [at(runs, 0).question, place]));
  return first.questions.map((runs) => places.get(at(runs, 0).question));
}

export function pair(first: Figures, second?: Figures): Paired {
  const secondUnit = second ? second.unit : 1;
  const unit = first.unit && secondUnit && Math.max(first.unit, secondUnit);
  const places = second && placesIn(first, second);
  const tally = new Tally();
  first.cases.forEach((cases, index) => {
    const events = first.events[index] ?? NaN;
    const place = places?.[index] ?? -1;
    const otherEvents = second ? (second.events[place] ?? NaN) : 0;
    const otherCases = second ? (second.cases[place] ?? NaN) : 1;
    if (Number.isNaN(cases + otherCases)) return;
    if (unit) tally.add([events * (unit / cases) - otherEvents * (unit / otherCases)]);
    else tally.add([events, cases, otherEvents, otherCases]);
  });
  return { outcomes: tally.outcomes, unit, isShare: !second };
}

export function sizeOf({ outcomes }: Paired): number {
  return sumOf(outcomes, ({ count }) => count);
}

export function columnSums({ outcomes }: Paired): number[] {
  return (outcomes[0]?.row ?? []).map((_, column) => sumOf(outcomes, ({ row, count }) => count * at(row, column)));
}

/** For each side, how many questions give a case. For a score, every question does. */
export function questionsWithCases({ outcomes, unit }: Paired): [number, number] {
  const withCases = (column: number): number => sumOf(outcomes, ({ row, count }) => (unit || row[column] ? count : 0));
  return [withCases(1), withCases(3)];
}

/** One rate minus another. We divide only once, so that equal rates differ by exactly 0. */
function rateDifference([events = 0, cases = 0, otherEvents = 0, otherCases = 0]: number[]): number | null {
  return cases === 0 || otherCases === 0 ? null : (events * otherCases - otherEvents * cases) / (cases * otherCases);
}

/**
 * The statistic to compute from a sample's column sums. Whole numbers are added first and divided once, so a result
 * that is exactly on a threshold stays so.
 */
function statisticOf(paired: Paired): (sums: number[]) => number | null {
  const whole = (paired.unit ?? 0) * sizeOf(paired);
  return whole ? (sums) => (sums[0] ?? 0) / whole : rateDifference;
}

export function valueOf(paired: Paired): number | null {
  return statisticOf(paired)(columnSums(paired));
}

export interface IntervalEstimate extends Ends {
  value: number | null;
  /** How many resamples were dropped because one side had no case in them. */
  dropped: number;
}

function soundInterval({ outcomes, unit, isShare }: Paired, parts: number, bootstrap: Bootstrap): Interval {
  if (!unit && !isShare) return soundRateDifference(outcomes, parts, bootstrap);
  const terms = outcomes.map(({ row: [events = 0, cases = 1], count }) => ({
    events: events / (unit ?? 1),
    cases,
    count,
  }));
  return isShare ? soundShare(terms, parts) : soundDifference(terms, parts);
}

function estimateAfresh(paired: Paired, method: Method, bootstrap: Bootstrap, parts: number): IntervalEstimate {
  const value = valueOf(paired);
  if (value === null) return { value, low: null, high: null, dropped: 0 };
  if (method === "percentile") {
    const values = resampled(paired.outcomes, sizeOf(paired), statisticOf(paired), bootstrap);
    return { value, ...middle(values, parts), dropped: bootstrap.resamples - values.length };
  }
  const { low, high } = soundInterval(paired, parts, bootstrap);
  return { value, low: Math.min(low, value), high: Math.max(high, value), dropped: 0 };
}

/** A notebook scores the same study many times, so we keep the latest intervals. */
const latest = new Map<string, IntervalEstimate>();
const MOST_KEPT = 2000;

/**
 * A figure with its 95% interval. If `among` is more than 1, the interval is wider, as it shares the 5% with that many
 * others.
 */
export function estimateOf(paired: Paired, method: Method, bootstrap: Bootstrap, among = 1): IntervalEstimate {
  if (latest.size >= MOST_KEPT) latest.clear();
  const key = JSON.stringify([paired, method, bootstrap, among]);
  return ensure(latest, key, () => estimateAfresh(paired, method, bootstrap, PARTS * among));
}

export function differenceOf(first: Figures, second: Figures, bootstrap: Bootstrap): Difference {
  const { value, low, high } = estimateOf(pair(first, second), "sound", bootstrap);
  return { difference: value, low, high };
}

/** One measure as a share, with its interval. If it has no case, the interval is all of 0 to 1. */
export function shareIn(figures: Figures): Share {
  const { value, low, high } = estimateOf(pair(figures), "sound", REGISTERED.bootstrap);
  return { share: value ?? NaN, low: low ?? 0, high: high ?? 1 };
}
