// A researcher's own predictions, as a study file or a script declares them.
import { pair, type Paired } from "./compare.js";
import { figuresOf, type Figures, type Quantity } from "./measures.js";
import { requireCrowd, type CrowdPolls } from "./polls.js";
import type { Condition } from "./verdict.js";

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

export function pairedFor({ of, minus }: Prediction, crowds: CrowdPolls[]): Paired {
  const figures = (quantity: Quantity): Figures => figuresOf(requireCrowd(crowds, quantity.crowd), quantity);
  return pair(figures(of), minus && figures(minus));
}
