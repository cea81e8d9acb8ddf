// What one attempt at a call comes to, by the providers' own conventions.
import { isObject } from "../lists.js";
import type { Usage } from "./route.js";

export interface Bill {
  usage?: Usage;
  /** The provider's own figure, in dollars. */
  charged?: number;
}

export interface Completion extends Bill {
  kind: "reply";
  text: string;
  finish: string;
  model: string | null;
  host?: string;
  reasoning: boolean;
}

export interface Failure extends Bill {
  kind: "failure";
  cause: "rate" | "passing" | "unreachable" | "key" | "credit" | "model" | "reasoning" | "context" | "request";
  message: string;
  /** The request may have reached a model, and been paid for. */
  mayBeCharged: boolean;
  /** Seconds that the provider asked us to wait. */
  retryAfter?: number;
}

export type Outcome = Completion | Failure;

const FAILED_FINISHES = ["error", "network_error", "insufficient_system_resource"];
const REFUSED_FINISHES = ["content_filter", "sensitive"];

export function isRefusal(finish: string): boolean {
  return REFUSED_FINISHES.includes(finish);
}

function field(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
}

function amount(value: unknown): number | undefined {
  return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : undefined;
}

function words(value: unknown): string | undefined {
  return typeof value === "string" && value.trim() ? value : undefined;
}

function billOf(usage: unknown): Bill {
  const [input, output] = [amount(field(usage, "prompt_tokens")), amount(field(usage, "completion_tokens"))];
  // Three names for one count. Adding them would count it twice.
  const cached = [["prompt_tokens_details", "cached_tokens"], ["prompt_cache_hit_tokens"], ["cached_tokens"]].map(
    (path) => amount(field(usage, ...path)) ?? 0,
  );
  return {
    usage:
      input === undefined || output === undefined
        ? undefined
        : { input, cached: Math.min(input, Math.max(...cached)), output },
    charged: amount(field(usage, "cost")),
  };
}

function causeOf(status: number, code: string, said: string): Failure["cause"] | "refusal" {
  const isInputRefused =
    /content_policy_violation|content_filter|content exists risk/i.test(said) ||
    (status === 403 && /moderation|flagged/i.test(said));
  if (code === "1301" || ([200, 400, 403].includes(status) && isInputRefused)) return "refusal";
  if (said.includes("in_flight_budget_exhausted") || ["1302", "1303", "1305"].includes(code)) return "rate";
  if (
    status === 402 ||
    /insufficient_quota|exceeded_current_quota/.test(said) ||
    /^(1113|1304|1308|1309|1310|1311)$/.test(code)
  )
    return "credit";
  if (status === 429) return "rate";
  if (code === "1210") return "reasoning";
  if (status === 200 || status === 408 || status >= 500) return "passing";
  if (status === 401 || status === 403) return "key";
  if (/exceed_context_size|context.length|context window/i.test(said)) return "context";
  if (/reasoning|thinking/i.test(said)) return "reasoning";
  return status === 404 || /model.*(not (be )?found|not exist)|(valid|unknown) model/i.test(said) ? "model" : "request";
}

/** An error object, whether it came with its own status or inside a 200. */
export function outcomeOfError(status: number, error: unknown, fallback: string): Outcome {
  const inner = field(error, "code");
  const code = typeof inner === "string" || typeof inner === "number" ? String(inner) : "";
  const meant = status === 200 && /^[45]\d\d$/.test(code) ? Number(code) : status;
  const cause = causeOf(meant, code, JSON.stringify(error ?? fallback));
  if (cause === "refusal")
    return {
      kind: "reply",
      text: "",
      finish: "content_filter",
      model: null,
      reasoning: false,
      charged: status === 200 ? undefined : 0,
    };
  const message = words(field(error, "message")) ?? words(error) ?? fallback;
  return {
    kind: "failure",
    cause,
    message: `HTTP ${status}: ${message}`,
    mayBeCharged: status === 200 && cause === "passing",
  };
}

function contentOf(message: unknown): string {
  const content = field(message, "content");
  if (Array.isArray(content)) return content.map((part) => words(field(part, "text")) ?? "").join("");
  return typeof content === "string" ? content : "";
}

function showsReasoning(message: unknown, usage: unknown, text: string): boolean {
  // Some templates open and close an empty block when thinking is off.
  const hasBlock = /<\/?(think|thinking|thought)>/i.test(text.replace(/^\s*(<think>\s*)?<\/think>/i, ""));
  const tokens = amount(field(usage, "completion_tokens_details", "reasoning_tokens")) ?? 0;
  return hasBlock || tokens > 0 || ["reasoning", "reasoning_content"].some((key) => words(field(message, key)));
}

/** The body of a 200, which may still be a failure. */
export function outcomeOfBody(body: unknown): Outcome {
  const [choices, usage] = [field(body, "choices"), field(body, "usage")];
  const choice: unknown = Array.isArray(choices) ? choices[0] : undefined;
  const bill = billOf(usage);
  const error = field(body, "error") ?? field(choice, "error");
  if (error) return { ...outcomeOfError(200, error, "an error with no message"), ...bill };
  const message = field(choice, "message");
  const text = contentOf(message);
  const finish = words(field(message, "refusal"))
    ? "content_filter"
    : (words(field(choice, "finish_reason")) ?? "none");
  const isWhole = text.trim() !== "" || ["stop", "length"].includes(finish) || isRefusal(finish);
  if (!isWhole || FAILED_FINISHES.includes(finish)) {
    const what = choice ? `a reply that failed, with finish reason "${finish}"` : "the body is not a chat completion";
    return { kind: "failure", cause: "passing", message: `HTTP 200: ${what}`, mayBeCharged: true, ...bill };
  }
  const [model, host] = [words(field(body, "model")) ?? null, words(field(body, "provider"))];
  return { kind: "reply", text, finish, model, host, reasoning: showsReasoning(message, usage, text), ...bill };
}
