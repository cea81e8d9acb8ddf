// The registered debate. Chapter 3 of the book shows the same function.
import { range } from "../lists.js";
import type { DebateTask } from "./calls.js";
import type { Design } from "./design.js";
import type { Protocol, Said } from "./protocol.js";
import type { DebateState, ReplyLookup } from "./state.js";

/** Every mind answers alone in round 0. In each later round it hears all the answers of the round before, and no older ones. */
export function registeredProtocol(roundsOfTalk: number): Protocol {
  return async ({ minds, ask }) => {
    let hears: Said[] = [];
    for (const round of range(roundsOfTalk + 1)) {
      hears = await Promise.all(minds.map((mind) => ask(mind, { round, hears })));
    }
  };
}

/** Only the test set has talk. A pilot is round 0 alone. */
export function roundsOfTalk(design: Design, { phase }: DebateTask): number {
  return phase === "test" ? design.rounds : 0;
}

/**
 * Rebuilds a past debate of this kind without running a protocol, so there is nothing to wait for. Such a debate has one
 * slot in the record for each round and mind, and we look each of them up in turn.
 */
export function rebuildFromSlots(state: DebateState, replyTo: ReplyLookup): DebateState {
  const { design, task } = state;
  let hears: Said[] = [];
  for (const round of range(roundsOfTalk(design, task) + 1))
    hears = task.crowd.minds.map((mind) => state.addKnown(mind, { round, hears }, replyTo));
  return state;
}
