// What the field asks of a debate, and the pre-registration doesn't: what voting adds, who holds the truth, who switches.
import { at, countOf, distinct, ensure, groupBy, range } from "../../lib/lists.js";
import type { Interval } from "../../lib/scoring/bootstrap.js";
import {
  differenceOf,
  pair,
  shareIn,
  sizeOf,
  valueOf,
  type Difference,
  type Share,
} from "../../lib/scoring/compare.js";
import { cavingCounts, type CavingCounts } from "../../lib/scoring/judge.js";
import { decides, figuresOf, noFigures, totalOf, type Figures } from "../../lib/scoring/measures.js";
import { startsWrong } from "../../lib/scoring/outcomes.js";
import { partOf, type CrowdPolls, type Rate } from "../../lib/scoring/polls.js";
import { forEachRevote, gainOf, type Summary } from "../../lib/scoring/summary.js";
import type { Bootstrap, Rules } from "../../lib/study/plan.js";
import type { MeasureName } from "../../lib/study/predictions.js";

/** With more, a kind is closer to a question's name than to a group of questions. */
const MOST_KINDS = 60;

export interface Exploratory {
  /** By round: the share of members' seats that are right. A missing vote is not right. */
  single: number[];
  /** By round: the share of questions on which some member is right. */
  anyRight: number[];
  /** Votes that changed in the next round, by how many other members shared the vote. */
  switching: (Rate & { allies: number })[];
  /** Only where a study's crowd hears nothing: one plurality over all its rounds' votes. */
  pooledVote?: number;
  /** Round 0's accuracy minus one mind's. */
  votingAdds: Difference;
  /** Only for a crowd with such a control: its last vote's accuracy minus the control's `pooledVote`. */
  overIndependent?: Difference & { control: string };
  /** In a mixed crowd: each model's accuracy alone and in the last round, and the crowd's last vote minus the former. */
  models: { model: string; first: Share; last: Share; crowdLead: Difference }[];
  /** 95% intervals, in the order of the figures of the same name. */
  intervals: Record<"accuracy" | "unanimity" | "single" | "anyRight" | "switching", Interval[]> & {
    pooledVote?: Interval;
  };
}

/** For each number of allies. A mind that was not asked again had no chance to switch. */
function switchingIn(crowd: CrowdPolls): Figures[] {
  const byAllies = new Map<number, Figures>();
  const none = noFigures(crowd);
  crowd.questions.forEach((runs, index) => {
    for (const poll of runs)
      forEachRevote(poll, (before, vote, changed) => {
        const allies = countOf(before, (other) => other === vote) - 1;
        const { events, cases } = ensure(byAllies, allies, () => noFigures(crowd));
        cases[index] = (cases[index] ?? 0) + 1 / runs.length;
        if (changed) events[index] = (events[index] ?? 0) + 1 / runs.length;
      });
  });
  return range(crowd.size).map((allies) => byAllies.get(allies) ?? none);
}

/** Each model is scored on the questions, and the runs of them, where it had a seat. */
function modelRows(crowd: CrowdPolls, bootstrap: Bootstrap): Exploratory["models"] {
  const names = distinct(crowd.polls.flatMap(({ models }) => models)).filter((model) => model !== undefined);
  if (names.length < 2) return [];
  return names.map((model) => {
    const first = figuresOf(crowd, { measure: "single", model, round: at(crowd.rounds, 0) });
    return {
      model,
      first: shareIn(first),
      last: shareIn(figuresOf(crowd, { measure: "single", model })),
      crowdLead: differenceOf(figuresOf(crowd, { measure: "accuracy", model }), first, bootstrap),
    };
  });
}

