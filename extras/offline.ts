// What `runPilot` and `runDebates` do without `live`. It needs no files, so a page does the same.
import type { Debate } from "../lib/debate/state.js";
import { flag, readGiven, settingsObject } from "../lib/schemas.js";
import { debatesUpTo, type Goal } from "../lib/study/run-debates.js";
import { runOptions, type RunOptions } from "../lib/study/run-options.js";
import { lookAhead } from "./drafts-and-reuse/finder.js";
import { replayProtocols } from "./protocols/run-debates.js";
import { tryProtocols } from "./protocols/trials.js";
import { rehearsed } from "./simulated-minds/rehearse.js";
import type { Study } from "./study.js";

export interface AllRunOptions extends RunOptions {
  /** Hold the debates on simulated minds, and record nothing. */
  rehearse?: boolean;
  /** Record the calls that fail for good as missing votes. */
  giveUp?: boolean;
}

const allRunOptions = settingsObject({ ...runOptions.shape, rehearse: flag, giveUp: flag }).partial();

export function readRunOptions(options: AllRunOptions): AllRunOptions {
  return readGiven("A run's options", options, allRunOptions);
}

/** The debates that the record holds, or a rehearsal's. A declared study's protocols are run against its replies. */
export async function debatesWithoutCalls(
  study: Study,
  until: Goal["until"],
  { rehearse, limit }: AllRunOptions,
): Promise<Debate[]> {
  if (rehearse) return debatesUpTo(await rehearsed(study, { until, limit }), until);
  if (study.protocols.size > 0) {
    await tryProtocols(study);
    const ahead = lookAhead(study);
    await replayProtocols(ahead);
    study.record = ahead.study.record;
  }
  return debatesUpTo(study, until);
}
