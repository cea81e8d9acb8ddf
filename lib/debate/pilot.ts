// The pilot's single adjustment of the difficulty.
import type { Sizes } from "../questions/question.js";

export interface PilotRule extends Sizes {
  seed: number;
  count: number;
  /** The band for the share of right answers. Both ends are inside it. */
  low: number;
  high: number;
}

export interface PilotDecision extends Sizes {
  right: number;
  answers: number;
  change: "halve" | "keep" | "double";
}

export const REGISTERED_PILOT: PilotRule = { seed: 1, count: 10, words: 60, numbers: 40, low: 0.45, high: 0.75 };

/** `answers` includes the unreadable ones, which are not right. */
export function decideSizes(right: number, answers: number, rule: PilotRule = REGISTERED_PILOT): PilotDecision {
  const change = right / answers > rule.high ? "double" : right / answers < rule.low ? "halve" : "keep";
  const factor = { halve: 0.5, keep: 1, double: 2 }[change];
  return { right, answers, change, words: rule.words * factor, numbers: rule.numbers * factor };
}
