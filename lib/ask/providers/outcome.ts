// Turns a server's HTTP response into either a completion or a failure, following each provider's conventions.
import { bytesIn } from "../../hash.js";
import { isObject } from "../../lists.js";
import { UNPARSED } from "../record/entries.js";
import type { Cause } from "./advice.js";
import { causeOf } from "./causes.js";
import { roundedUsd, type Bill } from "./price.js";
import { splitThinking } from "./thinking.js";

export interface Completion extends Bill {
  kind: "reply";
  text: string;
  finish: string;
  serverFinish?: string;
  /** The completion's id. */
  id?: string;
  /** It ended normally with no text, but with words in its field for reasoning. */
  isOnlyReasoning?: boolean;
  model: string | null;
  host?: string;
  reasoning: boolean;
  logprobs?: unknown;
}

export interface Failure extends Bill {
  kind: "failure";
  cause: Cause;
  message: string;
  /** The request may have reached a model, and been paid for. */
  mayBeCharged: boolean;
  /** Seconds that the provider asked us to wait. */
  retryAfter?: number;
}

export type Outcome = Completion | Failure;

export function failure(cause: Cause, message: string, mayBeCharged: boolean): Failure {
  return { kind: "failure", cause, message, mayBeCharged };
}

const FAILED_FINISH = /error|abort|cancel|insufficient_system_resource/i;
/** A reply with any other finish reason, or with none, may have been cut short. */
const WHOLE_FINISH = /^(?:stop|stop_sequence|end_turn|eos|eos_token|end|complete|completed)$/i;
const CAP_FINISH = /^(?:length|max_tokens|model_length)$/i;
/**
 * These errors mean that the model did answer but was stopped: by OpenAI at the token limit, or by Ollama in a loop.
 */
const STOPPED_EARLY = /max_tokens or model output limit was reached|token repeat limit reached/i;
const REFUSED_FINISH = /^(?:content_filter|sensitive|refusal|safety)/i;
/** With these statuses a gateway gave up, but the model behind it may have gone on, and been paid for. */
const GATEWAY_STATUSES = [408, 502, 504, 520, 524];
/**
 * A bill may count this many tokens that the text doesn't show, such as an end marker. Any more suggest hidden
 * reasoning.
 */
const UNSEEN_TOKENS = 40;

export function isRefusal(finish: string): boolean {
  return REFUSED_FINISH.test(finish);
}

function field(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

function amount(value: unknown, ...path: string[]): number | undefined {
  const found = field(value, ...path);
  return typeof found === "number" && Number.isFinite(found) && found >= 0 ? found : undefined;
}

function words(value: unknown, ...path: string[]): string | undefined {
  const found = field(value, ...path);
  return typeof found === "string" && found.trim() ? found : undefined;
}

/**
 * Tokens in the total that belong to neither the prompt nor the completion. Some services count reasoning in this way.
 */
function extraTokens(usage: unknown): number {
  const [total = 0, input, output] = ["total", "prompt", "completion"].map((part) => amount(usage, `${part}_tokens`));
  return input === undefined || output === undefined ? 0 : Math.max(0, total - input - output);
}

function billOf(usage: unknown, text: string): Bill {
  const input = amount(usage, "prompt_tokens");
  const output = amount(usage, "completion_tokens");
  // Providers have three names for the count of cached tokens. Some send two of them, so we must not add them up.
  const cached = [["prompt_tokens_details", "cached_tokens"], ["prompt_cache_hit_tokens"], ["cached_tokens"]].map(
    (path) => amount(usage, ...path) ?? 0,
  );
  // With a user's own upstream key, `cost` is only OpenRouter's fee.
  const upstream = field(usage, "is_byok") ? amount(usage, "cost_details", "upstream_inference_cost") || NaN : 0;
  const own = amount(usage, "cost") ?? amount(usage, "cost", "total_cost") ?? amount(usage, "estimated_cost");
  const charged = roundedUsd((own ?? NaN) + upstream);
  // Every real call has some tokens, so a count of zero means only that the server doesn't count.
  if (!input || output === undefined || (output === 0 && text)) return { charged: charged || undefined };
  const read = Math.min(input, Math.max(...cached));
  const writes = ["cache_write_tokens", "cache_creation_tokens", "cache_creation_input_tokens"].map(
    (name) => amount(usage, "prompt_tokens_details", name) ?? amount(usage, name) ?? 0,
  );
  const written = Math.min(input - read, Math.max(...writes));
  return {
    usage: { input, cached: read, ...(written > 0 && { written }), output: output + extraTokens(usage) },
    charged: Number.isNaN(charged) ? undefined : charged,
  };
}

/** OpenRouter's "Provider returned error" has its cause in `metadata.raw`, which is the host's own body. */
function upstreamWords(error: unknown): string {
  const raw = field(error, "metadata", "raw");
  const body = typeof raw === "string" ? raw : (JSON.stringify(raw ?? undefined) ?? "");
  const message = /"message": ?"((?:[^"\\]|\\.)+)"/.exec(body.slice(0, 2000))?.[1] ?? body;
  return message && `. ${words(error, "metadata", "provider_name") ?? "The host"} said: ${message}`;
}

