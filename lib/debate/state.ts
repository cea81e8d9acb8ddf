// A debate in progress. It turns each request of a protocol into a call, keeps each reply, and gives the finished
// Debate.
import { at, range } from "../lists.js";
import type { Question } from "../questions/question.js";
import type { Call, DebateTask } from "./calls.js";
import { isStandIn, keepsChat, seatsOf, talkOf, type Design } from "./design.js";
import { NEUTRAL_INSTRUCTION } from "./prompts.js";
import type { Answer, Asking, Decision, Heard, Notes, Said, Seat } from "./protocol.js";

/** One call of a debate: what the mind said, and whom it had heard. */
export interface DebateTurn extends Said {
  heard: readonly Heard[];
  notes?: Notes;
  /** The reply gave no vote, and the user's own wording may be the cause. */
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
  turns: DebateTurn[];
  calls: number;
  /** The debate belongs to a draft. */
  draft?: true;
  /** What its protocol returned. `turn` is the call that gave it, if one did. */
  decision?: { vote: string | null; turn?: DebateTurn };
}

/** A reply, with the vote and the reason that were read from it. */
export interface ParsedReply extends Answer {
  text: string;
  logprobs?: unknown;
  /** The call was refused or given up on, so there was nothing to read. */
  isVoid?: boolean;
}

/** Gives the reply to a call without waiting, as the record can. */
export type ReplyLookup = (call: Call) => ParsedReply;

export interface AskedTurn {
  call: Call;
  said?: Said;
  isVoid?: boolean;
  notes?: Notes;
}

/**
 * Whether the user chose any of the words that tell a mind how to answer. A stand-in calibration counts as such words.
 */
function hasOwnWording({ talk, mind, crowd, tell, prompt, earlier }: Call): boolean {
  return (
    (mind.instruction ?? talk.instruction) !== NEUTRAL_INSTRUCTION ||
    [talk.prompts, talk.answerPattern, tell, prompt].some((own) => own !== undefined) ||
    (crowd.calibration !== undefined && isStandIn(crowd.calibration)) ||
    earlier?.call.hasOwnWording === true
  );
}

/**
 * Under the registered wording, a reply with no vote is simply a missing vote. Under the user's own wording it is also
 * "unread", because the reader may not suit that wording. Too many unread replies leave a verdict unscored.
 */
export function isUnread(call: Call, { vote, isVoid }: Pick<ParsedReply, "vote" | "isVoid">): boolean {
  return vote === null && !isVoid && call.hasOwnWording === true;
}

export class DebateState {
  /** Every call so far, in the order asked, with its reply once that has come. */
  readonly asked: AskedTurn[] = [];
  decision?: Decision;
  /** The protocol asked for the answer key. */
  usesKey = false;

  constructor(
    readonly design: Design,
    readonly task: DebateTask,
  ) {}

  /** Notes that a mind has been asked, and gives the call to make. */
  addCall({ seat }: Seat, turn: Asking): AskedTurn {
    const asked = { call: this.callFor(seat, turn) };
    this.asked.push(asked);
    return asked;
  }

  /** Turns what a protocol asks into a call. extras/controls/ overrides this, and may give another crowd's call. */
  protected callFor(seat: number, turn: Asking, crowd = this.task.crowd): Call {
    const { design, task } = this;
    const { phase, question } = task;
    const { round, step, tell, prompt, hears: heard = [] } = turn;
    const last = keepsChat(design, task.crowd) ? this.lastOf(seat) : undefined;
    const earlier = last?.said && { call: last.call, text: last.said.text };
    const mind = at(seatsOf(crowd), seat - 1);
    const call: Call = {
      phase,
      crowd,
      question,
      round,
      step,
      mind,
      talk: talkOf(design, crowd),
      heard,
      tell,
      prompt,
      earlier,
    };
    call.hasOwnWording = hasOwnWording(call);
    return call;
  }

  lastOf(seat: number): AskedTurn | undefined {
    return this.asked.findLast(({ call }) => call.mind.seat === seat);
  }

  addReply(asked: AskedTurn, { text, vote, reason, logprobs, isVoid }: ParsedReply): Said {
    const { mind, round, step } = asked.call;
    const said: Said = { seat: mind.seat, vote, reason, text };
    if (round !== undefined) said.round = round;
    if (step !== undefined) said.step = step;
    if (logprobs !== undefined) said.logprobs = logprobs;
    asked.isVoid = isVoid;
    return (asked.said = Object.freeze(said));
  }

  /** Adds a turn whose reply is already known. */
  addKnown(mind: Seat, turn: Asking, replyTo: ReplyLookup): Said {
    const asked = this.addCall(mind, turn);
    return this.addReply(asked, replyTo(asked.call));
  }

  debate(): Debate {
    const { crowd, question } = this.task;
    const turns = this.asked.flatMap(({ call, said, notes, isVoid }): DebateTurn[] => {
      if (!said) return [];
      const unread = isUnread(call, { vote: said.vote, isVoid });
      return [{ ...said, heard: call.heard, ...(notes && { notes }), ...(unread && { unread }) }];
    });
    const minds = crowd.minds.map(({ seat, model, simulate }) => ({
      seat,
      role: "member" as const,
      model,
      simulated: !!(simulate ?? crowd.judge?.simulate),
    }));
    const answers = byRound(turns, minds.length);
    const turn = turns[this.asked.findIndex(({ said }) => said === this.decision)];
    const decision = this.decision && { vote: this.decision.vote, turn };
    return {
      crowd: crowd.name,
      question,
      minds,
      answers,
      turns,
      calls: turns.length,
      ...(decision && { decision }),
      ...(this.design.draft && { draft: true }),
    };
  }
}

/**
 * The members' votes, by round and seat. A member that skips a round keeps its last vote, or has a missing one if it
 * has not voted yet.
 */
function byRound(turns: DebateTurn[], members: number): Debate["answers"] {
  const cast: (Heard | undefined)[][] = [];
  for (const { seat, round = 0, step, vote, reason } of turns)
    if (step === undefined) (cast[round] ??= [])[seat - 1] = { seat, vote, reason };
  const last: Heard[] = [];
  return range(cast.length).map((round) =>
    range(members).map((index) => {
      const now = cast[round]?.[index];
      if (now) return (last[index] = now);
      const before = last[index];
      return before ? { ...before, carried: true } : { seat: index + 1, vote: null, reason: "" };
    }),
  );
}
