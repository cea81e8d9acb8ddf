// One crowd's debate of one question: its calls, what came of them, and its votes as rows.
import { quoted } from "../errors.js";
import { at, distinct, groupBy, range } from "../lists.js";
import type { Question } from "../questions/question.js";
import type { Vote } from "../scoring/polls.js";
import { talkOf, type Crowd, type Design, type Mind, type Talk } from "./plan.js";
import type { Heard } from "./prompts.js";
import type { Asking, Notes, Said } from "./protocol.js";

export type Phase = "probe" | "pilot" | "test";

/** What a crowd is to debate. */
export interface Topic {
  phase: Phase;
  crowd: Crowd;
  question: Question;
}

/** One call to a mind. Where a crowd takes over another's round 0, `crowd`, `mind` and `talk` are that other's. */
export interface Call extends Topic, Omit<Asking, "hears"> {
  mind: Mind;
  talk: Talk;
  /** In the order in which the mind hears them. */
  heard: readonly Heard[];
  /** Under `memory: chat`: the same mind's last call, and its reply. */
  earlier?: { call: Call; text: string };
  /** The talk of the crowd that takes this answer over, where its peers see another part of a reply. */
  retoldFor?: Talk;
  /** Why this call must not be paid for: its words were built from something that isn't there. */
  flaw?: string;
}

/** One call of a debate: what was said, and after hearing whom. */
export interface Spoken extends Said {
  heard: readonly Heard[];
  notes?: Notes;
  /** It was not asked in the registered form, and its reply gave no vote. */
  unread?: true;
}

/** One crowd's debate of one question. */
export interface Debate {
  crowd: string;
  question: Question;
  /** Who sits in each seat, in order. A planted mind has no model, and a judge is not among them. */
  minds: { seat: number; role: "member" | "planted"; model?: string; simulated: boolean }[];
  /** By round, and then by seat. A mind that didn't speak in a round keeps its last vote, which is then `carried`. */
  answers: (Heard & { carried?: true })[][];
  /** Every call, in the order asked. */
  turns: Spoken[];
  calls: number;
  /** Its study froze nothing. */
  draft?: true;
  /** What its protocol returned. `turn` is the call that gave it, if one did. */
  decision?: { vote: string | null; turn?: Spoken };
}

export function describeTurn(seat: number, { round, step }: Pick<Asking, "round" | "step">): string {
  return [`mind ${seat}`, round !== undefined && `round ${round}`, step !== undefined && `step ${quoted(step)}`]
    .filter(Boolean)
    .join(", ");
}

/** A mind that hears nothing makes a fresh try in each round, so it keeps no chat. */
export function keepsChat(design: Design, crowd: Crowd): boolean {
  return talkOf(design, crowd).memory === "chat" && crowd.hears !== "nothing";
}

/** A vote, and the call that gave it. */
export interface Cast {
  vote: Vote;
  debate: Debate;
  reason: string;
  turn?: Spoken;
}

/** A debate that stopped before `lastRound` keeps its last votes. */
function castIn(debate: Debate, lastRound: number): Cast[] {
  const { crowd, minds, answers, turns, decision, draft } = debate;
  const { id: question, answer: truth } = debate.question;
  const options = debate.question.options.length || undefined;
  const cast: Cast[] = [];
  const add = (vote: Vote, reason: string, turn: Spoken | undefined): void => {
    if (turn?.unread || (vote.role === "decision" && vote.answer === null)) vote.unread = true;
    if (draft) vote.draft = true;
    cast.push({ vote, debate, reason, turn });
  };
  const byRound = groupBy(turns, ({ round, step }) => (step === undefined ? round : undefined));
  const latest = new Map<number, Spoken>();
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
export function castOf(debates: readonly Debate[], leastRound: (crowd: string) => number = () => 0): Cast[] {
  return [...groupBy(debates, ({ crowd }) => crowd)].flatMap(([crowd, own]) => {
    const lastRound = Math.max(leastRound(crowd), ...distinct(own.map(({ answers }) => answers.length - 1)));
    // Where a protocol decides only some debates, the others have a missing decision.
    const decision = own.some((debate) => debate.decision) ? { vote: null } : undefined;
    return own.flatMap((debate) => castIn(debate.decision || !decision ? debate : { ...debate, decision }, lastRound));
  });
}

/** One row for each answer, by crowd, question, round and mind. */
export function votesIn(debates: readonly Debate[], leastRound?: (crowd: string) => number): Vote[] {
  return castOf(debates, leastRound).map(({ vote }) => vote);
}
