// Stuck calls. Giving up on one makes it a missing vote for good, so it must be the call that fails, and not its model.
import type { Asker } from "../../ask/ask.js";
import type { Job } from "../../ask/job.js";
import { isRefusal } from "../../ask/providers/outcome.js";
import { describeSlot, GIVEN_UP, type Slot } from "../../ask/record/entries.js";
import { OWN_FAULTS, Stuck } from "../../ask/retry.js";
import type { Call } from "../../debate/debate.js";
import { CrowdsError } from "../../errors.js";
import { at, groupBy } from "../../lists.js";
import { counted, firstFew } from "../../phrases.js";
import { probeOf } from "./probe.js";
import { mindOf, requireStudyCrowd, routeOf, type Study } from "../study.js";

function mayGiveUp({ failure }: Stuck): boolean {
  return OWN_FAULTS.includes(failure.cause);
}

export function stuckError(stuck: Stuck[], giveUp = false): CrowdsError {
  const lines = [...groupBy(stuck, ({ job, failure }) => `${job.mind.model} ${failure.cause}`).values()].map((own) => {
    const slots = own.map(({ job: { slot } }) => describeSlot(slot));
    return `${at(own, 0).message}\n${firstFew(slots)}`;
  });
  const ifLasting = giveUp
    ? "These are not given up on, since their model answers no other call either."
    : "If the cause can't be mended, `crowds run --give-up` (in a cell, `giveUp: true`) records such calls as missing votes, for good.";
  const way = stuck.some(mayGiveUp) ? ifLasting : "A fault that may pass is never given up on.";
  const lead = `${counted(stuck.length, "call is", "calls are")} stuck. Every other debate is done and kept.`;
  return new CrowdsError([lead, ...lines, way].join("\n"));
}

function modelIn(study: Study, slot: Slot): string | undefined {
  const mind = mindOf(study, slot);
  return mind && JSON.stringify([routeOf(study, requireStudyCrowd(study, slot.crowd), mind).provider.name, mind.model]);
}

function ifStuck(error: unknown): Stuck {
  if (error instanceof Stuck) return error;
  throw error;
}

/** Asks each stuck call of a model that still answers for the last time. Says whether there was any. */
export async function giveUpOn(
  stuck: Stuck[],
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
    const { slot, mind } = at(own, 0).job;
    const probe = await asker.ask(jobOf(probeOf(study, requireStudyCrowd(study, slot.crowd), mind))).catch(ifStuck);
    if (probe instanceof Stuck || isRefusal(probe.finish)) continue;
    for (const again of await Promise.all(own.map(({ job }) => asker.ask(job).catch(ifStuck))))
      if (again instanceof Stuck && mayGiveUp(again)) asker.giveUp(again);
    hasAsked = true;
  }
  return hasAsked;
}
