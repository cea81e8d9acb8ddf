// A protocol is a function that holds one debate. This is all that it is given, and all that it may ask.
import type { Message } from "../ask/providers/request.js";
import type { Question } from "../questions/question.js";
import type { Random } from "../random.js";

/** A mind at the table. Seats count from 1, and a judge sits after the members. */
export interface Seat {
  seat: number;
}

/** What a reply comes to. */
export interface Answer {
  /** An option's letter, or a number. Null is a missing vote. */
  vote: string | null;
  /** As other minds see it: one line of 25 words at most, or the whole reply where peers see that. */
  reason: string;
}

/** An answer in a debate, and the seat of the mind that gave it, from 1 up. */
export interface Heard extends Answer {
  seat: number;
  /** The step that it answered, where it is no member's vote. */
  step?: string;
}

/** What a mind said: its whole reply, and the vote and the reason that were read from it. */
export interface Said extends Heard {
  text: string;
  round?: number;
  /** As the server gave them, where the mind's `body` asks for them. */
  logprobs?: unknown;
}

/** One call, as a protocol asks for it. It needs a `round`, a `step`, or both. */
export interface Asking {
  /** The reply is that mind's vote in that round. Rounds count from 0. */
  round?: number;
  /** Names a call that is no member's vote. Whoever hears it is shown the whole reply. */
  step?: string;
  /** Earlier replies, in the order heard. The crowd's prompts word them. */
  hears?: readonly Heard[];
  /** Words for this mind alone, before the prompt. */
  tell?: string;
  /** In place of the crowd's prompts. */
  prompt?: string | readonly Message[];
}

export type Notes = Record<string, string | number | boolean | null>;

/** What a protocol is given. */
export interface Table {
  /** Without its key. `fields` has the question file's other fields. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- only the user knows what their file holds
  question: Pick<Question, "id" | "kind" | "text" | "options"> & { fields: Record<string, any> };
  minds: Seat[];
  judge: Seat;
  ask: (mind: Seat, turn: Asking) => Promise<Said>;
  /** Keeps values, such as a confidence. They become columns of the answers. */
  note: (said: Said, values: Notes) => void;
  /** A seeded stream, which differs by question and by its parts. */
  random: (...parts: (string | number)[]) => Random;
  /** The key. Calling it marks the crowd as one that uses the key. */
  truth: () => string;
}

export type Decision = Said | { vote: string | null };

/** Holds one debate. What it returns, if anything, is the crowd's decision. */
export type Protocol = (table: Table) => Promise<Decision | undefined | void>;
