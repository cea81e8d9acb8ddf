// Before a plan freezes, each model is asked once: does it answer, as itself, with reasoning off?
import type { Crowd, Mind } from "../debate/design.js";
import type { Call } from "../debate/talk.js";
import { CrowdsError, messageOf } from "../errors.js";
import { at } from "../lists.js";
import { dialectOf } from "../minds/dialects.js";
import { requestHash } from "../minds/request.js";
import { generateQuestions } from "../questions/generate.js";
import type { Reply } from "../study/entries.js";
import { isOtherModel } from "../study/flags.js";
import { routeOf, type Study } from "../study/study.js";
import type { Caller } from "./caller.js";
import { WAYS_PAST_REASONING } from "./retry.js";

function problemOf(reply: Reply, mind: Mind): string | undefined {
  const model = dialectOf(mind.dialect)?.swaps?.[mind.model] ?? reply.model;
  if (isOtherModel({ model }, mind)) {
    return `${mind.model} was asked for, and ${model} answers. Name another model, or accept this one, as a declared deviation, with \`answersAs: ${model}\`.`;
  }
  if (reply.reasoning && !mind.reasoning)
    return `${mind.model} reasons, and reasoning must be off. ${WAYS_PAST_REASONING}`;
  if (reply.reasoning && reply.finish === "length" && reply.vote === null) {
    return `${mind.model} spent its whole cap on reasoning, and gave no answer. Lower its effort or raise its cap in \`body\`, or leave it out.`;
  }
  return undefined;
}

/** One call for each different request that these crowds' minds make, unless an earlier probe passed. */
export function probesDue(study: Study, crowds: Crowd[]): Call[] {
  // A real counting question, since an easy one may draw no reasoning. No numeric seed gives this one.
  const question = { ...at(generateQuestions({ seed: "probe", count: 2, words: 60, numbers: 40 }), 1), id: "probe" };
  const due = new Map<string, Call>();
  for (const crowd of crowds) {
    for (const mind of crowd.minds.filter(({ simulate }) => !simulate)) {
      const call: Call = {
        phase: "probe",
        crowd: { ...crowd, calibration: undefined },
        question,
        round: 0,
        mind,
        heard: [],
      };
      const [provider, request] = [routeOf(study, crowd, mind).provider.name, requestHash(study.plan, call)];
      const hasPassed = study.record.probes.some(
        (probe) => probe.provider === provider && probe.request === request && !problemOf(probe, mind),
      );
      if (!hasPassed && !due.has(provider + request)) due.set(provider + request, call);
    }
  }
  return [...due.values()];
}

export async function probe(calls: Call[], caller: Caller, tell: (notice: string) => void): Promise<void> {
  const results = await Promise.allSettled(calls.map((call) => caller.ask(call, 0)));
  const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason as unknown] : []));
  const problems = results.flatMap((result, index) => {
    if (result.status === "rejected") return [];
    const { mind } = at(calls, index);
    const problem = problemOf(result.value, mind);
    if (!problem && result.value.vote === null)
      tell(`Warning: ${mind.model} answered its probe with no readable vote.`);
    return problem ?? [];
  });
  if (problems.length > 0)
    throw new CrowdsError(
      [...errors.slice(0, 1).map(messageOf), ...problems, "The probe failed, so nothing was frozen."].join("\n"),
    );
  if (errors.length > 0) throw errors[0];
}
