// 95% intervals for exploratory shares, by formula. As in the bootstrap, the question is the unit, and not the vote.
import { countOf, sumOf } from "../../lists.js";
import type { Interval } from "../bootstrap.js";
import { pooled, type Rate } from "../outcomes.js";

export const Z95 = 1.96;

/** A share of 1, with its 95% interval. */
export interface Share extends Interval {
  share: number;
}

/** From each question's rate: Wilson's interval, at the number of independent cases that would give the same spread, up to `most`. */
export function shareInterval(rates: readonly Rate[], most = pooled(rates).cases): Interval {
  const { events, cases } = pooled(rates);
  if (cases === 0) return { low: 0, high: 1 };
  const share = events / cases;
  const questionsWithCases = countOf(rates, (rate) => rate.cases > 0);
  const variance = sumOf(rates, (rate) => (rate.events - share * rate.cases) ** 2) / cases ** 2;
  const effectiveCases =
    variance > 1e-15 ? ((share * (1 - share)) / variance) * (1 - 1 / questionsWithCases) : questionsWithCases;
  const shrinkage = Z95 ** 2 / Math.min(effectiveCases, most);
  const half = Math.sqrt(shrinkage * share * (1 - share) + shrinkage ** 2 / 4);
  return {
    low: Math.max(0, (share + shrinkage / 2 - half) / (1 + shrinkage)),
    high: Math.min(1, (share + shrinkage / 2 + half) / (1 + shrinkage)),
  };
}

/** From each question's score, between 0 and 1. */
export function meanShare(scores: readonly number[]): Share {
  const rates = scores.map((events) => ({ events, cases: 1 }));
  return { share: sumOf(scores, Number) / scores.length, ...shareInterval(rates, Infinity) };
}
