// One attempt at one call, through the `openai` package, to any compatible server.

import { codeOf, messageOf } from "../errors.js";
import { dialectOf } from "./dialects.js";
import { encoder } from "./encode.js";
import { outcomeOfBody, outcomeOfError, type Outcome } from "./outcome.js";
import type { ChatRequest } from "./request.js";
import { isLoopback, type Provider } from "./route.js";

export type Send = (request: ChatRequest, signal: AbortSignal) => Promise<Outcome>;

const NEVER_CONNECTED = [
  "ECONNREFUSED",
  "ENOTFOUND",
  "EAI_AGAIN",
  "ENETUNREACH",
  "EHOSTUNREACH",
  "UND_ERR_CONNECT_TIMEOUT",
];

function secondsToWait(headers: Headers | undefined): number | undefined {
  const value = headers?.get("retry-after");
  if (!value) return undefined;
  const seconds = Number.isFinite(Number(value)) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return seconds >= 0 ? seconds : undefined;
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

function brokenOff(error: unknown): Outcome {
  const root = rootCause(error);
  if (messageOf(root) === "unexpected redirect")
    return { kind: "failure", cause: "request", message: "it redirects to another address", mayBeCharged: false };
  const code = codeOf(root) ?? "";
  const unreachable = NEVER_CONNECTED.includes(code) || /CERT|SSL|TLS/.test(code) || messageOf(root) === "bad port";
  return {
    kind: "failure",
    cause: unreachable ? "unreachable" : "passing",
    message: messageOf(root) || code,
    mayBeCharged: !unreachable,
  };
}

export async function connect(provider: Provider, key: string | undefined): Promise<Send> {
  const { default: OpenAI, APIError } = await import("openai");
  // The package adds OpenAI's key, organisation and custom headers from the environment, whatever the address.
  // So the headers that leave are ours alone. A redirect is not followed, as it could lead to another service.
  // Refusing redirects, with no window, also spares fetch a second copy of each body.
  const headers = {
    "Content-Type": "application/json",
    Accept: "application/json",
    ...(key && { Authorization: `Bearer ${key}` }),
    ...dialectOf(provider.dialect)?.headers,
  };
  const client = new OpenAI({
    baseURL: provider.baseUrl,
    apiKey: "unused",
    maxRetries: 0,
    logLevel: "off",
    fetch: (url, init) => fetch(url, { ...init, headers, redirect: "error", window: null }),
  });
  const encode = encoder();
  const ownHost = isLoopback(provider.baseUrl) ? "loopback" : new URL(provider.baseUrl).hostname;
  // A key as short as "EMPTY" is a placeholder, and could be a word of a reply.
  const hide = (text: string): string => (key && key.length >= 8 ? text.replaceAll(key, "[key]") : text);

  async function attempt(request: ChatRequest, signal: AbortSignal): Promise<Outcome> {
    try {
      const response = await client
        .post("/chat/completions", { body: encode(request), signal, timeout: 2 * provider.timeout * 1000 })
        .asResponse();
      const text = await response.text();
      return outcomeOfBody(text.trimStart().startsWith("{") ? JSON.parse(text) : undefined);
    } catch (error) {
      if (error instanceof SyntaxError) return outcomeOfBody(undefined);
      if (!(error instanceof APIError) || typeof error.status !== "number") return brokenOff(error);
      const outcome = outcomeOfError(error.status, error.error, error.message);
      return outcome.kind === "failure"
        ? { ...outcome, retryAfter: secondsToWait(error.headers as Headers | undefined) }
        : outcome;
    }
  }

  return async (request, signal) => {
    const outcome = await attempt(request, signal);
    if (outcome.kind === "failure") return { ...outcome, message: hide(outcome.message).slice(0, 400) };
    return {
      ...outcome,
      text: hide(outcome.text),
      finish: hide(outcome.finish),
      model: outcome.model && hide(outcome.model),
      host: hide(outcome.host ?? ownHost),
    };
  };
}
