// Rebuilds a past debate from its recorded replies. No protocol is run here, so it needs no waiting and no user's code.
import { at, range } from "../lists.js";
import type { DebateTask } from "./calls.js";
import { controlled } from "./controls.js";
import type { Design } from "./design.js";
import type { Said } from "./protocol.js";
import { roundsOfTalk } from "./registered.js";
import { DebateState, type ReplyLookup } from "./state.js";
import { askingOf, type Transcript } from "./transcript.js";

/** A debate in the registered rounds has one slot for each round and mind, so we look each one up in turn. */
export function rebuildFromSlots(design: Design, task: DebateTask, replyTo: ReplyLookup): DebateState {
  const state = new DebateState(design, task);
  let hears: Said[] = [];
  for (const round of range(roundsOfTalk(design, task) + 1))
    hears = task.crowd.minds.map((mind) =>
      state.addKnown(mind, controlled(design, task, mind.seat, { round, hears }), replyTo),
    );
  return state;
}

/** A debate that followed a user's own protocol left a transcript, which lists its turns. */
export function rebuildFromTranscript(
  design: Design,
  task: DebateTask,
  transcript: Transcript,
  replyTo: ReplyLookup,
): DebateState {
  const { turns, decision, usesKey } = transcript;
  const said: Said[] = [];
  const state = new DebateState(design, task, () => at(turns, said.length).borrowed === true);
  for (const turn of turns) {
    said.push(state.addKnown(turn, askingOf(transcript, turn, said), replyTo));
    at(state.taken, -1).notes = turn.notes;
  }
  state.decision = typeof decision === "number" ? at(said, decision) : decision;
  state.usesKey = usesKey === true;
  return state;
}
