// A debate in progress, in a crowd that may be a control. It changes what minds hear, and may take over another crowd's round 0.
import type { Call, DebateTask } from "../../lib/debate/calls.js";
import { keepsChat, talkOf, type Design, type Talk } from "../../lib/debate/design.js";
import type { Asking } from "../../lib/debate/protocol.js";
import { DebateState, type Debate } from "../../lib/debate/state.js";
import { isSame } from "../../lib/hash.js";
import { hasOwnProtocol } from "../protocols/frozen.js";
import { controlled, PLANTED_REASONS, plantedAnswers } from "./hearing.js";

/** Says whether a crowd with `startFrom` takes this turn over from the crowd that it starts from. */
export type Borrows = (seat: number, turn: Asking) => boolean;

/** By default, a turn is taken over where it is a first answer in the crowd's own prompt. */
export function isFirstAnswer({ round, step, hears = [], tell, prompt }: Asking, origin: Asking = {}): boolean {
  return (
    round === 0 && step === undefined && hears.length === 0 && isSame([tell, prompt], [origin.tell, origin.prompt])
  );
}

declare module "../../lib/debate/calls.js" {
  interface Call {
    /** The talk of the crowd that takes this answer over, where its peers see another part of a reply. */
    retoldFor?: Talk;
  }
}

export class ControlledDebateState extends DebateState {
  constructor(
    design: Design,
    task: DebateTask,
    private readonly borrows: Borrows = (_, turn) => isFirstAnswer(turn),
  ) {
    super(design, task);
  }

  protected override callFor(seat: number, asked: Asking): Call {
    const { design, task } = this;
    // A crowd's own protocol decides for itself who hears what.
    const turn = hasOwnProtocol(task) ? asked : controlled(design, task, seat, asked);
    const { startFrom, planted } = task.crowd;
    const isInChat = keepsChat(design, task.crowd) && this.lastOf(seat) !== undefined;
    const isBorrowed = startFrom !== undefined && !isInChat && this.borrows(seat, turn);
    const origin = isBorrowed ? design.crowds.find(({ name }) => name === startFrom) : undefined;
    const call = super.callFor(seat, turn, origin);
    const ownTalk = talkOf(design, task.crowd);
    if (call.talk.peersSee !== ownTalk.peersSee) call.retoldFor = ownTalk;
    const reasons = (origin ? origin.planted : planted)?.reasons;
    call.hasOwnWording ||= reasons !== undefined && !isSame(reasons, PLANTED_REASONS);
    return call;
  }

  override debate(): Debate {
    const debate = super.debate();
    const planted = plantedAnswers(this.design, this.task);
    for (const { seat } of planted) debate.minds.push({ seat, role: "planted", simulated: false });
    for (const answers of debate.answers) answers.push(...planted);
    return debate;
  }
}
