// The plan: everything that decides what is asked and how it is scored. It freezes before the first pilot or test call.
import type { Design } from "../debate/design.js";
import type { PilotRule } from "../debate/pilot.js";
import type { Question, Sizes } from "../questions/question.js";
import type { Rules } from "../scoring/rules.js";

export const REGISTERED_QUESTIONS = { seed: 20261001, count: 100 };

export interface Generated {
  generator: number;
  seed: number;
  count: number;
  /** Absent where the pilot sets them. */
  sizes?: Sizes;
}

export interface Plan extends Design, Rules {
  reader: number;
  questions: Generated | { items: Question[] };
  pilot?: PilotRule & { crowds: string[] };
}
