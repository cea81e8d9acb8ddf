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
  const { crowd, question, minds, answers, turns, decision } = debate;
  const options = question.options.length || undefined;
  const about = (round: number): Pick<Vote, "crowd" | "question" | "round" | "draft"> => ({
    crowd,
    question: question.id,
    round,
    ...(debate.draft && { draft: true }),
  });
  const voting = groupBy(turns, ({ seat, step }) => (step === undefined ? seat : 0));
  const cast = range(lastRound + 1).flatMap((round) =>
    at(answers, Math.min(round, answers.length - 1)).map(({ seat, vote: answer, reason }, index): Cast => {
      const { role, simulated, model } = at(minds, index);
      const turn = voting
        .get(seat)
        ?.reduce<Spoken | undefined>((last, one) => (isLatest(one, last, round) ? one : last), undefined);
      const vote: Vote = {
        ...about(round),
        mind: seat,
        answer,
        truth: question.answer,
        role,
        simulated,
        model,
        options,
      };
      if (turn && turn.round !== round) vote.carried = true;
      if (turn?.unread) vote.unread = true;
      return { vote, debate, reason, turn };
    }),
  );
  if (!decision) return cast;
  const { vote: answer, turn } = decision;
  const simulated = minds.some((mind) => mind.simulated);
  const vote: Vote = {
    ...about(lastRound),
    mind: "decision",
    answer,
    truth: question.answer,
    role: "decision",
    simulated,
    options,
  };
  if (turn?.unread) vote.unread = true;
  return [...cast, { vote, debate, reason: turn?.reason ?? "", turn }];
}

function isLatest({ round = 0 }: Spoken, last: Spoken | undefined, upTo: number): boolean {
  return round <= upTo && round > (last?.round ?? -1);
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
