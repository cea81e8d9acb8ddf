// One call as `ask` takes it, whether it comes from a study or stands alone, and what it needs before it is made.
import { parse } from "dotenv";
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Calibration, Mind } from "../debate/plan.js";
import { texts } from "../lists.js";
import type { Secret } from "../secret.js";
import { readText } from "../text.js";
import { dialectOf } from "./providers/dialects.js";
import type { Completion } from "./providers/outcome.js";
import { isFree } from "./providers/price.js";
import type { ChatRequest } from "./providers/request.js";
import { isLoopback, type Provider, type Route } from "./providers/route.js";
import { hasHiddenValue } from "./providers/secrets.js";
import type { Reply, Slot } from "./record/entries.js";

export interface Job {
  slot: Slot;
  mind: Mind;
  route: Route;
  /** With no secret, and no calibration. */
  request: ChatRequest;
  calibration?: Calibration & { text: Secret<string> };
  /** Dollars for the whole folder. */
  budget?: number;
  /** Lower ranks go first. */
  rank: number;
  /** In a chat: the same mind's last reply, from which the count of tokens must grow. */
  before?: Reply;
  /** A simulated mind's reply. No request is sent. */
  simulated?: string;
  /** Throws where the call should no longer be made. */
  guard?: () => void;
  /** What to record beside the reply, such as its vote. */
  read: (made: Completion) => Pick<Reply, "vote" | "reason"> & Partial<Reply>;
}

/** From the environment, or else `.env` in the study's folder, or in the folder where the command was typed. */
export function keyFor({ apiKeyEnv }: Provider, folder: string): string | undefined {
  if (!apiKeyEnv) return undefined;
  const files = [folder, process.cwd(), process.env.INIT_CWD ?? "."].map((place) => join(place, ".env"));
  const saved = files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => parse(readText(file, 1)));
  return [process.env, ...saved].map((variables) => variables[apiKeyEnv]?.trim()).find(Boolean);
}

/** What a mind lacks before it can be called. */
export function needsOf(
  { mind, route: { provider, price, secrets }, budget }: Pick<Job, "mind" | "route" | "budget">,
  folder: string,
): string[] {
  const key = keyFor(provider, folder);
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
    hasHiddenValue(secrets.reveal()) &&
      `the real values of ${mind.model}'s \`body\`, where study.yaml has [key] or [sha256:…]. Write them in, or run the study from the code that declares it`,
    !price &&
      !mayLackPrice &&
      `a price for ${mind.model}, or no budget can be kept: \`price: { input: …, output: … }\` in dollars per million tokens, or \`price: 0\``,
    price &&
      !isFree(price) &&
      budget === undefined &&
      "a budget in dollars: set `budget`, or pass --budget. `crowds estimate` gives a study's price",
  );
}
