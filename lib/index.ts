// The package's public surface, which docs/library.md lists. Every name here keeps working in later releases.
import type { Debate } from "./debate/debate.js";
import { PATH, requireKind, SETTINGS, STUDY } from "./options.js";
import { orRecording } from "./package.js";
import { listener, screen } from "./show/display.js";
import { showOn } from "./show/show.js";
import { advance, refresh, type RunOptions } from "./study/advance.js";
import { openStudy as openFolder } from "./study/folder.js";
import { pilotTopics, replay, testTopics } from "./study/replay.js";
import type { Study } from "./study/study.js";

export * from "./common.js";
export { readVotes } from "./scoring/tables/open.js";
export { estimate } from "./study/estimate.js";

showOn(screen);

/** Opens the study in a folder, or one of the book's recordings by its name, such as "sums". It makes no call and writes nothing. */
export function openStudy(path: string): Study {
  requireKind("openStudy takes", PATH, path);
  return openFolder(orRecording(path));
}

interface StepOptions extends RunOptions {
  /** Make the calls that the record lacks. Without this, nothing is called and nothing is spent. */
  live?: boolean;
}

async function step(study: Study, until: "pilot" | "test", { live, ...options }: StepOptions): Promise<void> {
  refresh(study);
  // A kernel that renders pages never makes a call, whatever a cell was left saying.
  if (live === true && process.env.CROWDS_HEADLESS === undefined)
    await advance(study, { ...options, until }, listener());
}

/** The pilot's answers, as one-round debates. They are replayed from the record, unless `live` is true. */
export async function runPilot(study: Study, options: StepOptions = {}): Promise<Debate[]> {
  requireKind("runPilot takes", STUDY, study);
  requireKind("After its study, runPilot takes", SETTINGS, options);
  await step(study, "pilot", options);
  return replay(study, pilotTopics(study)).debates;
}

/** The test set's complete debates. They are replayed from the record, unless `live` is true, which runs the pilot first. */
export async function runDebates(study: Study, options: StepOptions = {}): Promise<Debate[]> {
  requireKind("runDebates takes", STUDY, study);
  requireKind("After its study, runDebates takes", SETTINGS, options);
  await step(study, "test", options);
  return replay(study, testTopics(study)).debates;
}
