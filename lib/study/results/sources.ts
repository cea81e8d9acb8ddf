// Who answered, and where, in words that may be published: with no path, and no address of a private server.
import { dialectOf } from "../../ask/providers/dialects.js";
import { requestHash } from "../../ask/providers/request.js";
import { harmless, withoutKeys } from "../../ask/providers/secrets.js";
import type { Reply } from "../../ask/record/entries.js";
import type { Crowd, FrozenProtocol, Mind, Plan } from "../../debate/plan.js";
import { isSame, sha256 } from "../../hash.js";
import { distinct, ensure, mapValues } from "../../lists.js";
import type { Quantity } from "../../scoring/measures.js";
import type { Predictions } from "../../scoring/predictions.js";
import { allTopics, repliesBehind } from "../replay.js";
import { mindOf, Study } from "../study.js";

/** Local servers name a model by its file. */
export function withoutPath(model: string): string {
  return /^(?:[~.]{0,2}|[a-z]:)[/\\]/i.test(model) ? model.replace(/^.*[/\\]/, "") : model;
}

/** A hosted service's name for a host is public. Any other address becomes a label, which tells one server from another. */
export function publicHost({ host }: Reply, mind: Mind | undefined): string {
  const isPublic =
    /^(?:loopback|simulated|(?:loopback \()?server [\da-f]{2}\)?|)$/.test(host) || dialectOf(mind?.dialect)?.apiKeyEnv;
  if (isPublic) return host;
  const label = `server ${sha256(host).slice(0, 2)}`;
  return host.startsWith("loopback") ? `loopback (${label})` : label;
}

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
  if (!isWanted && isSame(plan.crowds, study.plan.crowds)) return new Map();
  const copy = new Study({ ...study, plan, record: { ...study.record } });
  const behind = repliesBehind(copy, allTopics(copy));
  return new Map(behind.map(({ reply, call }) => [reply, requestHash(call)]));
}

export interface Responder {
  mind: Mind;
  model: string;
  host: string;
}

/** Each different model and host that answered for a mind that is not simulated. */
export function sourcesOf(studies: Study[]): Responder[] {
  const sources = new Map<string, Responder>();
  for (const study of studies)
    for (const reply of study.record.replies.values()) {
      const mind = mindOf(study, reply);
      const { model, host } = reply;
      if (!mind || mind.simulate || !host) continue;
      ensure(sources, [mind.model, model, host].join("\n"), () => ({
        mind,
        model: withoutPath(model ?? mind.model),
        host: publicHost(reply, mind),
      }));
    }
  return [...sources.values()];
}

export function placesOf(sources: Responder[]): string[] {
  return distinct(
    sources.map(({ host }) => host.replace(/^loopback/, "a server on the author's own machine (loopback)")),
  ).sort();
}
