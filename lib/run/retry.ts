// The one retry policy, and what to tell the user when it gives up.
import { CrowdsError } from "../errors.js";
import type { Failure } from "../minds/outcome.js";
import type { Provider } from "../minds/route.js";

const LONGEST_BACK_OFF = 60;
const LONGEST_RETRY_AFTER = 900;
/** For a server that hasn't answered once in this run: it is more likely off, or misnamed, than busy. */
const FIRST_CONTACT_ATTEMPTS = 3;

export const WAYS_PAST_REASONING =
  "There are three ways on, and the report declares each as a deviation: leave this mind out of study.yaml, " +
  "put another model in its place, or allow it with `reasoning: allow`.";

/** The provider refused for good, or kept failing. */
export class CallError extends CrowdsError {
  constructor(provider: Provider, model: string, failure: Failure, failures: number) {
    const advice: Record<Failure["cause"], string> = {
      key: `Check the key${provider.apiKeyEnv ? ` in ${provider.apiKeyEnv}` : ": name its variable with apiKeyEnv"}.`,
      credit: "The account is empty or over its quota. Add credit, then run again.",
      model: "Check the model's id, and the provider's baseUrl, in study.yaml.",
      reasoning: `It refuses to turn reasoning off. ${WAYS_PAST_REASONING}`,
      context: "The prompt is longer than the model's context. Give the server a larger one.",
      request: "Check this mind's settings, and the provider's baseUrl, in study.yaml.",
      unreachable: `Is a server running at ${provider.baseUrl}?`,
      rate: `It is still rate-limited${failure.retryAfter ? `, and asks to wait ${Math.round(failure.retryAfter)} s` : ""}. Run again later.`,
      passing: `That was attempt ${failures}. Run again later.`,
    };
    super(
      `${model} on ${provider.name} failed (${failure.message}). ${advice[failure.cause]} Every reply so far is kept.`,
    );
  }
}

/** Seconds to wait before the next attempt, or undefined where there is to be none. */
export function backOff(
  failure: Failure,
  failures: number,
  provider: Provider,
  hasAnswered: boolean,
): number | undefined {
  const { cause, retryAfter = 0 } = failure;
  const attempts =
    cause === "unreachable" && !hasAnswered ? Math.min(FIRST_CONTACT_ATTEMPTS, provider.attempts) : provider.attempts;
  if (!["rate", "passing", "unreachable"].includes(cause) || failures >= attempts || retryAfter > LONGEST_RETRY_AFTER)
    return undefined;
  const jitter = 0.75 + Math.random() / 4;
  return Math.max(retryAfter, jitter * Math.min(LONGEST_BACK_OFF, 0.25 * 2 ** failures));
}
