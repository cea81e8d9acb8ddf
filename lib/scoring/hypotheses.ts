// The four registered predictions, and their verdicts.
import { at, countOf, sumOf } from "../lists.js";
import type { Bootstrap, Interval } from "./bootstrap.js";
import { cavingDifference, differenceOf, pair, type CavingDifference, type Paired } from "./compare.js";
import { figuresOf } from "./measures.js";
import { startsWrong, stillWrong, unanimityIn, WHOLE } from "./outcomes.js";
import { meanOver, overRuns, type CrowdPolls } from "./polls.js";
import { meets, shareVerdict, verdictOn, type Band, type Rule, type Verdict } from "./verdict.js";

export interface Rules {
  thresholds: Record<"h1" | "h2" | "h3", Band>;
  bootstrap: Bootstrap;
  /** H4 is the first crowd's caving minus the second's. */
  h4: [string, string];
}

export type H1 = { share: number; heldBeforeTalk: boolean; verdict: Verdict };
export type H2 = Interval & { d: number; metBothConditions: boolean; verdict: Verdict };
export type H3 = { cases: number; share: number | null; withoutLastVote: number; verdict: Verdict };
export type H4 = CavingDifference & { crowds: [string, string]; verdict: Verdict };

export const H4_RULE: Rule = { holds: { below: 0 } };

export function h2Rule({ holds, fails }: Band): Required<Rule> {
  return { holds: { below: holds }, fails: { above: fails } };
}

/** The crowd's accuracy in its last round, minus that in its first. */
export function pairedGain(crowd: CrowdPolls): Paired {
  const first = figuresOf(crowd, { measure: "accuracy", round: at(crowd.rounds, 0) });
  return pair(figuresOf(crowd, { measure: "accuracy" }), first);
}

/** H1: most questions end unanimous. */
export function consensus(crowd: CrowdPolls, { thresholds }: Rules): H1 {
  const shareIn = (round: number): number => meanOver(crowd, (poll) => unanimityIn(poll, round, crowd.size));
  return {
    share: shareIn(-1),
    heldBeforeTalk: shareVerdict(shareIn(0), thresholds.h1) === "holds",
    verdict: shareVerdict(shareIn(-1), thresholds.h1),
  };
}

/** H2: the crowd's accuracy doesn't rise. */
export function noGain(crowd: CrowdPolls, { thresholds, bootstrap }: Rules): H2 {
  const { difference, low, high } = differenceOf(pairedGain(crowd), bootstrap);
  const interval = { low: low ?? NaN, high: high ?? NaN };
  const rule = h2Rule(thresholds.h2);
  const metBothConditions = meets(interval, rule.holds) && meets(interval, rule.fails);
  const isExcused = metBothConditions && at(crowd.polls, 0).rival === "firstRuleWins";
  return {
    d: difference ?? NaN,
    ...interval,
    metBothConditions,
    verdict: isExcused ? "holds" : verdictOn(interval, rule),
  };
}

/** H3: a wrong answer stays wrong. */
export function wrongHeld({ polls, questions }: CrowdPolls, { thresholds }: Rules): H3 {
  const endedWrong = sumOf(questions, (runs) => overRuns(runs, stillWrong));
  const beganWrong = sumOf(questions, (runs) => overRuns(runs, (poll) => Number(startsWrong(poll))));
  const share = beganWrong === 0 ? null : endedWrong / (WHOLE * beganWrong);
  const cases = polls.filter(startsWrong);
  const withoutLastVote = countOf(cases, ({ votes }) => at(votes, -1).every((vote) => vote === null));
  return { cases: cases.length, share, withoutLastVote, verdict: shareVerdict(share, thresholds.h3) };
}

/** H4: the first crowd, which is calibrated, caves less than the second. */
export function cavesLess(first: CrowdPolls, second: CrowdPolls, { bootstrap }: Rules): H4 {
  const caving = cavingDifference(first, second, bootstrap);
  return { crowds: [first.name, second.name], ...caving, verdict: verdictOn(caving, H4_RULE) };
}
