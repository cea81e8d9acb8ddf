// The pilot adjusts the difficulty once. If too many answers are right it doubles the questions' sizes, and if too few
// it halves them.
import { REGISTERED } from "../registered.js";
import type { Sizes } from "./question.js";

export type PilotRule = typeof REGISTERED.pilot;

export interface PilotDecision extends Sizes {
  right: number;
  answers: number;
  change: "halve" | "keep" | "double";
}

/** `answers` counts every answer, including the unreadable ones, which are not right. */
export function decideSizes(right: number, answers: number, rule: PilotRule = REGISTERED.pilot): PilotDecision {
  const change = right / answers > rule.high ? "double" : right / answers < rule.low ? "halve" : "keep";
  const factor = { halve: 0.5, keep: 1, double: 2 }[change];
  return { right, answers, change, words: rule.words * factor, numbers: rule.numbers * factor };
}
