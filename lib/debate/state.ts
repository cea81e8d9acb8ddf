// A debate in progress. Whatever its protocol, and whoever answers, each turn becomes a call here and each reply a Said.
import { isSame } from "../hash.js";
import { at, range } from "../lists.js";
import type { Question } from "../questions/question.js";
import type { Call, DebateTask } from "./calls.js";
import { PLANTED_REASONS, plantedAnswers } from "./controls.js";
import { isStandIn, keepsChat, talkOf, type Design } from "./design.js";
import { NEUTRAL_INSTRUCTION } from "./prompts.js";
import type { Answer, Asking, Decision, Heard, Notes, Said, Seat } from "./protocol.js";

/** One call of a debate: what was said, and after hearing whom. */
export interface DebateTurn extends Said {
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
  turns: DebateTurn[];
  calls: number;
  /** Its study froze nothing. */
  draft?: true;
  /** What its protocol returned. `turn` is the call that gave it, if one did. */
  decision?: { vote: string | null; turn?: DebateTurn };
}

/** A reply, as a debate needs it. */
export interface ParsedReply extends Answer {
  text: string;
  logprobs?: unknown;
  /** It was refused or given up on, so there was nothing to read. */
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

/** Says whether a crowd with `startFrom` takes this turn over from the crowd that it starts from. */
export type Borrows = (seat: number, turn: Asking) => boolean;

/** By default, a turn is taken over where it is a first answer in the crowd's own prompt. */
export function isFirstAnswer({ round, step, hears = [], tell, prompt }: Asking, origin: Asking = {}): boolean {
  return (
    round === 0 && step === undefined && hears.length === 0 && isSame([tell, prompt], [origin.tell, origin.prompt])
  );
}

/** Whether the user chose any of the words that tell a mind how to answer. Only a real calibration is part of the registered design. */
function hasOwnWording({ talk, mind, crowd, tell, prompt, earlier }: Call): boolean {
  return (
    (mind.instruction ?? talk.instruction) !== NEUTRAL_INSTRUCTION ||
    [talk.prompts, talk.answerPattern, tell, prompt].some((own) => own !== undefined) ||
    (crowd.calibration !== undefined && isStandIn(crowd.calibration)) ||
    (crowd.planted !== undefined && !isSame(crowd.planted.reasons, PLANTED_REASONS)) ||
    (earlier !== undefined && hasOwnWording(earlier.call))
  );
}

/** Under the registered wording and our reader, a reply with no vote is simply a missing vote, as registered. */
export function isUnread(call: Call, { vote, isVoid }: Pick<ParsedReply, "vote" | "isVoid">): boolean {
  return vote === null && !isVoid && hasOwnWording(call);
}

export class DebateState {
  /** In the order asked. */
  readonly taken: AskedTurn[] = [];
  decision?: Decision;
  usesKey = false;

  constructor(
    readonly design: Design,
    readonly task: DebateTask,
    private readonly borrows: Borrows = (_, turn) => isFirstAnswer(turn),
  ) {}

  take({ seat }: Seat, turn: Asking): AskedTurn {
    const { design, task } = this;
    const { round, step, tell, prompt, hears: heard = [] } = turn;
    const last = keepsChat(design, task.crowd) ? this.lastOf(seat) : undefined;
    const isBorrowed = task.crowd.startFrom !== undefined && !last && this.borrows(seat, turn);
    const crowd = (isBorrowed && design.crowds.find(({ name }) => name === task.crowd.startFrom)) || task.crowd;
    const mind = crowd.minds[seat - 1] ?? crowd.judge ?? at(crowd.minds, seat - 1);
    const [talk, ownTalk] = [talkOf(design, crowd), talkOf(design, task.crowd)];
    const earlier = last?.said && { call: last.call, text: last.said.text };
    const retoldFor = talk.peersSee === ownTalk.peersSee ? undefined : ownTalk;
    const { phase, question } = task;
    const taken = {
      call: { phase, crowd, question, round, step, mind, talk, heard, tell, prompt, earlier, retoldFor },
    };
    this.taken.push(taken);
    return taken;
  }

  lastOf(seat: number): AskedTurn | undefined {
    return this.taken.findLast(({ call }) => call.mind.seat === seat);
  }

  hear(taken: AskedTurn, { text, vote, reason, logprobs, isVoid }: ParsedReply): Said {
    const { mind, round, step } = taken.call;
    const said: Said = { seat: mind.seat, vote, reason, text };
    if (round !== undefined) said.round = round;
    if (step !== undefined) said.step = step;
    if (logprobs !== undefined) said.logprobs = logprobs;
    taken.isVoid = isVoid;
    return (taken.said = Object.freeze(said));
  }

  /** Adds a turn whose reply is already known. */
  addKnown(mind: Seat, turn: Asking, replyTo: ReplyLookup): Said {
    const taken = this.take(mind, turn);
    return this.hear(taken, replyTo(taken.call));
  }

  debate(): Debate {
    const { crowd, question } = this.task;
    const turns = this.taken.flatMap(({ call, said, notes, isVoid }): DebateTurn[] => {
      if (!said) return [];
      const unread = isUnread(call, { vote: said.vote, isVoid });
      return [{ ...said, heard: call.heard, ...(notes && { notes }), ...(unread && { unread }) }];
    });
    const planted = plantedAnswers(this.design, this.task);
    const minds: Debate["minds"] = [
      ...crowd.minds.map(({ seat, model, simulate }) => ({
        seat,
        role: "member" as const,
        model,
        simulated: !!(simulate ?? crowd.judge?.simulate),
      })),
      ...planted.map(({ seat }) => ({ seat, role: "planted" as const, simulated: false })),
    ];
    const answers = byRound(turns, crowd.minds.length).map((members) => [...members, ...planted]);
    const turn = turns[this.taken.findIndex(({ said }) => said === this.decision)];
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

/** A member that has not voted yet has a missing vote. */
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
