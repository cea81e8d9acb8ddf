// A plan as it may be published: with no path in a model's name, and no secret in a request or a protocol.
import { withoutPath } from "../../lib/ask/providers/names.js";
import { harmless } from "../../lib/ask/providers/secrets.js";
import type { Reply } from "../../lib/ask/record/entries.js";
import type { Crowd, Mind } from "../../lib/debate/design.js";
import { requestHash } from "../../lib/debate/messages.js";
import { isSame } from "../../lib/hash.js";
import { mapValues } from "../../lib/lists.js";
import type { Plan } from "../../lib/study/plan.js";
import type { Predictions, Quantity } from "../../lib/study/predictions.js";
import { parsedReply, replyTo } from "../../lib/study/replay.js";
import { allTasks } from "../../lib/study/tasks.js";
import type { FrozenProtocol } from "../protocols/frozen.js";
import { Study } from "../study.js";
import { withoutKeys } from "./keys-in-code.js";

export function publicPredictions(predictions: Predictions | undefined): Predictions | undefined {
  const named = (side: Quantity): Quantity => ({ ...side, model: side.model && withoutPath(side.model) });
  return (
    predictions &&
    mapValues(predictions, (own) => ({ ...own, of: named(own.of), minus: own.minus && named(own.minus) }))
  );
}

/** A mind, as a plan or a study file has it. Its instruction is a prompt, and stays as it is. */
export function publicMind<T extends Pick<Mind, "model" | "answersAs" | "body">>(mind: T): T {
  const { model, answersAs, body } = mind;
  return {
    ...mind,
    model: withoutPath(model),
    answersAs: answersAs && withoutPath(answersAs),
    body: body && harmless(body),
  };
}

export function publicCrowd(crowd: Crowd): Crowd {
  const withRequest = (mind: Mind): Mind => {
    const shown = publicMind(mind);
    const fields = Object.entries(shown.body ?? {}).filter(([, value]) => value !== null);
    return { ...shown, request: { ...mind.request, model: shown.model, ...Object.fromEntries(fields) } };
  };
  const { minds, judge, protocol } = crowd;
  return {
    ...crowd,
    minds: minds.map(withRequest),
    judge: judge && withRequest(judge),
    protocol: protocol && publicProtocol(protocol),
  };
}

/** Earlier releases recorded a protocol's text with any key that was typed in it. */
export function publicProtocol(protocol: FrozenProtocol): FrozenProtocol {
  return { ...protocol, text: withoutKeys(protocol.text) };
}

export function publicPlan(plan: Plan): Plan {
  return { ...plan, crowds: plan.crowds.map(publicCrowd), predictions: publicPredictions(plan.predictions) };
}

/** Each reply's request hash under the public plan. Unless `isWanted`, it is empty where that plan is the study's own. */
export function publicRequests(study: Study, isWanted = false): Map<Reply, string> {
  const plan = publicPlan(study.plan);
  const requests = new Map<Reply, string>();
  if (!isWanted && isSame(plan.crowds, study.plan.crowds)) return requests;
  const published = new Study({ ...study, plan });
  for (const task of allTasks(published))
    published.rebuild(task, (call) => {
      const reply = replyTo(study, call);
      if (reply) requests.set(reply, requestHash(call));
      return parsedReply(study, call, reply);
    });
  return requests;
}
