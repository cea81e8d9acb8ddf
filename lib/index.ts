// The package's public surface, which docs/library.md lists. Every name here keeps working in later releases.
import type { Debate } from "./debate/debate.js";
import { PATH, requireKind, STUDY } from "./options.js";
import { orRecording } from "./package.js";
import { listener, screen } from "./show/display.js";
import { showOn } from "./show/show.js";
import { advance } from "./study/run/advance.js";
import { openStudy as openFolder, refresh } from "./study/folder.js";
import { debatesWithoutCalls, readRunOptions, type RunOptions } from "./study/run/offline.js";
import { debatesOf, pilotTopics, testTopics } from "./study/replay.js";
import type { Study } from "./study/study.js";

export * from "./common.js";
export { readVotes } from "./scoring/tables/open.js";
export { estimate } from "./study/run/estimate.js";
export { declareStudy } from "./study/folder.js";
export { model, type Model } from "./study/model.js";

showOn(screen);

/** Opens the study in a folder, or one of the book's recordings by its name, such as "sums". It makes no call and writes nothing. */
export function openStudy(path: string): Study {
  requireKind("openStudy takes", PATH, path);
  return openFolder(orRecording(path));
}

async function run(name: string, study: Study, until: "pilot" | "test", options: RunOptions): Promise<Debate[]> {
  requireKind(`${name} takes`, STUDY, study);
  options = readRunOptions(options);
  refresh(study);
  // A kernel that renders pages never makes a call, whatever a cell was left saying.
  if (!options.live || options.rehearse || process.env.CROWDS_HEADLESS !== undefined)
    return debatesWithoutCalls(study, until, options);
  await advance(study, { ...options, until }, listener());
  return debatesOf(study, until === "pilot" ? pilotTopics(study) : testTopics(study));
}

/** The pilot's answers, as one-round debates. They are replayed from the record, unless `live` is true. */
export function runPilot(study: Study, options: RunOptions = {}): Promise<Debate[]> {
  return run("runPilot", study, "pilot", options);
}

/** The test set's complete debates. They are replayed from the record, unless `live` is true, which runs the pilot first. */
export function runDebates(study: Study, options: RunOptions = {}): Promise<Debate[]> {
  return run("runDebates", study, "test", options);
}
