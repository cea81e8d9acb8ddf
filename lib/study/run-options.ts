// The options of `runPilot` and `runDebates`.
import { MOST_QUESTIONS } from "../questions/question.js";
import { flag, integer, settingsObject, usd } from "../schemas.js";

export interface RunOptions {
  /** Make the calls that the record lacks. Without this, nothing is called and nothing is spent. */
  live?: boolean;
  /** Calls in flight at once, for each provider. */
  concurrency?: number;
  /** Dollars for the whole study, in place of the study's own. */
  budget?: number;
  /** Stop after this many test questions. 0 only probes and freezes the plan. */
  limit?: number;
}

export const runOptions = settingsObject({
  live: flag,
  concurrency: integer(1, 1000),
  budget: usd,
  limit: integer(0, MOST_QUESTIONS),
}).partial();