/** `independent` is the crowd itself, or a control of it, if that hears nothing. */
export function explore(
  crowd: CrowdPolls,
  { intervals }: Summary,
  bootstrap: Bootstrap,
  independent?: CrowdPolls,
): Exploratory {
  const byRound = (measure: MeasureName): Figures[] =>
    crowd.rounds.map((round) => figuresOf(crowd, { measure, round }));
  const accuracy = byRound("accuracy");
  const single = byRound("single").map(shareIn);
  const anyRight = byRound("anyRight").map(shareIn);
  const switching = switchingIn(crowd);
  const pooledVotes = independent && figuresOf(independent, { measure: "pooledVote" });
  const ownPooled = pooledVotes && independent === crowd ? shareIn(pooledVotes) : undefined;
  const ends = ({ low, high }: Interval): Interval => ({ low, high });
  return {
    single: single.map(({ share }) => share),
    anyRight: anyRight.map(({ share }) => share),
    switching: switching.map((figures, allies) => ({ allies, ...totalOf(figures) })),
    pooledVote: ownPooled?.share,
    votingAdds: differenceOf(at(accuracy, 0), at(byRound("single"), 0), bootstrap),
    overIndependent:
      pooledVotes && !ownPooled
        ? { control: independent.name, ...differenceOf(at(accuracy, -1), pooledVotes, bootstrap) }
        : undefined,
    models: modelRows(crowd, bootstrap),
    intervals: {
      ...intervals,
      single: single.map(ends),
      anyRight: anyRight.map(ends),
      switching: switching.map(shareIn).map(ends),
      pooledVote: ownPooled && ends(ownPooled),
    },
  };
}

/** The main figures, for one kind of question. */
export interface KindScore {
  kind: string;
  questions: number;
  /** In round 0, and in the last round. */
  accuracy: Share[];
  unanimity: Share[];
  gain: Difference;
  /** As in H3. */
  stillWrong: { cases: number; share: number | null };
  caving: Rate;
}

/** Empty where the questions are all of one kind. */
export function kindsOf(crowd: CrowdPolls, kindOf: (question: string) => string, rules: Rules): KindScore[] {
  const kinds = [...groupBy(crowd.polls, ({ question }) => kindOf(question)).keys()];
  if (kinds.length < 2 || kinds.length > MOST_KINDS) return [];
  return kinds.map((kind) => {
    const part = partOf(crowd, ({ question }) => kindOf(question) === kind);
    const firstAndLast = (measure: MeasureName): Share[] =>
      [0, -1].map((place) => shareIn(figuresOf(part, { measure, round: at(crowd.rounds, place) })));
    return {
      kind,
      questions: part.questions.length,
      accuracy: firstAndLast("accuracy"),
      unanimity: firstAndLast("unanimity"),
      gain: gainOf(part, rules),
      stillWrong: {
        cases: countOf(part.polls, startsWrong),
        share: valueOf(pair(figuresOf(part, { measure: "stillWrong" }))),
      },
      caving: totalOf(figuresOf(part, { measure: "caving" })),
    };
  });
}

/** The first crowd's measures minus the second's, paired by question, in their last rounds. */
export interface Comparison {
  crowds: [string, string];
  questions: number;
  /** How often what each crowd would answer is right. `by` says, for each crowd, what that answer is. */
  outcome: Difference & { by: ("decision" | "plurality")[] };
  /** How often the members' plurality is right, whatever a crowd went on to decide. */
  accuracy: Difference;
  unanimity: Difference;
  caving: Difference & CavingCounts;
}

export function compare(first: CrowdPolls, second: CrowdPolls, bootstrap: Bootstrap): Comparison {
  const both = (measure: MeasureName): [Figures, Figures] => [
    figuresOf(first, { measure }),
    figuresOf(second, { measure }),
  ];
  const outcomeOf = (crowd: CrowdPolls): Figures =>
    figuresOf(crowd, { measure: decides(crowd) ? "decision" : "accuracy" });
  const by = [first, second].map((crowd) => (decides(crowd) ? "decision" : "plurality"));
  const canAgree = Math.min(first.size, second.size) > 1;
  return {
    crowds: [first.name, second.name],
    questions: sizeOf(pair(...both("accuracy"))),
    outcome: { ...differenceOf(outcomeOf(first), outcomeOf(second), bootstrap), by },
    accuracy: differenceOf(...both("accuracy"), bootstrap),
    unanimity: canAgree ? differenceOf(...both("unanimity"), bootstrap) : { difference: null, low: null, high: null },
    caving: { ...differenceOf(...both("caving"), bootstrap), ...cavingCounts(first, second) },
  };
}

/** Such as "A − judged's decision". */
export function sidesCompared({ crowds, outcome }: Comparison): string {
  return crowds.map((name, side) => (outcome.by[side] === "decision" ? `${name}'s decision` : name)).join(" − ");
}
