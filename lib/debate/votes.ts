// Debates as a table with one row for each vote. That table is all that the scorer sees of a debate.
import { at, distinct, groupBy, range } from "../lists.js";
import type { Debate, DebateTurn } from "./state.js";

/** One mind's answer to one question in one round. */
export interface Vote {
  crowd: string;
  question: string;
  round: number;
  mind: string | number;
  /** Null is a missing vote. So is a row that isn't there. */
  answer: string | null;
  truth: string;
  /** A `decision` is what a protocol returned, and no member's vote. It stands in the debate's last round. */
  role?: "member" | "planted" | "decision";
  /** The debate had ended, and this vote stands from an earlier round. */
  carried?: boolean;
  /** A reply to wording of the user's own gave no vote. `maxUnread` limits these. */
  unread?: boolean;
  /** On an unread vote: its study's limit on such votes, where that is stricter than the default. */
  maxUnread?: number;
  /** Only in a log: the reply that the vote was read from, and the question as it was put. */
  text?: string;
  asked?: { text: string; options: string[] };
  simulated?: boolean;
  /** It comes from a draft. */
  draft?: boolean;
  model?: string;
  /** How many options the question has, which sets chance. */
  options?: number;
  /** Tells repeats of one design apart. */
  run?: string | number;
}

/** The columns that every table of votes has, and then those that it may have too. */
export const COLUMNS = ["crowd", "question", "round", "mind", "answer", "truth"] as const;

export const VOTE_FIELDS = [
  ...COLUMNS,
  "role",
  "simulated",
  "options",
  "model",
  "run",
  "carried",
  "draft",
  "unread",
  "maxUnread",
] as const;

/** A vote, and the call that gave it. */
export interface VoteWithTurn {
  vote: Vote;
  debate: Debate;
  reason: string;
  turn?: DebateTurn;
}

/** A debate that stopped before `lastRound` keeps its last votes. */
function votesOfDebate(debate: Debate, lastRound: number): VoteWithTurn[] {
  const { crowd, minds, answers, turns, decision, draft } = debate;
  const { id: question, answer: truth } = debate.question;
  const options = debate.question.options.length || undefined;
  const cast: VoteWithTurn[] = [];
  const add = (vote: Vote, reason: string, turn: DebateTurn | undefined): void => {
    if (turn?.unread || (vote.role === "decision" && vote.answer === null)) vote.unread = true;
    if (draft) vote.draft = true;
    cast.push({ vote, debate, reason, turn });
  };
  const byRound = groupBy(turns, ({ round, step }) => (step === undefined ? round : undefined));
  const latest = new Map<number, DebateTurn>();
  for (const round of range(lastRound + 1)) {
    for (const turn of byRound.get(round) ?? []) latest.set(turn.seat, turn);
    for (const { seat: mind, vote: answer, reason } of answers[round] ?? at(answers, -1)) {
      const { role, simulated, model } = at(minds, mind - 1);
      const vote: Vote = { crowd, question, round, mind, answer, truth, role, simulated, model, options };
      const turn = latest.get(mind);
      if (turn && turn.round !== round) vote.carried = true;
      add(vote, reason, turn);
    }
  }
  if (!decision) return cast;
  const { vote: answer, turn } = decision;
  const simulated = minds.some((mind) => mind.simulated);
  add(
    { crowd, question, round: lastRound, mind: "decision", answer, truth, role: "decision", simulated, options },
    turn?.reason ?? "",
    turn,
  );
  return cast;
}

/** Crowd by crowd. Each crowd's debates run to the last round that any of them reached, or to `leastRound` of it. */
export function votesWithTurns(
  debates: readonly Debate[],
  leastRound: (crowd: string) => number = () => 0,
): VoteWithTurn[] {
  return [...groupBy(debates, ({ crowd }) => crowd)].flatMap(([crowd, own]) => {
    const lastRound = Math.max(leastRound(crowd), ...distinct(own.map(({ answers }) => answers.length - 1)));
    // Where a protocol decides only some debates, the others have a missing decision.
    const decision = own.some((debate) => debate.decision) ? { vote: null } : undefined;
    return own.flatMap((debate) =>
      votesOfDebate(debate.decision || !decision ? debate : { ...debate, decision }, lastRound),
    );
  });
}

/** One row for each answer, by crowd, question, round and mind. */
export function votesIn(debates: readonly Debate[], leastRound?: (crowd: string) => number): Vote[] {
  return votesWithTurns(debates, leastRound).map(({ vote }) => vote);
}
