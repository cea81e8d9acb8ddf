// The lines of record.jsonl. docs/record.md describes them.
import type { Call, Phase } from "../../debate/debate.js";
import type { Message } from "../../debate/messages.js";
import type { Crowd, FrozenProtocol, Plan } from "../../debate/plan.js";
import type { Transcript } from "../../debate/transcript.js";
import { quoted } from "../../errors.js";
import { texts } from "../../lists.js";
import type { PilotDecision } from "../../questions/pilot.js";
import type { Read } from "../../reading/reply.js";
import type { Usage } from "../providers/price.js";

/** Each format only adds to the one before, so an older record is read as it stands. */
export const FORMAT = 3;
/** The `finish` of a call that failed for good, and that the user chose to count as a missing vote. */
export const GIVEN_UP = "given_up";
/** The `finish` of a reply that its server could not parse, and so didn't pass on. */
export const UNPARSED = "unparsed";

/** Where a reply belongs. `mind` is the seat. A lone call has its provider, its request's hash and its sample in their place. */
export interface Slot {
  phase: Phase | "lone";
  crowd: string;
  question: string;
  round?: number;
  step?: string;
  mind: number;
}

export interface Reply extends Slot, Read {
  type: "reply";
  text: string;
  /** Any reply that is not known to be whole has the finish "length". */
  finish: string;
  /** The server's own finish reason, where we recorded "length" in its place. */
  serverFinish?: string;
  /** The start of a hash of the completion's id, which shows whether a gateway gave one completion twice. */
  completion?: string;
  /** In a draft: the server that was asked, as `serverOf` names it. */
  server?: string;
  /** Why it was given up on. */
  cause?: string;
  model: string | null;
  host: string;
  reasoning: boolean;
  /** The reader that gave its vote, where that is not the plan's. */
  reader?: number;
  logprobs?: unknown;
  /** For a lone call. A study's are rebuilt from its plan and its debates. */
  messages?: Message[];
  /** The server seems to have dropped earlier turns of a chat. */
  forgot?: true;
  /** Bytes in its messages. */
  sent: number;
  usage: Usage | null;
  usd: number | null;
  /** Where `usd` is unknown but the mind has a price: the most that the call can have cost. */
  atMost?: number;
  /** Probes only: a hash of the provider and the request fields that it vouches for. */
  probed?: string;
  request: string;
  /** Where it was first recorded, if it was taken from another study. */
  origin?: Origin;
  /** Its words are not published. */
  withheld?: true;
  /** In a draft's published copy: an edit has outdated it. */
  outdated?: true;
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

/** A debate that a function held. */
export interface Held extends Transcript {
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

export type Entry =
  | { type: "format"; version: number }
  | { type: "draft" }
  | { type: "protocol"; crowd: string; protocol: FrozenProtocol }
  | Held
  | Reused
  | { type: "plan"; plan: Plan }
  | { type: "pilot"; decision: PilotDecision }
  | { type: "amendment"; crowd: Crowd }
  | Reply
  | Retelling
  | Shared
  | Loss;

/** An entry as it stands in the record. */
export type Stamped<E extends Entry = Entry> = E & { time: string; hash: string };

export function slotOf({ phase, crowd, question, round, step, mind }: Call): Slot {
  return { phase, crowd: crowd.name, question: question.id, round, step, mind: mind.seat };
}

export function slotKey({ phase, crowd, question, round, step, mind }: Slot): string {
  return `${phase}/${crowd}/${round}/${mind}/${step && encodeURIComponent(step)}/${question}`;
}

export function debateKey(crowd: string, question: string): string {
  return `${crowd}/${question}`;
}

/** As much of a hash as tells one reply from another. */
export const SAMPLE_DIGITS = 14;

/** The same for a reply and for every copy of it. */
export function sampleOf(reply: Stamped<Reply>): string {
  return (reply.sample ?? reply.origin?.hash ?? reply.hash).slice(0, SAMPLE_DIGITS);
}

export function describeSlot(slot: Slot): string {
  return `the ${slot.phase} reply of ${placeOf(slot)}`;
}

export function placeOf({ crowd, question, round, step, mind }: Slot): string {
  const when = texts(round !== undefined && `round ${round}`, step !== undefined && `step ${quoted(step)}`);
  return `crowd ${crowd}, question ${question}, ${[...when, `mind ${mind}`].join(", ")}`;
}
