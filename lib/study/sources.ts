// Who answered, and where, in words that may be published: with no path, and no address of a private server.
import { dialectOf } from "../ask/providers/dialects.js";
import { withoutKeys } from "../ask/providers/secrets.js";
import type { Reply, Stamped } from "../ask/record/entries.js";
import { recordOf } from "../ask/record/record.js";
import type { Crowd, Mind, Plan } from "../debate/plan.js";
import { sha256 } from "../hash.js";
import { distinct, ensure } from "../lists.js";
import type { Quantity } from "../scoring/measures.js";
import type { Prediction, Predictions } from "../scoring/predictions.js";
import { crowdOf, Study } from "./study.js";

/** Local servers name a model by its file. */
export function withoutPath(model: string): string {
  return /^(?:[~.]{0,2}|[a-z]:)[/\\]/i.test(model) ? model.replace(/^.*[/\\]/, "") : model;
}

/** Request fields, or a whole plan's minds, with no key, address or path among their values. */
export function publicFields<T>(fields: T): T {
  const blank = (_: string, value: unknown): unknown => {
    if (typeof value !== "string") return value;
    if (/^\w+:\/\//.test(value)) return "[address]";
    // A switch such as /no_think is no path.
    return /^[^/\\]*[/\\].*[/\\.]\S*$/.test(value) ? withoutPath(value) : value;
  };
  return JSON.parse(JSON.stringify(withoutKeys(fields), blank)) as T;
}

/** A hosted service's name for a host is public. Any other address becomes a label, which tells one server from another. */
export function publicHost({ host }: Reply, mind: Mind | undefined): string {
  const isPublic = /^(?:loopback|simulated|server [\da-f]{2}|)$/.test(host) || dialectOf(mind?.dialect)?.apiKeyEnv;
  return isPublic ? host : `server ${sha256(host).slice(0, 2)}`;
}

export function mindOf(study: Study, { crowd, mind }: Reply): Mind | undefined {
  return crowdOf(study, crowd)?.minds[mind - 1];
}

export function publicPredictions(predictions: Predictions | undefined): Predictions | undefined {
  const named = (quantity: Quantity): Quantity => ({
    ...quantity,
    model: publicFields([quantity.model])[0] ?? undefined,
  });
  const entries = Object.entries(predictions ?? {}).map(([name, own]): [string, Prediction] => [
    name,
    { ...own, of: named(own.of), minus: own.minus && named(own.minus) },
  ]);
  return predictions && Object.fromEntries(entries);
}

function publicCrowd(crowd: Crowd): Crowd {
  return { ...crowd, minds: publicFields(crowd.minds) };
}

function publicPlan(plan: Plan): Plan {
  return { ...plan, crowds: plan.crowds.map(publicCrowd), predictions: publicPredictions(plan.predictions) };
}

/** A server's error may repeat an address, or the prompt. Only its status is kept. */
function publicEntry(study: Study, entry: Stamped): Stamped {
  if (entry.type === "plan") return { ...entry, plan: publicPlan(entry.plan) };
  if (entry.type === "amendment") return { ...entry, crowd: publicCrowd(entry.crowd) };
  if (entry.type !== "reply") return entry;
  return {
    ...entry,
    model: entry.model && withoutPath(entry.model),
    host: publicHost(entry, mindOf(study, entry)),
    cause: entry.cause?.match(/^HTTP \d+/)?.[0],
  };
}

/** The same study with no key, address or path in its plan or its record. Its entries keep their old hashes. */
export function publicStudy(study: Study): Study {
  const record = recordOf(study.record.entries.map((entry) => publicEntry(study, entry)));
  return new Study({ ...study, plan: publicPlan(study.plan), record });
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
    sources.map(({ host }) => (host === "loopback" ? "a server on the author's own machine (loopback)" : host)),
  ).sort();
}
