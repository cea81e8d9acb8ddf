// Stuck calls. Giving up on one makes it a missing vote for good, so it must be the call that fails, and not its model.
import type { Asker } from "../../lib/ask/asker.js";
import type { Job } from "../../lib/ask/job.js";
import { isRefusal } from "../../lib/ask/providers/outcome.js";
import { GIVEN_UP, type Slot } from "../../lib/ask/record/entries.js";
import { OWN_FAULTS, StuckCall } from "../../lib/ask/retry.js";
import type { Call } from "../../lib/debate/calls.js";
import type { Mind } from "../../lib/debate/design.js";
import { at, groupBy } from "../../lib/lists.js";
import { probeOf } from "../../lib/study/probe.js";
import { requireStudyCrowd, routeOf } from "../../lib/study/study.js";
import { mindOf, type Study } from "../study.js";

function mayGiveUp({ failure }: StuckCall): boolean {
  return OWN_FAULTS.includes(failure.cause);
}

/** What to tell the user about calls that are still stuck. */
export function adviceOnStuck(stuck: StuckCall[], giveUp = false): string {
  if (!stuck.some(mayGiveUp)) return "A fault that may pass is never given up on.";
  return giveUp
    ? "These are not given up on, since their model answers no other call either."
    : "If the cause can't be mended, `crowds run --give-up` (in a cell, `giveUp: true`) records such calls as missing votes, for good.";
}

function modelIn(study: Study, slot: Slot): string | undefined {
  const mind = mindOf(study, slot);
  return mind && JSON.stringify([routeOf(study, requireStudyCrowd(study, slot.crowd), mind).provider.name, mind.model]);
}

function ifStuck(error: unknown): StuckCall {
  if (error instanceof StuckCall) return error;
  throw error;
}

/** Asks each stuck call of a model that still answers for the last time. Says whether there was any. */
export async function giveUpOn(
  stuck: StuckCall[],
  study: Study,
  asker: Asker,
  jobOf: (call: Call) => Job,
): Promise<boolean> {
  let hasAsked = false;
  for (const [model, own] of groupBy(stuck.filter(mayGiveUp), ({ job }) => modelIn(study, job.slot))) {
    // It has answered other calls of this study, and answers a probe now. An error's wording can't show that.
    if (
      ![...study.record.replies.values()].some((reply) => reply.finish !== GIVEN_UP && modelIn(study, reply) === model)
    )
      continue;
    const { slot } = at(own, 0).job;
    const mind = mindOf(study, slot) as Mind;
    const probe = await asker.ask(jobOf(probeOf(study, requireStudyCrowd(study, slot.crowd), mind))).catch(ifStuck);
    if (probe instanceof StuckCall || isRefusal(probe.finish)) continue;
    for (const again of await Promise.all(own.map(({ job }) => asker.ask(job).catch(ifStuck))))
      if (again instanceof StuckCall && mayGiveUp(again)) asker.giveUp(again);
    hasAsked = true;
  }
  return hasAsked;
}
