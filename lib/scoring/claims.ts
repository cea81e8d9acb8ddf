// A claim is a prediction together with the way it is judged. This file gets a claim's figures, its interval and its
// verdict.
import type { Bootstrap, Method } from "../study/plan.js";
import type { Prediction, Quantity } from "../study/predictions.js";
import { estimateOf, pair, valueOf, type Paired } from "./compare.js";
import { figuresOf, type Figures } from "./measures.js";
import { requireCrowd, type CrowdPolls } from "./polls.js";
import { shareVerdict, verdictOn, type Ends, type Verdict } from "./verdict.js";

/** `judgedBy` says what is compared with the thresholds: an interval, or for H1 and H3 the share itself. */
export interface Claim extends Prediction {
  judgedBy: Method | "share";
}

export function pairedFor({ of, minus }: Prediction, crowds: CrowdPolls[]): Paired {
  const figures = (quantity: Quantity): Figures => figuresOf(requireCrowd(crowds, quantity.crowd), quantity);
  return pair(figures(of), minus && figures(minus));
}

/**
 * The two ends that are compared with the claim's thresholds. For a claim that is judged by its share, both are that
 * share.
 */
export function endsFor({ judgedBy }: Claim, paired: Paired, bootstrap: Bootstrap, among?: number): Ends {
  if (judgedBy !== "share") return estimateOf(paired, judgedBy, bootstrap, among);
  return { low: valueOf(paired), high: valueOf(paired) };
}

export function verdictOf(claim: Claim, ends: Ends): Verdict {
  return claim.judgedBy === "share" ? shareVerdict(ends.low, claim) : verdictOn(ends, claim);
}
