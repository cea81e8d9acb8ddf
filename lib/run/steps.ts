// The protocol's steps, as a notebook cell calls them. Without `live: true` they only replay the record.
import type { Debate } from "../debate/talk.js";
import { pilotTopics, replay, testTopics } from "../study/replay.js";
import type { Study } from "../study/study.js";
import { advance, type RunOptions } from "./advance.js";

export interface StepOptions extends RunOptions {
  /** Make the calls that the record lacks. */
  live?: boolean;
}

/** A kernel that renders pages never makes a call, whatever a cell was left saying. */
function mayCall(live: boolean | undefined): boolean {
  return live === true && process.env.CROWDS_HEADLESS === undefined;
}

/** The pilot's answers, one round for each question and crowd. Its decision is in `study.record.decision`. */
export async function runPilot(study: Study, { live, ...options }: StepOptions = {}): Promise<Debate[]> {
  if (mayCall(live)) await advance(study, "pilot", options);
  return replay(study, pilotTopics(study)).debates;
}

/** The test set's complete debates. A live run does the pilot first, if that is still to do. */
export async function runDebates(study: Study, { live, ...options }: StepOptions = {}): Promise<Debate[]> {
  if (mayCall(live)) await advance(study, "test", options);
  return replay(study, testTopics(study)).debates;
}
