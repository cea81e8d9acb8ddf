// One call as `ask` takes it, whether it comes from a study or stands alone, and what it needs before it is made.
import { CrowdsError } from "../errors.js";
import { distinct, texts } from "../lists.js";
import { firstFew } from "../phrases.js";
import type { Secret } from "../secret.js";
import { dialectOf } from "./providers/dialects.js";
import type { Completion, Failure } from "./providers/outcome.js";
import { isFree } from "./providers/price.js";
import type { Calibration, ChatRequest, Message, ModelSettings } from "./providers/request.js";
import { isLoopback, type Route } from "./providers/route.js";
import { hasHiddenValue } from "./providers/secrets.js";
import type { Reply, Slot } from "./record/entries.js";
import type { CallRecord } from "./record/record.js";

export interface Job {
  slot: Slot;
  mind: ModelSettings;
  route: Route;
  /** With no secret, and no calibration. */
  request: ChatRequest;
  calibration?: Calibration & { text: Secret<string> };
  /** Dollars for the whole folder. */
  budget?: number;
  /** Lower ranks go first. */
  rank: number;
  /** A simulated mind's reply. No request is sent. */
  simulated?: string;
  /** Throws where the call should no longer be made. */
  guard?: () => void;
  /** Says why a reply must not be used, where it looks whole. */
  check?: (made: Completion, sent: SentRequest, record: CallRecord) => Failure | undefined;
  /** What the user should be told about a reply that was kept. */
  warningsOn?: (reply: Reply) => string[];
  /** What to record beside the reply, such as its vote. */
  read: (made: Completion) => Pick<Reply, "vote" | "reason"> & Partial<Reply>;
}

/** What a mind lacks before it can be called. */
export function needsOf({ mind, route, budget }: Pick<Job, "mind" | "route" | "budget">): string[] {
  const { provider, price, secrets } = route;
  const key = route.readKey();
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

/** Refuses to go on if anything is needed. `who` opens the list, as in "This study". */
export function requireNoNeeds(who: string, needs: string[]): void {
  if (needs.length > 0) throw new CrowdsError(`No call was made. ${who} needs:\n${firstFew(distinct(needs))}`);
}

/** Calls are made only with `live: true`. A kernel that renders pages makes none, whatever a cell was left saying. */
export function mayCall(live: boolean | undefined): boolean {
  return live === true && process.env.CROWDS_HEADLESS === undefined;
}

/** A request, as it left. */
export interface SentRequest {
  /** With the calibration's text. */
  messages: Message[];
  bytes: number;
  hash: string;
}
