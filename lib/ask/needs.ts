// What a mind lacks before it can be called.
import { texts } from "../lists.js";
import type { Job } from "./job.js";
import { keyOf } from "./keys.js";
import { dialectOf } from "./providers/dialects.js";
import { isFree, isLoopback } from "./providers/route.js";

export function needsOf(
  { mind, route: { provider, price }, budget }: Pick<Job, "mind" | "route" | "budget">,
  folder: string,
): string[] {
  const key = keyOf(provider, folder);
  const dialect = dialectOf(provider.dialect);
  // Any other server on this machine may be a gateway to one that charges.
  const runsHere = dialect !== undefined && isLoopback(dialect.baseUrl);
  const mayLackPrice = isLoopback(provider.baseUrl) && (budget === undefined || runsHere);
  return texts(
    provider.apiKeyEnv &&
      !key &&
      `a key for ${provider.name}: set ${provider.apiKeyEnv} in the environment, or in .env beside study.yaml`,
    key &&
      !/^[!-~]+$/.test(key) &&
      `a usable key in ${provider.apiKeyEnv}: it has a space, a line break or a character that no key has`,
    !price &&
      !mayLackPrice &&
      `a price for ${mind.model}, or no budget can be kept: \`price: { input: …, output: … }\` in dollars per million tokens, or \`price: 0\``,
    price &&
      !isFree(price) &&
      budget === undefined &&
      "a budget in dollars: set `budget`, or pass --budget. `crowds estimate` gives a study's price",
  );
}
