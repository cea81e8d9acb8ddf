// Sends one request to any OpenAI-compatible server, through the `openai` package. Retrying is left to queue.ts.
import { codeOf, messageOf } from "../errors.js";
import { fingerprint } from "../hash.js";
import { ensure } from "../lists.js";
import { dialectOf } from "./providers/dialects.js";
import { failure, outcomeOfBody, outcomeOfError, type Failure, type Outcome } from "./providers/outcome.js";
import { capOf, type ChatRequest, type Fields, type Message } from "./providers/request.js";
import { isLoopback, type Provider } from "./providers/route.js";
import { isUnmistakable, secretsIn, without } from "./providers/secrets.js";

export type Send = (request: ChatRequest, secrets: Fields, signal: AbortSignal) => Promise<Outcome>;

const COMMA = Buffer.from(",");
const MOST_BODY_MIB = 2;
const OVERSIZED = `its reply has more than ${MOST_BODY_MIB} MiB, which is the limit`;
const NEVER_CONNECTED = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|SSL|TLS/;

function secondsToWait(headers: Headers): number | undefined {
  const ms = headers.get("retry-after-ms");
  const value = headers.get("retry-after");
  const given = ms ? Number(ms) / 1000 : Number(value ?? NaN);
  const seconds = Number.isFinite(given) ? given : (Date.parse(value ?? "") - Date.now()) / 1000;
  return seconds >= 0 ? seconds : undefined;
}

function brokenOff(error: unknown): Failure {
  if (error instanceof Error && error.cause) return brokenOff(error.cause);
  const message = messageOf(error) || String(codeOf(error));
  if (codeOf(error) === "UND_ERR_RES_EXCEEDED_MAX_SIZE") return failure("request", OVERSIZED, true);
  const unreachable = NEVER_CONNECTED.test(String(codeOf(error))) || /^Proxy response/.test(message);
  return failure(unreachable ? "unreachable" : "transient", message, !unreachable);
}

function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.trim();
  }
}

/**
 * The host to record for a reply. A server can claim any name, so one on this machine is always marked as "loopback".
 */
function hostOf({ baseUrl }: Provider, named: string | undefined): string {
  if (!isLoopback(baseUrl)) return named ?? new URL(baseUrl).hostname;
  return named ? `loopback (${named})` : "loopback";
}

async function connect(provider: Provider, key: string | undefined): Promise<Send> {
  const [{ default: OpenAI, APIError }, undici] = await Promise.all([import("openai"), import("undici")]);
  const isLocal = isLoopback(provider.baseUrl);
  // Each attempt has a deadline of its own, so we turn off Node's limit of 300 s. A proxy is used only for other
  // machines.
  const limits = { headersTimeout: 0, bodyTimeout: 0, maxResponseSize: MOST_BODY_MIB * 2 ** 20 };
  const dispatcher = new (isLocal ? undici.Agent : undici.EnvHttpProxyAgent)(limits);
  // The `openai` package adds OpenAI's key and other headers from the environment, whatever the address. So we send
  // only the headers below. A redirect is not followed, as it could lead to another service.
  const headers = {
    "Content-Type": "application/json",
    Accept: "application/json",
    "User-Agent": "crowds-of-minds",
    ...(key && { Authorization: `Bearer ${key}` }),
    ...dialectOf(provider.dialect)?.headers,
  };
  const client = new OpenAI({
    baseURL: provider.baseUrl,
    apiKey: "unused",
    maxRetries: 0,
    logLevel: "off",
    async fetch(url, init) {
      const sent = { method: "POST" as const, body: init?.body as Buffer, signal: init?.signal, headers, dispatcher };
      const { statusCode: status, headers: received, body } = await undici.request(url as string, sent);
      const text = await body.text();
      // A Response that held the text would pass it through a web stream, which costs a tenth of a call's CPU time.
      if (status < 300) return Object.assign(new Response(), { text: () => Promise.resolve(text) });
      // The package keeps only the `error` key of a failed call's body, so we put the whole body under that key.
      return Response.json({ error: { text } }, { status, headers: received as Record<string, string> });
    },
  });
  const systems = new Map<string, Buffer>();
  /** A calibration is most of each request that carries it, so it is encoded only once. */
  const encoded = (message: Message): Buffer =>
    message.role === "system"
      ? ensure(systems, message.content, () => Buffer.from(JSON.stringify(message)))
      : Buffer.from(JSON.stringify(message));
  const encode = ({ messages, ...fields }: ChatRequest): Buffer =>
    Buffer.concat([
      Buffer.from(`${JSON.stringify(fields).slice(0, -1)},"messages":[`),
      ...messages.flatMap((message, index) => (index > 0 ? [COMMA, encoded(message)] : [encoded(message)])),
      Buffer.from("]}"),
    ]);

  const post = async (request: ChatRequest, signal: AbortSignal): Promise<Outcome> => {
    try {
      const options = { body: encode(request), signal, timeout: 2000 * provider.timeout };
      const response = await client.post("/chat/completions", options).asResponse();
      return outcomeOfBody(jsonOrText(await response.text()), capOf({ request }), provider.dialect);
    } catch (error) {
      if (!(error instanceof APIError) || typeof error.status !== "number") return brokenOff(error);
      if (error.status < 400) return failure("address", "it redirects to another address", false);
      const body = jsonOrText((error.error as { text: string }).text);
      const outcome = outcomeOfError(error.status, body, provider.dialect);
      return outcome.kind === "reply" ? outcome : { ...outcome, retryAfter: secondsToWait(error.headers as Headers) };
    }
  };

  return async (request, fields, signal) => {
    const outcome = await post({ ...request, ...fields }, signal);
    const secrets = [...(key ? [key] : []), ...secretsIn(fields)];
    if (outcome.kind === "failure") return { ...outcome, message: without(secrets, outcome.message).slice(0, 400) };
    const echoed = secrets.filter((secret) => isUnmistakable(secret) && JSON.stringify(outcome).includes(secret));
    if (echoed.some((secret) => !JSON.stringify(request).includes(secret)))
      return { ...outcome, ...failure("echo", "its reply holds a key that it was sent", true) };
    return { ...outcome, host: hostOf(provider, outcome.host) };
  };
}

const connections = new Map<string, Promise<Send>>();

/** Connections stay open between calls, since making one takes longer than a call on this machine does. */
export function connectionTo(provider: Provider, key: string | undefined): Promise<Send> {
  return ensure(connections, fingerprint([provider, key]), () => connect(provider, key));
}
