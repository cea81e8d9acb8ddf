// A claim's verdict, with the doubts that could change it. H1 to H4 and a researcher's own are all judged here.
import { isSame } from "../../hash.js";
import { at, countOf, distinct, groupBy } from "../../lists.js";
import { counted, percent, points } from "../../phrases.js";
import { idInStudy } from "../../study/results/pool.js";
import { estimateOf, questionsWithCases, sizeOf } from "../compare.js";
import { cavingCounts, sharedRates, type CavingCounts, type Exploratory } from "../figures/exploratory.js";
import type { Position } from "../figures/position.js";
import { otherVerdicts, type Reading } from "../figures/robustness.js";
import { unreadRounds, type Measures } from "../figures/summary.js";
import { claimsFor, type Rules } from "../hypotheses.js";
import { decides, figuresOf, MEASURES, roundsBehind, type Figures } from "../measures.js";
import { startsWrong, type Rate } from "../outcomes.js";
import { requireCrowd, type CrowdPolls } from "../polls.js";
import { endsFor, pairedFor, sidesOf, verdictOf, type Claim } from "../predictions.js";
import { meets, shareVerdict, verdictOn, type Ends, type Verdict } from "../verdict.js";
import * as warn from "./warnings.js";
import { FEW, warned, when, type Fault, type Warned, type Warning } from "./warnings.js";

/** What is known of a crowd before any verdict. */
export interface Known {
  figures: Measures & Exploratory & { position: Position | null };
  /** What qualifies all its results. */
  warnings: Warning[];
  faults: Fault[];
}

/** What every verdict of a score is judged on. */
export interface Evidence {
  crowds: CrowdPolls[];
  rules: Required<Rules>;
  rivals: Reading[];
  known(crowd: string): Known;
  /** What qualifies every result. */
  shared: Warning[];
}

/** A claim, with what came of it. `value`, `low` and `high` are null where there is no case. */
export interface Result extends Claim, Ends, Warned {
  value: number | null;
  verdict: Verdict;
  questions: number;
  /** Those of them that give a case, which only for a rate are fewer. */
  withCases: number;
  /** Beside a verdict by the percentile bootstrap: the same by the interval that is sound on few cases. */
  sound?: Ends & { verdict: Verdict };
  /** The warnings, in parts. */
  doubts: Warning[];
}

/** The doubts about a crowd that only one claim has. */
type MoreDoubts = (known: Known, verdict: Verdict) => Warning[];

/**
 * The faults that would change the verdict if every question that they touch moved its figure as far as one can, either way.
 * Round 0 decides which questions give a case, so a later fault matters only on those.
 */
function couldChange(faults: Fault[], { questions, cases }: Figures, verdictAt: (shift: number) => Verdict): Warning[] {
  if (faults.length === 0) return [];
  const withCases = questions.filter((_, index) => cases[index]).map((runs) => idInStudy(at(runs, 0).question));
  const ids = new Set(withCases);
  const tips = ({ replies }: Fault): boolean => {
    const touched = replies.filter(({ question, round = 0 }) => round === 0 || ids.has(question));
    const reach = distinct(touched.map(({ question }) => question)).length / Math.max(1, withCases.length);
    return verdictAt(-reach) !== verdictAt(0) || verdictAt(reach) !== verdictAt(0);
  };
  return faults.filter(tips).map(({ code, text }) => ({ code, text }));
}

/** These say nothing of a decision. */
const OF_ROUNDS = ["atChance", "floor", "oneRound"];

