// Before a plan freezes, each model gets one trial call, called a probe. It must answer under its own name, with reasoning off.
import { WAYS_PAST_REASONING } from "../ask/providers/advice.js";
import { dialectOf } from "../ask/providers/dialects.js";
import { isOtherModel, TRUE_NAMES } from "../ask/providers/names.js";
import { isRefusal } from "../ask/providers/outcome.js";
import type { Reply } from "../ask/record/entries.js";
import type { Call, DebateTask } from "../debate/calls.js";
import { seatsOf, talkOf, type Crowd, type Mind } from "../debate/design.js";
import { publicRequest } from "../debate/messages.js";
import { CrowdsError, messageOf } from "../errors.js";
import { fingerprint } from "../hash.js";
import { at, distinct, ensure } from "../lists.js";
import type { Question } from "../questions/question.js";
import { REGISTERED } from "../registered.js";
import type { Plan } from "./plan.js";
import { drawQuestions, routeOf, unfrozenCrowds, type Study } from "./study.js";

/**
 * A probe asks a real counting question, since a model might not reason about an easy one. No numeric seed gives this
 * question.
 */
export function probeQuestion(plan: Plan): Question {
  return { ...at(drawQuestions(plan, "probe", 2, REGISTERED.pilot), 1), id: "probe" };
}

export function probeOf({ plan }: Study, crowd: Crowd, mind: Mind): Call {
  const task: DebateTask = {
    phase: "probe",
    crowd: { ...crowd, calibration: undefined },
    question: probeQuestion(plan),
  };
  return { ...task, round: 0, mind, talk: talkOf(plan, crowd), heard: [] };
}

/**
 * Identifies what a probe tests, so that minds with the same provider and request share one. In a draft, the wording is
 * left out.
 */
export function probeKey(study: Study, { crowd, mind }: Pick<Call, "crowd" | "mind">): string {
  const request = study.plan.draft ? mind.request : publicRequest(probeOf(study, crowd, mind));
  return fingerprint([routeOf(study, crowd, mind).provider.name, request]);
}

export function probeProblem(reply: Reply, mind: Mind): string | undefined {
  if (isRefusal(reply.finish)) return `${mind.model} refused its probe, so nothing is known of how it answers.`;
  const model = dialectOf(mind.dialect)?.swaps?.[mind.model] ?? reply.model;
  if (isOtherModel(model, mind)) {
    const known = TRUE_NAMES.has(model ?? "") ? `, which is ${TRUE_NAMES.get(model ?? "")},` : "";
    return `${mind.model} was asked for, and ${model}${known} answers. Name another model, or accept this one, as a declared deviation, with \`answersAs: ${model}\`.`;
  }
  if (reply.reasoning && !mind.reasoning)
    return `${mind.model} reasons, and reasoning must be off. ${WAYS_PAST_REASONING}`;
  if (reply.reasoning && reply.finish === "length" && reply.vote === null)
    return `${mind.model} spent its whole cap on reasoning, and gave no answer. Lower its effort or raise \`maxTokens\`, or leave it out.`;
  return undefined;
}

/** A probe for each different model that is not in a frozen crowd yet, by its `probeKey`. */
export function probesByKey(study: Study): Map<string, Call> {
  const calls = unfrozenCrowds(study).flatMap((crowd) =>
    seatsOf(crowd).flatMap((mind) => (mind.simulate ? [] : probeOf(study, crowd, mind))),
  );
  const probes = new Map<string, Call>();
  for (const call of calls) ensure(probes, probeKey(study, call), () => call);
  return probes;
}

/** Throws if a probe's reply rules its model out, and warns of anything that is only doubtful. */
export function checkProbe(reply: Reply, mind: Mind, notify: (notice: string) => void): void {
  const problem = probeProblem(reply, mind);
  if (problem) throw new CrowdsError(problem);
  if (reply.vote !== null) return;
  const doubt = reply.finish === "length" ? "ran to the token cap, on a counting question" : "has no readable vote";
  notify(`Warning: the probe's reply from ${mind.model} ${doubt}.`);
}

/** Waits for every probe, so that one error can name all the models that failed. */
export async function requireAllProbes(probes: Promise<void>[]): Promise<void> {
  const results = await Promise.allSettled(probes);
  const errors = distinct(results.flatMap((result) => (result.status === "rejected" ? [result.reason as Error] : [])));
  const [first] = errors;
  if (!first) return;
  // We throw the first error itself, because its class tells the caller whether this was an interrupt.
  first.message = [...errors.map(messageOf), "The probe failed, so nothing was frozen."].join("\n");
  throw first;
}

/** Probes each model that has not passed a probe in an earlier run. */
export function probeModels(
  study: Study,
  ask: (call: Call) => Promise<Reply>,
  notify: (notice: string) => void,
): Promise<void> {
  const due = [...probesByKey(study)].filter(([key, { mind }]) => {
    const last = study.record.probes.findLast(({ probed }) => probed === key);
    return !last || probeProblem(last, mind) !== undefined;
  });
  return requireAllProbes(due.map(async ([, call]) => checkProbe(await ask(call), call.mind, notify)));
}
