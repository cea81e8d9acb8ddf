// Which of a run's faults could change a verdict. Only those stand beside it, and the rest are left to its health.
import { distinct } from "../../lists.js";
import { idInStudy } from "../../study/pool.js";
import type { Poll } from "../polls.js";
import { verdictOn, type Rule, type Verdict } from "../verdict.js";
import type { Warning } from "./warnings.js";

export interface Fault extends Warning {
  /** The test replies whose votes it may have changed. */
  replies: { question: string; round: number }[];
}

/** For a figure that rests on cases. Round 0 decides which questions give one, so a later fault matters only on those. */
export function onCases(faults: Fault[], cases: Poll[]): Fault[] {
  const ids = new Set(cases.map(({ question }) => idInStudy(question)));
  return faults.map((fault) => ({
    ...fault,
    replies: fault.replies.filter(({ question, round }) => round === 0 || ids.has(question)),
  }));
}

/**
 * The faults that would change the verdict if every question that they touch moved its figure as far as one can, either way.
 * `questions` is how many the figure rests on, and `verdictAt` judges the figure once it is moved.
 */
export function couldChange(faults: Fault[], questions: number, verdictAt: (shift: number) => Verdict): Warning[] {
  const tips = ({ replies }: Fault): boolean => {
    const reach = distinct(replies.map(({ question }) => question)).length / Math.max(1, questions);
    return verdictAt(-reach) !== verdictAt(0) || verdictAt(reach) !== verdictAt(0);
  };
  return faults.filter(tips).map(({ code, text }) => ({ code, text }));
}

export function movedInterval(
  { low, high }: { low: number | null; high: number | null },
  rule: Rule,
): (shift: number) => Verdict {
  return (shift) =>
    low === null || high === null ? "inconclusive" : verdictOn({ low: low + shift, high: high + shift }, rule);
}
