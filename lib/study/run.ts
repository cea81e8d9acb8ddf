// Takes a study on from wherever its record ends: the probes, the freeze, the pilot and the debates.
import { checkArgument, STUDY } from "../arguments.js";
import type { Asker } from "../ask/asker.js";
import { mayCall, requireNoNeeds } from "../ask/job.js";
import type { Debate } from "../debate/state.js";
import { CrowdsError } from "../errors.js";
import { sumOf } from "../lists.js";
import { readGiven } from "../schemas.js";
import {
  freezePlan,
  hasReached,
  makeCalls,
  needsOfCrowds,
  registeredParts,
  sealIfFinished,
  stuckError,
  tasksLeft,
  whileLocked,
} from "./live-run.js";
import { reload, studyCache } from "./open.js";
import { probeModels } from "./probe.js";
import { debatesUpTo, type Goal } from "./run-debates.js";
import { runOptions, type RunOptions } from "./run-options.js";
import { cacheOf, type Study } from "./study.js";

async function runLocked(study: Study, options: Goal & RunOptions, asker: Asker): Promise<void> {
  // Another run may have added to the record just before we got the lock.
  reload(study);
  const parts = registeredParts(study, options);
  requireNoNeeds("This study", needsOfCrowds(study, study.plan.crowds, options.budget));
  asker.progress.total = sumOf(tasksLeft(study, options), (task) => study.callsLeft(task) ?? 0);
  await probeModels(study, (call) => asker.ask(parts.jobFor(call)), asker.progress.notify);
  if (!study.record.frozen) freezePlan(study, asker);
  if (options.limit === 0) return;
  const stuck = await makeCalls(study, options, asker, parts);
  if (stuck.length > 0) throw stuckError(stuck, "Mend the cause, and run again.");
}

async function run(caller: string, study: Study, until: Goal["until"], given: RunOptions): Promise<Debate[]> {
  checkArgument(`${caller} takes`, STUDY, study);
  const options = { ...readGiven("A run's options", given, runOptions), until };
  reload(study);
  if (mayCall(options.live)) {
    if (!study.setup)
      throw new CrowdsError("A record doesn't say how to reach its minds. Use registeredStudy to make calls.");
    // Each run has a ReplyCache of its own. Two runs that shared one would share its lock, and neither would be refused.
    const cache = studyCache(cacheOf(study).folder);
    if (!study.record.frozen || !hasReached(study, options))
      await whileLocked(cache, (asker) => runLocked(Object.assign(study, { cache }), options, asker));
    sealIfFinished(study);
  }
  return debatesUpTo(study, until);
}

/** The pilot's answers, as one-round debates. They come from the record, unless `live` is true. */
export function runPilot(study: Study, options: RunOptions = {}): Promise<Debate[]> {
  return run("runPilot", study, "pilot", options);
}

/** The test set's finished debates. They come from the record, unless `live` is true, which runs the pilot first. */
export function runDebates(study: Study, options: RunOptions = {}): Promise<Debate[]> {
  return run("runDebates", study, "test", options);
}
