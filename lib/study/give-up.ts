// Giving up on a call makes it a missing vote for good, so it must be the call that fails, and not its model.
import type { Caller, Stuck } from "../ask/caller.js";
import { CAUSES } from "../ask/providers/causes.js";
import { isRefusal } from "../ask/providers/outcome.js";
import { GIVEN_UP, slotKey, slotOf } from "../ask/record/entries.js";
import type { Call } from "../debate/debate.js";
import { at, groupBy } from "../lists.js";
import { probeOf } from "./probe.js";
import { crowdOf, routeOf, type Study } from "./study.js";

function modelOf(study: Study, { crowd, mind }: Pick<Call, "crowd" | "mind">): string {
  return JSON.stringify([routeOf(study, crowd, mind).provider.name, mind.model]);
}

function hasAnsweredBefore(study: Study, call: Call): boolean {
  return [...study.record.replies.values()].some((reply) => {
    const crowd = crowdOf(study, reply.crowd);
    const mind = crowd?.minds[reply.mind - 1];
    return crowd && mind && reply.finish !== GIVEN_UP && modelOf(study, { crowd, mind }) === modelOf(study, call);
  });
}

/** The model has answered other calls of this study, and answers a probe now. An error's wording can't show that. */
async function stillAnswers(study: Study, caller: Caller, call: Call): Promise<boolean> {
  if (!hasAnsweredBefore(study, call)) return false;
  const probe = probeOf(study, call.crowd, call.mind);
  const reply = await caller.ask(probe, 0);
  caller.stuck.delete(slotKey(slotOf(probe)));
  return reply !== undefined && !isRefusal(reply.finish);
}

export function mayGiveUp({ failure }: Stuck): boolean {
  return CAUSES[failure.cause] === "stuck";
}

/** Asks each stuck call of a model that still answers for the last time. Says whether there was any. */
export async function giveUpOnStuck(study: Study, caller: Caller): Promise<boolean> {
  const calls = [...caller.stuck.values()].filter(mayGiveUp).map(({ call }) => call);
  let hasAsked = false;
  for (const own of groupBy(calls, (call) => modelOf(study, call)).values()) {
    if (!(await stillAnswers(study, caller, at(own, 0)))) continue;
    await Promise.all(own.map((call) => caller.askForLastTime(call)));
    hasAsked = true;
  }
  return hasAsked;
}
