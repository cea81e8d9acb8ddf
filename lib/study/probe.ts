// Before a plan freezes, each model is asked once: does it answer, as itself, with reasoning off?
import type { Caller } from "../ask/caller.js";
import { dialectOf } from "../ask/providers/dialects.js";
import { TRUE_NAMES } from "../ask/providers/names.js";
import { isRefusal } from "../ask/providers/outcome.js";
import { requestHash } from "../ask/providers/request.js";
import type { Reply } from "../ask/record/entries.js";
import { FLAGS, flagsOf, isOtherModel } from "../ask/record/flags.js";
import { describeFailure, WAYS_PAST_REASONING } from "../ask/retry.js";
import { callFor, type Call } from "../debate/debate.js";
import type { Crowd, Mind, Plan } from "../debate/plan.js";
import { CrowdsError, messageOf } from "../errors.js";
import { at, texts } from "../lists.js";
import type { Question } from "../questions/question.js";
import { REGISTERED } from "../registered.js";
import { drawQuestions, routeOf, type Study } from "./study.js";

function problemOf(reply: Reply, mind: Mind): string | undefined {
  if (isRefusal(reply.finish)) return `${mind.model} refused its probe, so nothing is known of how it answers.`;
  const model = dialectOf(mind.dialect)?.swaps?.[mind.model] ?? reply.model;
  if (isOtherModel({ model }, mind)) {
    const known = TRUE_NAMES.has(model ?? "") ? `, which is ${TRUE_NAMES.get(model ?? "")},` : "";
    return `${mind.model} was asked for, and ${model}${known} answers. Name another model, or accept this one, as a declared deviation, with \`answersAs: ${model}\`.`;
  }
  if (reply.reasoning && !mind.reasoning)
    return `${mind.model} reasons, and reasoning must be off. ${WAYS_PAST_REASONING}`;
  if (reply.reasoning && reply.finish === "length" && reply.vote === null)
    return `${mind.model} spent its whole cap on reasoning, and gave no answer. Lower its effort or raise \`maxTokens\`, or leave it out.`;
  return undefined;
}

/** A real counting question, since an easy one may draw no reasoning. No numeric seed gives this one. */
export function probeQuestion(plan: Plan): Question {
  return { ...at(drawQuestions(plan, "probe", 2, REGISTERED.pilot), 1), id: "probe" };
}

export function probeOf({ plan }: Study, crowd: Crowd, mind: Mind): Call {
  const asker = { ...crowd, calibration: undefined, startFrom: undefined };
  return callFor(plan, { phase: "probe", crowd: asker, question: probeQuestion(plan) }, 0, mind);
}

/** One call for each different request that these crowds' minds make, unless an earlier probe passed. */
export function probesDue(study: Study, crowds: Crowd[]): Call[] {
  const due = new Map<string, Call>();
  for (const crowd of crowds) {
    for (const mind of crowd.minds.filter(({ simulate }) => !simulate)) {
      const call = probeOf(study, crowd, mind);
      const provider = routeOf(study, crowd, mind).provider.name;
      const request = requestHash(call);
      const hasPassed = study.record.probes.some(
        (probe) => probe.provider === provider && probe.request === request && !problemOf(probe, mind),
      );
      if (!hasPassed && !due.has(provider + request)) due.set(provider + request, call);
    }
  }
  return [...due.values()];
}

export async function probe(
  study: Study,
  calls: Call[],
  caller: Caller,
  notify: (notice: string) => void,
): Promise<void> {
  const results = await Promise.allSettled(calls.map((call) => caller.ask(call, 0)));
  const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason as unknown] : []));
  const problems = results.flatMap((result, index) => {
    if (result.status === "rejected" || !result.value) return [];
    const { mind } = at(calls, index);
    const reply = result.value;
    const problem = problemOf(reply, mind);
    const doubts = texts(
      reply.vote === null &&
        (reply.finish === "length" ? "ran to the token cap, on a counting question" : "has no readable vote"),
      flagsOf(reply, mind).includes("ignoredGrammar") && FLAGS.ignoredGrammar,
    );
    if (!problem) for (const doubt of doubts) notify(`Warning: the probe's reply from ${mind.model} ${doubt}.`);
    return problem ?? [];
  });
  for (const { call, failure } of caller.stuck.values())
    problems.push(describeFailure(routeOf(study, call.crowd, call.mind).provider, call.mind.model, failure));
  if (problems.length > 0)
    throw new CrowdsError(
      [...errors.slice(0, 1).map(messageOf), ...problems, "The probe failed, so nothing was frozen."].join("\n"),
    );
  if (errors.length > 0) throw errors[0];
}