/** Reads an error's body, whether it came with an error status or inside a response with the status 200. */
export function outcomeOfError(status: number, body: unknown, dialect?: string): Outcome {
  const outer: unknown = Array.isArray(body) ? body[0] : body;
  const error = field(outer, "error") ?? outer;
  const code = words(error, "code") ?? String(amount(error, "code") ?? "");
  const meant = status === 200 && /^[45]\d\d$/.test(code) ? Number(code) : status;
  const said = (typeof error === "string" ? error : (JSON.stringify(error) ?? "")).slice(0, 2000);
  const mayPass = [outer, error, field(error, "metadata")].some(
    (part) => field(part, "availability", "retryable") === true,
  );
  const cause = mayPass && meant === 404 ? "transient" : causeOf(meant, code, said);
  const wordless = { kind: "reply", text: "", model: null, reasoning: false } as const;
  if (cause === "refusal") return { ...wordless, finish: "content_filter", charged: status === 200 ? undefined : 0 };
  // In these cases the model did answer. If we asked again, we would favour the replies that are short or that parse.
  const isAtCap = dialect === "openrouter" && words(error, "metadata", "error_type") === "max_tokens_exceeded";
  if (isAtCap || STOPPED_EARLY.test(said)) return { ...wordless, finish: "length" };
  if (/does not match the expected \S+ format/.test(said)) return { ...wordless, finish: UNPARSED };
  const message = `HTTP ${status}: ${words(error, "message") ?? words(error, "detail") ?? (said || "no message")}${upstreamWords(error)}`;
  return failure(cause, message, cause === "transient" && (status === 200 || GATEWAY_STATUSES.includes(status)));
}

function contentOf(message: unknown): { text: string; thinks: boolean } {
  const content = field(message, "content");
  if (!Array.isArray(content)) return { text: typeof content === "string" ? content : "", thinks: false };
  const said = content.filter((part) => !/think|reason/.test(words(part, "type") ?? "") && !field(part, "thought"));
  return { text: said.map((part) => words(part, "text") ?? "").join(""), thinks: said.length < content.length };
}

function showsReasoning(message: unknown, usage: unknown, text: string): boolean {
  const isFilled = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : !!words(value));
  const fields = ["reasoning", "reasoning_content", "reasoning_details", "thinking", "thinking_blocks"];
  // No token is shorter than a byte, so any tokens beyond the text's bytes were not shown to us.
  const unseen = Math.max((amount(usage, "completion_tokens") ?? 0) - bytesIn(text), 0) + extraTokens(usage);
  return (
    splitThinking(text).thought !== "" ||
    fields.some((key) => isFilled(field(message, key))) ||
    (amount(usage, "completion_tokens_details", "reasoning_tokens") ?? 0) > 0 ||
    unseen > UNSEEN_TOKENS
  );
}

function failedWith(finish: string): Failure {
  return failure("transient", `HTTP 200: a reply that failed, with finish reason "${finish}"`, true);
}

/** Why a reply with no text is a failed call. Undefined where the model really did say nothing. */
function failureOfEmpty(given: string, usage: unknown): Failure | undefined {
  if (/context/i.test(given)) return failure("context", `HTTP 200: no text, with finish reason "${given}"`, true);
  if (!WHOLE_FINISH.test(given) && !CAP_FINISH.test(given)) return failedWith(given);
  const readNothing = amount(usage, "prompt_tokens") === 0 && !amount(usage, "completion_tokens");
  return readNothing
    ? failure("transient", "HTTP 200: no text and no tokens, as from a model that is starting", true)
    : undefined;
}

/** Reads a response with the status 200, which may still be a failure. `cap` is the request's limit on tokens. */
export function outcomeOfBody(body: unknown, cap: number, dialect?: string): Outcome {
  const choices = field(body, "choices");
  const usage = field(body, "usage");
  const choice: unknown = Array.isArray(choices) ? choices[0] : undefined;
  const message = field(choice, "message");
  const { text, thinks } = contentOf(message);
  const bill = billOf(usage, text);
  const failed = (cause: Failure): Outcome => ({ ...cause, ...bill });
  const error = field(body, "error") ?? field(choice, "error");
  const isAtCap = choice !== undefined && words(error, "metadata", "error_type") === "max_tokens_exceeded";
  if (error && !isAtCap) return { ...outcomeOfError(200, error, dialect), ...bill };
  if (!choice) return failed(failure("transient", "HTTP 200: the body is not a chat completion", true));

  const stated = words(message, "refusal") ? "content_filter" : (words(choice, "finish_reason") ?? "none");
  const given = isAtCap ? "length" : stated;
  if (FAILED_FINISH.test(given)) return failed(failedWith(given));
  const ofEmpty = text.trim() || isRefusal(given) ? undefined : failureOfEmpty(given, usage);
  if (ofEmpty) return failed(ofEmpty);

  // Some servers give the finish reason "stop" even when they ended the reply at the token limit.
  const isWhole = WHOLE_FINISH.test(given) && amount(usage, "completion_tokens") !== cap;
  const finish = isWhole || isRefusal(given) ? given : "length";
  return {
    kind: "reply",
    text,
    finish,
    serverFinish: finish === given ? undefined : given,
    id: words(body, "id"),
    isOnlyReasoning: isWhole && !text.trim() && !!(words(message, "reasoning_content") ?? words(message, "reasoning")),
    model: words(body, "model") ?? null,
    host: words(body, "provider"),
    reasoning: !isRefusal(finish) && (thinks || showsReasoning(message, usage, text)),
    logprobs: field(choice, "logprobs") ?? undefined,
    ...bill,
  };
}
