// An interval that stays reliable when there are few cases, which the percentile bootstrap does not. We call it the
// sound interval. It is a Bayesian bootstrap: each question gets a random Exp(1) weight, so equal questions share one
// Gamma weight. We add made-up questions at the extremes, so that it has some width even where no question differs.
// docs/protocol.md gives its coverage.
import { errorFunction } from "simple-statistics";
import { sumOf } from "../lists.js";
import { seeded, type Random } from "../random.js";
import type { Bootstrap } from "../study/plan.js";
import { middle, type CountedRow, type Interval } from "./bootstrap.js";
import type { Rate } from "./polls.js";

const MOST_STEPS = 100;

/** A group of `count` questions, each with these events and cases. */
export interface Term extends Rate {
  count: number;
}

/** Finds where a rising function crosses 0, by bisection. */
export function rootOf(rising: (x: number) => number, low: number, high: number, halvings: number): number {
  for (let done = 0; done < halvings; done++) {
    const half = (low + high) / 2;
    if (rising(half) < 0) low = half;
    else high = half;
  }
  return (low + high) / 2;
}

/**
 * The chance that the weighted events come to less than `bound` of the weighted cases. That is the chance that a sum of
 * Gamma variables is negative, which Barndorff-Nielsen's saddlepoint formula gives more closely than 10,000 draws would.
 */
function chanceBelow(terms: Term[], bound: number): number {
  let least = 0;
  let most = 0;
  const excesses = terms.map(({ events, cases, count }) => {
    const excess = events - bound * cases;
    least = Math.min(least, excess);
    most = Math.max(most, excess);
    return { excess, count };
  });
  if (least === 0 || most === 0) return Number(most === 0);
  // Newton's method finds the saddlepoint. Each step is cut short of the poles at 1 / least and 1 / most.
  let tilt = 0;
  let curve = 0;
  for (let step = 0; step < MOST_STEPS; step++) {
    let slope = 0;
    curve = 0;
    for (const { excess, count } of excesses) {
      const pull = excess / (1 - tilt * excess);
      slope += count * pull;
      curve += count * pull * pull;
    }
    if (slope * slope < 1e-12 * curve) break;
    tilt = Math.min(Math.max(tilt - slope / curve, (tilt + 1 / least) / 2), (tilt + 1 / most) / 2);
  }
  const depth = sumOf(excesses, ({ excess, count }) => count * Math.log1p(-tilt * excess));
  if (depth < 1e-6) return 0.5;
  const root = Math.sign(tilt) * Math.sqrt(2 * depth);
  const z = root + Math.log((tilt * Math.sqrt(curve)) / root) / root;
  return (1 + errorFunction(z / Math.SQRT2)) / 2;
}

function percentileOf(terms: Term[], chance: number): number {
  const shares = terms.map(({ events, cases }) => events / cases).sort((one, other) => one - other);
  const found = rootOf((bound) => chanceBelow(terms, bound) - chance, shares[0] ?? 0, shares.at(-1) ?? 0, 21);
  return Math.round(1e6 * found) / 1e6 + 0;
}

/** The mean number of cases, in the questions that have any. */
function meanCases(terms: Term[]): number {
  return sumOf(terms, ({ cases, count }) => cases * count) / sumOf(terms, ({ cases, count }) => (cases ? count : 0));
}

/**
 * The interval of a share. For its lower end we add one made-up question with no events, and for its upper end one with
 * only events.
 */
export function soundShare(all: Term[], parts: number): Interval {
  const terms = all.filter(({ cases }) => cases > 0);
  const cases = meanCases(terms);
  return {
    low: percentileOf([...terms, { events: 0, cases, count: 1 }], 1 / parts),
    high: percentileOf([...terms, { events: cases, cases, count: 1 }], 1 - 1 / parts),
  };
}

/**
 * The interval of a mean difference between two scores. We add two made-up questions, with the differences −1 and 1.
 */
export function soundDifference(differences: Term[], parts: number): Interval {
  const terms = [...differences, { events: 1, cases: 1, count: 1 }, { events: -1, cases: 1, count: 1 }];
  return { low: percentileOf(terms, 1 / parts), high: percentileOf(terms, 1 - 1 / parts) };
}

/** Draws from a Gamma distribution with a shape of 1 or more, by Marsaglia and Tsang's method. */
function gamma(shape: number, random: Random): number {
  if (shape === 1) return -Math.log(1 - random());
  const mode = shape - 1 / 3;
  for (;;) {
    const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    const cube = (1 + normal / Math.sqrt(9 * mode)) ** 3;
    if (cube > 0 && Math.log(random()) < normal ** 2 / 2 + mode * (1 - cube + Math.log(cube))) return mode * cube;
  }
}

/**
 * The interval of a difference between two rates. The formula above doesn't work with two denominators, so here we draw
 * the weights.
 */
export function soundRateDifference(outcomes: CountedRow[], parts: number, { seed, resamples }: Bootstrap): Interval {
  const casesIn = (column: number): number =>
    meanCases(outcomes.map(({ row, count }) => ({ events: 0, cases: row[column] ?? 0, count })));
  const [one, other] = [casesIn(1), casesIn(3)];
  const all = [
    ...outcomes.filter(({ row }) => row.some(Boolean)),
    { row: [one, one, 0, other], count: 1 },
    { row: [0, one, other, other], count: 1 },
  ];
  const random = seeded("sound", seed);
  const differences = new Float64Array(resamples).map(() => {
    let [events, cases, otherEvents, otherCases] = [0, 0, 0, 0];
    for (const { row, count } of all) {
      const weight = gamma(count, random);
      events += weight * (row[0] ?? 0);
      cases += weight * (row[1] ?? 0);
      otherEvents += weight * (row[2] ?? 0);
      otherCases += weight * (row[3] ?? 0);
    }
    return events / cases - otherEvents / otherCases;
  });
  return middle(differences, parts);
}
