// Works out why a call failed, from the HTTP status and the error's code and words. advice.ts lists the causes.
import type { Cause } from "./advice.js";

/** Error codes that mean that a content filter refused the prompt. */
const REFUSED =
  /content_policy_violation|content_filter|content exists risk|data_inspection_failed|"error_type":"refusal"/i;
/**
 * Words that mean the same. A guardrail may also block a call for its budget or an allowlist, which is not a refusal.
 */
const FLAGGED =
  /moderation|flagged|usage polic|safety reasons|prompt injection|content (?:filter|rule|polic)|sensitive info|"patterns"/i;
const SPENT_LIMIT =
  /\b(?:key|budget|billing|spend(?:ing)?|usage|credit|hard)[ _]limit|budget[^.]{0,30}(?:exceeded|exhausted|spent|reached)|"limit_source"|"token_limit_exceeded"/i;
const DAILY_LIMIT = /per[ _-]?day|daily|\b[RT]PD\b/i;
/** This one request exceeds the account's limit on tokens a minute, so waiting won't help. */
const OVER_THE_RATE = /request too large.*(?:per min|\bTPM\b)/i;
const CLOSED_ACCOUNT = /(?:account|organi[sz]ation)[^.]{0,30}(?:disabled|deactivated|suspended|terminated|not active)/i;
const REGION =
  /region_restricted|unsupported_country|(?:not available|unavailable) in your (?:region|country)|location is not supported/i;
/** llama.cpp sends these errors of a chat template with the status 500, but no retry can mend them. */
const NO_SYSTEM_ROLE =
  /system (?:role|message)s? (?:is |are )?not supported|not support (?:the )?system (?:role|message)|roles are supported/i;
const NO_SUCH_TURNS = /roles must alternate|jinja exception/i;
const NO_CREDIT = /insufficient[_ ](?:quota|balance|funds|credit)|exceeded_current_quota|credit balance|arrearage/i;
const BAD_KEY =
  /(?:invalid|incorrect|expired|missing)[^.]{0,20}\b(?:api.?)?key\b|\b(?:api.?)?key\b[^.]{0,20}(?:not valid|invalid|expired)|api_key_invalid|invalid_api_key|unauthori[sz]ed|unauthenticated/i;
const TOO_LONG = /exceed_context_size|context.(?:length|window|size)|token limit|prompt (?:is too long|exceeds)/i;
const NO_ENDPOINT =
  /data polic|privacy|no (?:allowed )?(?:endpoints?|providers?)[^.]{0,40}(?:matching|that|available|can)/i;
const UNKNOWN_MODEL = /model.*(?:not (?:be )?found|not exist)|(?:valid|unknown) model/i;
/** Matches the word or the field, but not a model's name that contains it. */
const REASONING = /(?<![-/:])(?:reasoning|thinking)(?![-:]\w)/i;
const UNKNOWN_FIELD =
  /(?:unrecogni[sz]ed|unsupported|unknown)[ _](?:request )?(?:argument|parameter|field)|extra inputs/i;

function isRefused(status: number, code: string, said: string): boolean {
  if (code === "1301" || ([200, 400, 403, 451].includes(status) && REFUSED.test(said))) return true;
  // From OpenAI, `invalid_prompt` may mean that the prompt was flagged. From OpenRouter it means that it was malformed.
  return ((status === 403 && said.startsWith("{")) || said.includes("invalid_prompt")) && FLAGGED.test(said);
}

/**
 * A content filter's refusal is not treated as a failure, but as a reply with a missing vote. The numeric codes are
 * Z.ai's.
 */
export function causeOf(status: number, code: string, said: string): Cause | "refusal" {
  if (isRefused(status, code, said)) return "refusal";
  if (said.includes("in_flight_budget_exhausted") || /^130[235]$/.test(code)) return "rate";
  if (status !== 429 && status < 500 && SPENT_LIMIT.test(said)) return "limit";
  if (OVER_THE_RATE.test(said)) return "tooLarge";
  if (status === 429 && DAILY_LIMIT.test(said) && !/per[ _-]?min/i.test(said)) return "limit";
  if (status === 402 || NO_CREDIT.test(said) || /^(?:1113|1304|130[89]|131[01])$/.test(code)) return "credit";
  if (CLOSED_ACCOUNT.test(said)) return "account";
  if (status === 429) return "rate";
  if (NO_SYSTEM_ROLE.test(said)) return "systemRole";
  if (NO_SUCH_TURNS.test(said)) return "turns";
  if ([200, 408, 409, 425].includes(status) || status >= 500) return "transient";
  if (status === 404 && NO_ENDPOINT.test(said)) return "routing";
  if (REGION.test(said)) return "region";
  if (status === 403 && /guardrail|allow.?list|permission_denied|request blocked/i.test(said) && !BAD_KEY.test(said))
    return "denied";
  if ([401, 403, 407].includes(status) || BAD_KEY.test(said)) return "key";
  if (status === 413 || code === "1261" || TOO_LONG.test(said)) return "context";
  if (said.includes("invalid_prompt")) return "malformed";
  if (UNKNOWN_FIELD.test(said)) return "field";
  if (status === 404 || UNKNOWN_MODEL.test(said)) return "model";
  return REASONING.test(said) ? "reasoning" : "request";
}
