// A mind's `body` may hold a secret under any name. All of it is sent, and only what is known to be harmless is recorded.
import type { Fields } from "../../debate/plan.js";
import { sha256 } from "../../hash.js";
import { isObject } from "../../lists.js";

/** The providers' own switches, by their path in a request. Numbers, true, false and null are harmless anywhere. */
const SWITCHES = new Set([
  ...[
    "reasoning.effort",
    "reasoning_effort",
    "reasoning_format",
    "thinking.type",
    "chat_template_kwargs.reasoning_effort",
  ],
  ...["only", "order", "ignore", "quantizations", "sort", "data_collection"].map((name) => `provider.${name}`),
  ...["plugins.id", "transforms", "service_tier", "verbosity", "samplers", "stop", "grammar"],
]);

/** A schema for replies is part of the prompt. */
const FORM_OF_REPLY = /^(?:response_format|json_schema)\./;

/** A key gets no hash, so that it may be replaced in the middle of a study. */
const KEY_NAME =
  /(?:^|[_.-]|api|access|auth|secret)(?:key|secret|password|credentials?|authorization)$|(?:^|\.|api|access|auth|bearer|session|hf|secret)[_-]?token$/i;
const KEY_FORM = /^(?:Bearer \S|(?:sk|gsk|hf|xai|pk)[-_][\w-]{12}|AIza[\w-]{20})/;
const HIDDEN = /^\[(?:key|sha256:[\da-f]{16})\]$/;
const BLANK = "[key]";

function hidden(value: unknown, path: string, found: (secret: string) => void): unknown {
  if (Array.isArray(value)) return value.map((item) => hidden(item, path, found));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [name, hidden(item, path ? `${path}.${name}` : name, found)]),
    );
  if (typeof value !== "string" || HIDDEN.test(value)) return value;
  const isKey = KEY_FORM.test(value) || (KEY_NAME.test(path) && !/cache|idempotency/i.test(path));
  if (!isKey && (SWITCHES.has(path) || FORM_OF_REPLY.test(path))) return value;
  found(value.replace(/^Bearer /, ""));
  return isKey ? BLANK : `[sha256:${sha256(value).slice(0, 16)}]`;
}

/** The fields as they may be recorded and published. */
export function harmless<T extends Fields>(body: T): T {
  return hidden(body, "", () => undefined) as T;
}

export function secretsIn(body: Fields): string[] {
  const secrets: string[] = [];
  hidden(body, "", (secret) => secrets.push(secret));
  return secrets;
}

/** The text without these secrets, however short, whether plain or escaped for JSON or an address. */
export function without(secrets: string[], text: string): string {
  const forms = secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
  return forms
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .reduce((left, form) => left.replaceAll(form, BLANK), text);
}