/** Each crowd's part in a claim's doubts. */
function crowdDoubts(claim: Claim, ends: Ends, evidence: Evidence, more: MoreDoubts): Warning[] {
  const { crowds, rules } = evidence;
  const moved = (end: number | null, shift: number): number | null => (end === null ? null : end + shift);
  const verdictAt = (shift: number): Verdict =>
    verdictOf(claim, { low: moved(ends.low, shift), high: moved(ends.high, shift) });
  return [...groupBy(sidesOf(claim), ({ crowd }) => crowd)].flatMap(([name, sides]) => {
    const crowd = requireCrowd(crowds, name);
    const known = evidence.known(name);
    const rounds = sides.flatMap((side) => roundsBehind(crowd, side));
    const unread = unreadRounds(crowd, rules);
    const isUnread = rounds.some((round) => unread.has(round));
    const isOfAgreement = sides.some(({ measure }) => measure === "unanimity");
    const isOfDecision = sides.every(({ measure }) => measure === "decision");
    const all = [
      ...(isUnread ? warn.unreadWarnings(unread, rules.maxUnread, known.figures) : []),
      ...known.warnings.filter(
        ({ code }) => !(isOfAgreement && code === "floor") && !(isOfDecision && OF_ROUNDS.includes(code)),
      ),
      ...more(known, verdictAt(0)),
      ...when(
        decides(crowd) && sides.some(({ measure }) => measure === "accuracy" || measure === "stillWrong"),
        "notTheDecision",
        "This is measured on the members' plurality, and not on the decision that the protocol returned.",
      ),
      ...(isOfAgreement ? warn.agreementWarnings(crowd, known.figures) : []),
      ...couldChange(known.faults, figuresOf(crowd, at(sides, 0)), verdictAt),
    ];
    return all.map((warning) => ({ ...warning, crowd: name }));
  });
}

/** The doubts that a verdict raises about itself. */
function verdictDoubts(claim: Claim, result: Omit<Result, "doubts" | keyof Warned>, evidence: Evidence): Warning[] {
  const { verdict, sound, withCases } = result;
  const say = claim.minus ? points : percent;
  const others = otherVerdicts(claim, verdict, evidence.rivals, evidence.rules.bootstrap);
  return [
    ...when(
      verdict === "fails" && meets(result, claim.holds),
      "bothConditions",
      "The interval meets both of its conditions, so it fails.",
    ),
    ...when(
      sound && sound.verdict !== verdict,
      "soundDisagrees",
      "The interval that is sound on few cases gives another verdict.",
      sound && `${sound.verdict}, at ${say(sound.low)} to ${say(sound.high)}`,
    ),
    ...when(
      claim.judgedBy !== "sound" && "rate" in MEASURES[claim.of.measure] && withCases > 0 && withCases < FEW,
      "fewCases",
      `Under ${FEW} questions give a case, so the verdict says little.`,
    ),
    ...others.flatMap(({ reading, verdict }) =>
      when(true, "turnsOnReading", `The verdict would change under a rival rule, “${reading}”.`, verdict),
    ),
  ];
}

/** `own` are the doubts about the claim that only its caller knows of. */
export function judge(claim: Claim, evidence: Evidence, own: Warning[], ofCrowd: MoreDoubts): Result {
  const { crowds, rules, shared } = evidence;
  const paired = pairedFor(claim, crowds);
  const ends = endsFor(claim, paired, rules.bootstrap);
  const ofCrowds = crowdDoubts(claim, ends, evidence, ofCrowd);
  const isUnread = ofCrowds.some(({ code }) => code === "unread");
  const sides = sidesOf(claim).map(({ crowd }) => requireCrowd(crowds, crowd));
  const isOneCrowd = distinct(sides).length === 1;
  // With one round, a claim about what changed would be true by construction.
  const isOfChange =
    "rate" in MEASURES[claim.of.measure] || isSame({ ...claim.of, round: 0 }, { ...claim.minus, round: 0 });
  const isIdle = isOneCrowd && isOfChange && at(sides, 0).rounds.length === 1;
  const forced = isUnread ? "unscored" : isIdle ? "inconclusive" : undefined;
  const { value, ...sound } = estimateOf(paired, "sound", rules.bootstrap);
  const { low, high } = claim.judgedBy === "percentile" ? ends : sound;
  const result = {
    ...claim,
    value,
    low,
    high,
    verdict: forced ?? verdictOf(claim, ends),
    questions: sizeOf(paired),
    withCases: Math.min(...questionsWithCases(paired)),
    sound:
      claim.judgedBy === "percentile"
        ? { low: sound.low, high: sound.high, verdict: forced ?? verdictOn(sound, claim) }
        : undefined,
  } satisfies Partial<Result>;
  const marks = warn.marks({ simulated: sides.some((one) => one.simulated), draft: sides.some((one) => one.draft) });
  // What else would qualify an unscored verdict is mostly the unread replies' own doing.
  const doubts = isUnread
    ? [...marks, ...ofCrowds.filter(({ code }) => code === "unread")]
    : [...marks, ...own, ...shared, ...ofCrowds, ...(forced ? [] : verdictDoubts(claim, result, evidence))];
  return { ...result, ...warned(doubts.map((doubt) => (isOneCrowd ? { ...doubt, crowd: undefined } : doubt))), doubts };
}

