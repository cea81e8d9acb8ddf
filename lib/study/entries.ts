// The lines that a study adds to record.jsonl, besides its replies. docs/record.md describes them all.
import { SAMPLE_DIGITS, type CallEntry, type Reply, type Slot, type Stamped } from "../ask/record/entries.js";
import type { Crowd, FrozenProtocol } from "../debate/design.js";
import type { Transcript } from "../debate/transcript.js";
import type { PilotDecision } from "../questions/pilot.js";
import type { Plan } from "./plan.js";

/** Opens a copy that `crowds share` had to change, and gives the fingerprints of the study that it was made from. */
export interface Shared {
  type: "shared";
  plan: string;
  record: string;
}

/** What peers are shown of a round-0 reply, in a crowd that takes it over under another `peersSee`. */
export interface Retelling extends Slot {
  type: "retelling";
  reason: string;
}

/** A debate that a function held. */
export interface DebateEntry extends Transcript {
  type: "debate";
  crowd: string;
  question: string;
}

/** A study that `reuse` names has been read, and is needed no more. */
export interface Reused {
  type: "reuse";
  /** A hash of its path as given, and of the crowds that could take from it. */
  source: string;
  /** Its replies that may yet serve: where a pilot, or a protocol, has still to decide what is asked. */
  spares?: Offer[];
}

/** A reply that may serve another slot with the same request. `reading` is a hash of the settings that gave its vote. */
export interface Offer {
  reply: Stamped<Reply>;
  reading?: string;
}

export function debateKey(crowd: string, question: string): string {
  return `${crowd}/${question}`;
}

/** The same for a reply and for every copy of it. */
export function sampleOf(reply: Stamped<Reply>): string {
  return (reply.sample ?? reply.origin?.hash ?? reply.hash).slice(0, SAMPLE_DIGITS);
}

export type Entry =
  | CallEntry
  | { type: "plan"; plan: Plan }
  | { type: "pilot"; decision: PilotDecision }
  | { type: "amendment"; crowd: Crowd }
  | { type: "draft" }
  | { type: "protocol"; crowd: string; protocol: FrozenProtocol }
  | DebateEntry
  | Reused
  | Retelling
  | Shared;
