// The plan is everything that decides what is asked and how it is scored. It freezes before the first pilot or test call.
// A setting that is at its default is left out, so that adding a setting never changes an older plan's fingerprint.
import type { Design } from "../debate/design.js";
import type { PilotRule } from "../questions/pilot.js";
import type { Question, Sizes } from "../questions/question.js";
import type { Predictions } from "./predictions.js";

export interface Generated {
  generator: number;
  seed: number;
  count: number;
  /** N and M. Absent where the pilot sets them. */
  sizes?: Sizes;
}

/** The questions that were read from a user's file, and how they were chosen from it. */
export interface Given {
  items: Question[];
  /** `file` is the file's SHA-256, which tells two samples of one file from samples of two. */
  sample?: { count?: number; seed?: number; shuffleOptions?: true; file?: string };
  /** The user's names for the file's fields. */
  fields?: Partial<Record<string, string[]>>;
  numbersOnly?: true;
  /** How many rows `numbersOnly` left out. */
  leftOut?: number;
}

/** A registered prediction's two thresholds: one for holding, and one for failing. */
export interface Band {
  holds: number;
  fails: number;
}

export interface Bootstrap {
  seed: number;
  resamples: number;
}

export interface Rules {
  thresholds: Record<"h1" | "h2" | "h3", Band>;
  bootstrap: Bootstrap;
  /** H4 is the first crowd's caving minus the second's. */
  h4: [string, string];
  /** The share of a crowd's replies in one round that may be unread. Absent for the default. */
  maxUnread?: number;
}

/**
 * A way to make an interval. The percentile bootstrap is the registered one, and lib/scoring/sound.ts has the other.
 */
export type Method = "percentile" | "sound";

export interface Plan extends Design, Rules {
  reader: number;
  questions: Generated | Given;
  pilot?: PilotRule;
  predictions?: Predictions;
  /** How the intervals of a researcher's own predictions are made. */
  interval: Method;
}