/** The registered predictions have these names for their figures too. They are null among planted minds. */
export interface Judged {
  h1: (Result & { share: number; heldBeforeTalk: boolean }) | null;
  h2: (Result & { d: number; low: number; high: number; metBothConditions: boolean }) | null;
  h3: (Result & { share: number | null; cases: number; withoutLastVote: number }) | null;
}

export interface H4 extends Result, CavingCounts {
  crowds: [string, string];
  difference: number | null;
  dropped: number;
  /** Each crowd's rate of correcting, which the pre-registration reports beside H4 and doesn't score. */
  correcting: Rate[];
}

export function judgeCrowd(crowd: CrowdPolls, evidence: Evidence): Judged {
  const claims = claimsFor(crowd, evidence.rules);
  if (!claims) return { h1: null, h2: null, h3: null };
  const { figures } = evidence.known(crowd.name);
  const began = at(figures.unanimity, 0);
  const heldBeforeTalk = shareVerdict(began, claims.h1) === "holds";
  const h1 = judge(claims.h1, evidence, [], () =>
    when(
      heldBeforeTalk,
      "heldBeforeTalk",
      "H1 held at the first vote, before any talk that followed.",
      `${percent(began)} began unanimous`,
    ),
  );
  const h2 = judge(claims.h2, evidence, [], (_, verdict) => [
    ...(verdict === "fails" ? [] : warn.unmoved(figures)),
    ...warn.noRoom(figures),
    ...warn.positionWarnings(figures.position),
  ]);
  const cases = crowd.polls.filter(startsWrong);
  const withoutLastVote = countOf(cases, ({ votes }) => at(votes, -1).every((vote) => vote === null));
  const h3 = judge(claims.h3, evidence, [], () => [
    ...when(withoutLastVote, "noLastVote", "No last vote counts as still wrong.", counted(withoutLastVote, "case")),
    ...warn.unmoved(figures),
  ]);
  const metBothConditions = h2.warningCodes.includes("bothConditions");
  return {
    h1: { ...h1, share: h1.value ?? NaN, heldBeforeTalk },
    h2: { ...h2, d: h2.value ?? NaN, low: h2.low ?? NaN, high: h2.high ?? NaN, metBothConditions },
    h3: { ...h3, share: h3.value, cases: cases.length, withoutLastVote },
  };
}

/** `ofStudy` is what a study's plan adds. */
export function judgeH4(claim: Required<Claim>, evidence: Evidence, ofStudy: Warning[]): H4 {
  const { crowds, rules } = evidence;
  const result = judge(claim, evidence, ofStudy, () => []);
  const [first, second] = [requireCrowd(crowds, claim.of.crowd), requireCrowd(crowds, claim.minus.crowd)];
  return {
    ...result,
    crowds: [claim.of.crowd, claim.minus.crowd],
    difference: result.value,
    ...cavingCounts(first, second),
    correcting: sharedRates(first, second, "correcting"),
    dropped: estimateOf(pairedFor(claim, crowds), "percentile", rules.bootstrap).dropped,
  };
}
