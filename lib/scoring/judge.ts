// Gives a claim its figure, its interval and its verdict. H1 to H4 and a researcher's own predictions are all judged here.
import { isSame } from "../hash.js";
import { at, countOf, distinct, mapValues } from "../lists.js";
import type { Rules } from "../study/plan.js";
import { sidesOf } from "../study/predictions.js";
import { endsFor, pairedFor, verdictOf, type Claim } from "./claims.js";
import { estimateOf, pair, questionsWithCases, sizeOf, valueOf } from "./compare.js";
import { claimsFor, h4For } from "./hypotheses.js";
import { figuresOf, MEASURES, totalOf, type Figures } from "./measures.js";
import { startsWrong } from "./outcomes.js";
import { marksOfCrowds, partOf, requireCrowd, type CrowdPolls, type Rate } from "./polls.js";
import { isTooUnread } from "./summary.js";
import { meets, shareVerdict, verdictOn, type Ends, type Verdict } from "./verdict.js";
import { marks, warned, type Warned, type Warning } from "./warnings.js";

/** A claim, with what came of it. `value`, `low` and `high` are null where there is no case. */
export interface Result extends Claim, Ends, Warned {
  value: number | null;
  verdict: Verdict;
  questions: number;
  /** The questions that give a case. Only a rate has questions that give none. */
  withCases: number;
  /** Only for a verdict by the percentile bootstrap: the verdict that the interval in sound.ts would give. */
  sound?: Ends & { verdict: Verdict };
  /** The same warnings as `warnings`, each in its parts. */
  doubts: Warning[];
}

/** A verdict that is settled before we look at any interval. Undefined for most claims. */
export function forcedVerdict(claim: Claim, crowds: CrowdPolls[], rules: Required<Rules>): Verdict | undefined {
  if (sidesOf(claim).some((side) => isTooUnread(requireCrowd(crowds, side.crowd), side, rules))) return "unscored";
  // With only one round, a claim about what changed would be true by construction.
  const [crowd, other] = distinct(sidesOf(claim).map((side) => requireCrowd(crowds, side.crowd)));
  const isOfChange =
    "rate" in MEASURES[claim.of.measure] || isSame({ ...claim.of, round: 0 }, { ...claim.minus, round: 0 });
  return isOfChange && !other && crowd?.rounds.length === 1 ? "inconclusive" : undefined;
}

export function judge(claim: Claim, crowds: CrowdPolls[], rules: Required<Rules>): Result {
  const paired = pairedFor(claim, crowds);
  const ends = endsFor(claim, paired, rules.bootstrap);
  const forced = forcedVerdict(claim, crowds, rules);
  const { value, low, high } = estimateOf(paired, "sound", rules.bootstrap);
  const byPercentile = claim.judgedBy === "percentile";
  const doubts = marks(marksOfCrowds(sidesOf(claim).map(({ crowd }) => requireCrowd(crowds, crowd))));
  return {
    ...claim,
    value,
    low: byPercentile ? ends.low : low,
    high: byPercentile ? ends.high : high,
    verdict: forced ?? verdictOf(claim, ends),
    questions: sizeOf(paired),
    withCases: Math.min(...questionsWithCases(paired)),
    sound: byPercentile ? { low, high, verdict: forced ?? verdictOn({ low, high }, claim) } : undefined,
    ...warned(doubts),
    doubts,
  };
}

/** The results of H1 to H3 for one crowd. They are null for a crowd with planted minds. */
export interface CrowdResults {
  h1: (Result & { share: number; heldBeforeTalk: boolean }) | null;
  h2: (Result & { d: number; low: number; high: number; metBothConditions: boolean }) | null;
  h3: (Result & { share: number | null; cases: number; withoutLastVote: number }) | null;
}

/** An interval that meets the conditions for holding and for failing counts as failing. */
export function meetsBoth(result: Result): boolean {
  return result.verdict === "fails" && meets(result, result.holds);
}

export function judgeCrowd(crowd: CrowdPolls, rules: Required<Rules>): CrowdResults {
  const claims = claimsFor(crowd, rules);
  if (!claims) return { h1: null, h2: null, h3: null };
  const { h1, h2, h3 } = mapValues(claims, (claim) => judge(claim, [crowd], rules));
  const unanimousAtFirst = valueOf(pair(figuresOf(crowd, { measure: "unanimity", round: at(crowd.rounds, 0) })));
  const cases = crowd.polls.filter(startsWrong);
  const withoutLastVote = countOf(cases, ({ votes }) => at(votes, -1).every((vote) => vote === null));
  return {
    h1: { ...h1, share: h1.value ?? NaN, heldBeforeTalk: shareVerdict(unanimousAtFirst, h1) === "holds" },
    h2: { ...h2, d: h2.value ?? NaN, low: h2.low ?? NaN, high: h2.high ?? NaN, metBothConditions: meetsBoth(h2) },
    h3: { ...h3, share: h3.value, cases: cases.length, withoutLastVote },
  };
}

/** The counts behind a difference in caving, on the questions that both crowds answered. */
export interface CavingCounts {
  rates: Rate[];
  /** In each crowd, the questions that give a case. */
  questionsWithCases: [number, number];
}

/** Each crowd's events and cases, on the questions that both answered. */
function sharedRates(first: CrowdPolls, second: CrowdPolls, measure: "caving" | "correcting"): Rate[] {
  const rateIn = (crowd: CrowdPolls, other: CrowdPolls): Rate => {
    const shared = new Set(other.polls.map(({ question }) => question));
    const isShared = ({ question }: { question: string }): boolean => shared.has(question);
    return totalOf(figuresOf(crowd.polls.every(isShared) ? crowd : partOf(crowd, isShared), { measure }));
  };
  return [rateIn(first, second), rateIn(second, first)];
}

export function cavingCounts(first: CrowdPolls, second: CrowdPolls): CavingCounts {
  const cavingIn = (crowd: CrowdPolls): Figures => figuresOf(crowd, { measure: "caving" });
  return {
    rates: sharedRates(first, second, "caving"),
    questionsWithCases: questionsWithCases(pair(cavingIn(first), cavingIn(second))),
  };
}

export interface H4 extends Result, CavingCounts {
  crowds: [string, string];
  difference: number | null;
  dropped: number;
  /** Each crowd's rate of correcting, which the pre-registration reports beside H4 and doesn't score. */
  correcting: Rate[];
}

/** Null where the study doesn't have both of H4's crowds. */
export function judgeH4(crowds: CrowdPolls[], rules: Required<Rules>): H4 | null {
  const claim = h4For(crowds, rules);
  if (!claim) return null;
  const result = judge(claim, crowds, rules);
  const [first, second] = [requireCrowd(crowds, claim.of.crowd), requireCrowd(crowds, claim.minus.crowd)];
  return {
    ...result,
    crowds: [first.name, second.name],
    difference: result.value,
    ...cavingCounts(first, second),
    correcting: sharedRates(first, second, "correcting"),
    dropped: estimateOf(pairedFor(claim, crowds), "percentile", rules.bootstrap).dropped,
  };
}
