// Which models answered, and where, in words that may be published: with no path, and no address of a private server.
import { dialectOf } from "../../lib/ask/providers/dialects.js";
import { withoutPath } from "../../lib/ask/providers/names.js";
import type { Reply } from "../../lib/ask/record/entries.js";
import type { Mind } from "../../lib/debate/design.js";
import { sha256 } from "../../lib/hash.js";
import { distinct, ensure } from "../../lib/lists.js";
import { mindOf, type Study } from "../study.js";

/** A hosted service's name for a host is public. Any other address becomes a label, which tells one server from another. */
export function publicHost({ host }: Reply, mind: Mind | undefined): string {
  const isPublic =
    /^(?:loopback|simulated|(?:loopback \()?server [\da-f]{2}\)?|)$/.test(host) || dialectOf(mind?.dialect)?.apiKeyEnv;
  if (isPublic) return host;
  const label = `server ${sha256(host).slice(0, 2)}`;
  return host.startsWith("loopback") ? `loopback (${label})` : label;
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
