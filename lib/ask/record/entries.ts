// The lines of record.jsonl. docs/record.md describes them.
import type { Call, Phase } from "../../debate/debate.js";
import type { Crowd, Plan } from "../../debate/plan.js";
import type { PilotDecision } from "../../questions/pilot.js";
import type { Answer } from "../../reading/reply.js";
import type { Usage } from "../providers/route.js";

/** The latest format. A record declares the lowest that can hold it, so that earlier releases read all that they can. */
export const FORMAT = 2;
/** The `finish` of a call that failed for good, and that the user chose to count as a missing vote. */
export const GIVEN_UP = "given_up";
/** What stands in place of a reply's words, once they are withheld. */
export const WITHHELD = "(Withheld: this reply quotes a private calibration.)";

/** What finds a reply. `mind` is the seat. */
export interface Slot {
  phase: Phase;
  crowd: string;
  question: string;
  round: number;
  mind: number;
}

export interface Reply extends Slot, Answer {
  type: "reply";
  text: string;
  /** Other minds were shown less than it said. */
  long?: true;
  finish: string;
  /** Why it was given up on. */
  cause?: string;
  model: string | null;
  host: string;
  reasoning: boolean;
  /** The text repeats a run of the calibration's words. */
  quotes?: true;
  /** The server counted too few tokens for the chat so far, so it seems to have dropped earlier turns. */
  forgot?: true;
  /** Bytes in its messages. */
  sent: number;
  usage: Usage | null;
  usd: number | null;
  /** Where `usd` is unknown but the mind has a price: the most that the call can have cost. */
  atMost?: number;
  /** Probes only: the provider's name in the study file. */
  provider?: string;
  request: string;
  /** Where it was first recorded, if it was taken from another study. */
  origin?: Origin;
  /** Its words are not published. */
  withheld?: true;
  /** Only where its words are not here. */
  gist?: Gist;
  /** In a shared copy: the start of the hash that it had at first. */
  sample?: string;
}

/** What a score takes from a reply's words. */
export interface Gist {
  /** By the reader of the day, and by its rival. */
  vote: string | null;
  rivalVote: string | null;
  /** Other minds were shown less than it said. */
  cut?: true;
  brokeGrammar?: true;
}

/** Opens a copy that `crowds share` had to change, and gives the fingerprints of the study that it was made from. */
export interface Shared {
  type: "shared";
  plan: string;
  record: string;
}

export interface Origin {
  /** The fingerprint of that study's plan. */
  plan: string;
  /** The reply's `hash` and `time` there. */
  hash: string;
  time: string;
  /** The reader that gave its vote. */
  reader: number;
}

/** What peers are shown of a round-0 reply, in a crowd that takes it over under another `peersSee`. */
export interface Retelling extends Slot {
  type: "retelling";
  reason: string;
}

/** Money that may have been spent without a reply to show for it. */
export interface Loss {
  type: "loss";
  cause: string;
  calls: number;
  /** The charge, where the provider reported it. */
  usd?: number;
  atMost?: number;
}

export type Entry =
  | { type: "format"; version: number }
  | { type: "plan"; plan: Plan }
  | { type: "pilot"; decision: PilotDecision }
  | { type: "amendment"; crowd: Crowd }
  | Reply
  | Retelling
  | Shared
  | Loss;

/** An entry as it stands in the record. */
export type Stamped<E extends Entry = Entry> = E & { time: string; hash: string };

export function slotOf({ phase, crowd, question, round, mind }: Call): Slot {
  return { phase, crowd: crowd.name, question: question.id, round, mind: mind.seat };
}

export function slotKey({ phase, crowd, question, round, mind }: Slot): string {
  return `${phase}/${crowd}/${round}/${mind}/${question}`;
}

/** As much of a hash as tells one reply from another. */
export const SAMPLE_DIGITS = 14;

/** The same for a reply and for every copy of it. */
export function sampleOf(reply: Stamped<Reply>): string {
  return (reply.sample ?? reply.origin?.hash ?? reply.hash).slice(0, SAMPLE_DIGITS);
}

export function describeSlot({ phase, crowd, question, round, mind }: Slot): string {
  return `the ${phase} reply of crowd ${crowd}, question ${question}, round ${round}, mind ${mind}`;
}
