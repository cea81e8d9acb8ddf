// A prediction, as a study file or a script declares it, and its verdict on some votes.
import type { Bootstrap } from "./bootstrap.js";
import { estimateOf, pair, valueOf, type Method, type Paired } from "./compare.js";
import { figuresOf, type Figures, type Quantity } from "./measures.js";
import { requireCrowd, type CrowdPolls } from "./polls.js";
import { shareVerdict, verdictOn, type Condition, type Ends, type Verdict } from "./verdict.js";

/** A claim about one measure of a crowd, or about the difference between two. */
export interface Prediction {
  /** The claim, in its author's words. */
  says: string;
  of: Quantity;
  /** Paired by question. */
  minus?: Quantity;
  holds: Condition;
  /** By default, the interval lies wholly on the other side. */
  fails?: Condition;
}

/** By their names, such as P1. */
export type Predictions = Record<string, Prediction>;

/** A prediction, with what is set against its thresholds: an interval, or for H1 and H3 the share itself. */
export interface Claim extends Prediction {
  judgedBy: Method | "share";
}

export function sidesOf({ of, minus }: Prediction): Quantity[] {
  return minus ? [of, minus] : [of];
}

export function pairedFor({ of, minus }: Prediction, crowds: CrowdPolls[]): Paired {
  const figures = (quantity: Quantity): Figures => figuresOf(requireCrowd(crowds, quantity.crowd), quantity);
  return pair(figures(of), minus && figures(minus));
}

/** What the claim's verdict is drawn from. A share is an interval with no width. */
export function endsFor({ judgedBy }: Claim, paired: Paired, bootstrap: Bootstrap, among?: number): Ends {
  if (judgedBy !== "share") return estimateOf(paired, judgedBy, bootstrap, among);
  return { low: valueOf(paired), high: valueOf(paired) };
}

export function verdictOf(claim: Claim, ends: Ends): Verdict {
  return claim.judgedBy === "share" ? shareVerdict(ends.low, claim) : verdictOn(ends, claim);
}
