// A measure, or one minus another, paired by question, with its interval. Every interval is made here.
import { at, ensure, sumOf } from "../lists.js";
import { REGISTERED } from "../registered.js";
import type { Bootstrap, Method } from "../study/plan.js";
import { middle, PARTS, resampled, Tally, type Interval, type Outcome } from "./bootstrap.js";
import type { Figures } from "./measures.js";
import type { Poll, Rate } from "./polls.js";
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
 * The questions that both measures have. For scores, a row holds their difference, in `unit`s.
 * Where either is a rate, it holds the first one's events and cases, and then the second's.
 */
export interface Paired {
  outcomes: Outcome[];
  unit?: number;
  /** There is no second measure, so the first is paired with 0. */
  isShare: boolean;
}

/** For each of the first's questions, its place among the second's. */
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

/** On each side, the questions that give a case. For scores, all do. */
export function questionsWithCases({ outcomes, unit }: Paired): [number, number] {
  const withCases = (column: number): number => sumOf(outcomes, ({ row, count }) => (unit || row[column] ? count : 0));
  return [withCases(1), withCases(3)];
}

/** Over one denominator, so that equal rates differ by exactly 0. */
function rateDifference([events = 0, cases = 0, otherEvents = 0, otherCases = 0]: number[]): number | null {
  return cases === 0 || otherCases === 0 ? null : (events * otherCases - otherEvents * cases) / (cases * otherCases);
}

/** A sum of whole numbers is divided only once, so that an exact threshold is met exactly. */
function statisticOf(paired: Paired): (sums: number[]) => number | null {
  const whole = (paired.unit ?? 0) * sizeOf(paired);
  return whole ? (sums) => (sums[0] ?? 0) / whole : rateDifference;
}

export function valueOf(paired: Paired): number | null {
  return statisticOf(paired)(columnSums(paired));
}

export interface Estimate extends Ends {
  value: number | null;
  /** Resamples in which a side had no case. */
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

function estimateAfresh(paired: Paired, method: Method, bootstrap: Bootstrap, parts: number): Estimate {
  const value = valueOf(paired);
  if (value === null) return { value, low: null, high: null, dropped: 0 };
  if (method === "percentile") {
    const values = resampled(paired.outcomes, sizeOf(paired), statisticOf(paired), bootstrap);
    return { value, ...middle(values, parts), dropped: bootstrap.resamples - values.length };
  }
  const { low, high } = soundInterval(paired, parts, bootstrap);
  return { value, low: Math.min(low, value), high: Math.max(high, value), dropped: 0 };
}

/** A notebook scores one study many times, and a rival reading often changes no figure, so the latest results are kept. */
const latest = new Map<string, Estimate>();
const MOST_KEPT = 2000;

/** The interval is 95%, unless it must share its 5% `among` several. */
export function estimateOf(paired: Paired, method: Method, bootstrap: Bootstrap, among = 1): Estimate {
  if (latest.size >= MOST_KEPT) latest.clear();
  const key = JSON.stringify([paired, method, bootstrap, among]);
  return ensure(latest, key, () => estimateAfresh(paired, method, bootstrap, PARTS * among));
}

export function differenceOf(first: Figures, second: Figures, bootstrap: Bootstrap): Difference {
  const { value, low, high } = estimateOf(pair(first, second), "sound", bootstrap);
  return { difference: value, low, high };
}

/** With no case, its interval is all of 0 to 1. */
export function shareIn(figures: Figures): Share {
  const { value, low, high } = estimateOf(pair(figures), "sound", REGISTERED.bootstrap);
  return { share: value ?? NaN, low: low ?? 0, high: high ?? 1 };
}

/** From each question's rate. */
export function shareOfRates(rates: readonly Rate[]): Share {
  const events = Float64Array.from(rates, (rate) => rate.events);
  return shareIn({ questions: [], events, cases: Float64Array.from(rates, (rate) => rate.cases) });
}
