// A debate in progress. Whatever its protocol, and whoever answers, each turn becomes a call here and each reply a Said.
import { isSame } from "../hash.js";
import { at, range } from "../lists.js";
import type { Answer } from "../reading/reply.js";
import { PLANTED_REASONS, plantedAnswers } from "./controls.js";
import { keepsChat, type Call, type Debate, type Spoken, type Topic } from "./debate.js";
import { isStandIn, talkOf, type Design } from "./plan.js";
import { NEUTRAL_INSTRUCTION, type Heard } from "./prompts.js";
import type { Asking, Decision, Notes, Said, Seat, Steps } from "./protocol.js";

/** A reply, as a debate needs it. */
export interface Answered extends Answer {
  text: string;
  logprobs?: unknown;
  /** It was refused or given up on, so there was nothing to read. */
  isVoid?: boolean;
}

export interface Taken {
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
export function isUnread(call: Call, { vote, isVoid }: Pick<Answered, "vote" | "isVoid">): boolean {
  return vote === null && !isVoid && hasOwnWording(call);
}

export class Sitting {
  /** In the order asked. */
  readonly taken: Taken[] = [];
  decision?: Decision;
  usesKey = false;

  constructor(
    readonly design: Design,
    readonly topic: Topic,
    private readonly borrows: Borrows = (_, turn) => isFirstAnswer(turn),
  ) {}

  take({ seat }: Seat, turn: Asking): Taken {
    const { design, topic } = this;
    const { round, step, tell, prompt, hears: heard = [] } = turn;
    const last = keepsChat(design, topic.crowd) ? this.lastOf(seat) : undefined;
    const isBorrowed = topic.crowd.startFrom !== undefined && !last && this.borrows(seat, turn);
    const crowd = (isBorrowed && design.crowds.find(({ name }) => name === topic.crowd.startFrom)) || topic.crowd;
    const mind = crowd.minds[seat - 1] ?? crowd.judge ?? at(crowd.minds, seat - 1);
    const [talk, ownTalk] = [talkOf(design, crowd), talkOf(design, topic.crowd)];
    const earlier = last?.said && { call: last.call, text: last.said.text };
    const retoldFor = talk.peersSee === ownTalk.peersSee ? undefined : ownTalk;
    const { phase, question } = topic;
    const taken = {
      call: { phase, crowd, question, round, step, mind, talk, heard, tell, prompt, earlier, retoldFor },
    };
    this.taken.push(taken);
    return taken;
  }

  lastOf(seat: number): Taken | undefined {
    return this.taken.findLast(({ call }) => call.mind.seat === seat);
  }

  hear(taken: Taken, { text, vote, reason, logprobs, isVoid }: Answered): Said {
    const { mind, round, step } = taken.call;
    const said: Said = { seat: mind.seat, vote, reason, text };
    if (round !== undefined) said.round = round;
    if (step !== undefined) said.step = step;
    if (logprobs !== undefined) said.logprobs = logprobs;
    taken.isVoid = isVoid;
    return (taken.said = Object.freeze(said));
  }

  /** Holds the debate with answers that are at hand. */
  walk(steps: Steps, answerOf: (call: Call) => Answered): this {
    let step = steps.next();
    while (!step.done) {
      const batch = step.value.map(([mind, turn]) => this.take(mind, turn));
      step = steps.next(batch.map((taken) => this.hear(taken, answerOf(taken.call))));
    }
    this.decision = step.value;
    return this;
  }

  debate(): Debate {
    const { crowd, question } = this.topic;
    const turns = this.taken.flatMap(({ call, said, notes, isVoid }): Spoken[] => {
      if (!said) return [];
      const unread = isUnread(call, { vote: said.vote, isVoid });
      return [{ ...said, heard: call.heard, ...(notes && { notes }), ...(unread && { unread }) }];
    });
    const planted = plantedAnswers(this.design, this.topic);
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
function byRound(turns: Spoken[], members: number): Debate["answers"] {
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
