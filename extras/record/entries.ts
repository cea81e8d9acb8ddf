// The lines, and the fields of a reply, that extras add to record.jsonl. docs/record.md describes them all.
import type { Reply, Slot, Stamped } from "../../lib/ask/record/entries.js";
import type { StudyEntry } from "../../lib/study/record.js";
import type { FrozenProtocol } from "../protocols/frozen.js";
import type { Transcript } from "../protocols/transcript.js";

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

/** What a score takes from a reply's words. */
export interface ReplySummary {
  /** By the reader of the day, and by its rival. */
  vote: string | null;
  rivalVote: string | null;
  /** Other minds were shown less than it said. */
  cut?: true;
  brokeGrammar?: true;
}

/** As much of a hash as tells one reply from another. */
export const SAMPLE_DIGITS = 14;

declare module "../../lib/ask/record/entries.js" {
  interface Reply {
    /** The start of a hash of the completion's id, which shows whether a gateway gave one completion twice. */
    completion?: string;
    /** In a draft: the server that was asked, as `serverOf` names it. */
    server?: string;
    /** Its words are not published. */
    withheld?: true;
    /** Only where its words are not here. */
    gist?: ReplySummary;
    /** In a shared copy: the start of the hash that it had at first. */
    sample?: string;
  }
}

export type Entry =
  | StudyEntry
  | { type: "draft" }
  | { type: "protocol"; crowd: string; protocol: FrozenProtocol }
  | DebateEntry
  | Reused
  | Retelling
  | Shared;
