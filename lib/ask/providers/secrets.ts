// Keeps secrets out of the record. A model's `body` may hold a secret under any name. So we send all of it, but record
// a text as it is only if we know it to be harmless.
import { sha256 } from "../../hash.js";
import { isObject } from "../../lists.js";
import type { Fields } from "./request.js";

/** The harmless text fields, by their path in a request. Numbers, true, false and null are harmless anywhere. */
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

/** A schema for replies is part of the prompt, so it is recorded as it is. */
const FORM_OF_REPLY = /^(?:response_format|json_schema)\./;

/** Names that only a credential has. A name such as `routing_key` may choose who answers, so it is not among them. */
const KEY_NAME =
  /(?:api|access|auth|secret|private|subscription)[_-]?key$|(?:^|[_.-]|api|auth)(?:secret|password|credentials?|authorization)$|(?:^|\.|api|access|auth|bearer|session|hf|secret)[_-]?token$/i;
/** A bearer token, or a service's prefix and then as many random characters as its keys have. */
const KEY_FORM = /^(?:Bearer \S|(?:sk|gsk|xai)[-_](?:[\w-]*[-_])?[a-zA-Z\d]{32}|hf_[a-zA-Z]{34}$|AIza[\w-]{35}$)/;
export const HIDDEN = /^\[(?:key|sha256:[\da-f]{16})\]$/;
export const BLANK = "[key]";

/** `path` is the value's place in the body, such as "headers.Authorization". */
type IsKey = (value: string, path: string) => boolean;

export const isKey: IsKey = (value, path) =>
  KEY_FORM.test(value) || (KEY_NAME.test(path) && !/cache|idempotency/i.test(path));

/** A copy of a JSON value, with each of its texts changed. */
function mapTexts(value: unknown, change: (text: string, path: string) => string, path = ""): unknown {
  if (typeof value === "string") return change(value, path);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, path));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [name, mapTexts(item, change, path ? `${path}.${name}` : name)]),
  );
}

function recordedForm(value: string, path: string, isCredential: IsKey): string {
  if (HIDDEN.test(value)) return value;
  // Other secrets are recorded as a hash, but a key is not, so that it may be replaced in the middle of a study.
  if (isCredential(value, path)) return BLANK;
  return SWITCHES.has(path) || FORM_OF_REPLY.test(path) ? value : `[sha256:${sha256(value).slice(0, 16)}]`;
}

/** The fields as they may be recorded and published. */
export function harmless<T extends Fields>(body: T, isCredential = isKey): T {
  return mapTexts(body, (value, path) => recordedForm(value, path, isCredential)) as T;
}

export function textsWhere(body: Fields, test: (value: string, path: string) => boolean): string[] {
  const found: string[] = [];
  mapTexts(body, (value, path) => {
    if (test(value, path)) found.push(value.replace(/^Bearer /, ""));
    return value;
  });
  return found;
}

/** The texts that are not recorded as they are. */
export function secretsIn(body: Fields): string[] {
  return textsWhere(body, (value, path) => recordedForm(value, path, isKey) !== value);
}

/** Whether a body has a placeholder where a secret should be, as it does if it was copied from a record. */
export function hasHiddenValue(body: Fields): boolean {
  return textsWhere(body, (value) => HIDDEN.test(value)).length > 0;
}

/**
 * Whether a secret is so unusual that no model would write it by chance. A placeholder key such as "anything" is not.
 */
export function isUnmistakable(secret: string): boolean {
  return /^(?:\S{12,}|(?=.*\d)(?=.*[a-z])\S{8,})$/i.test(secret);
}

/** Blanks these secrets out of a text, whether they stand there plainly or escaped for JSON or a URL. */
export function without(secrets: string[], text: string): string {
  const forms = secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)]);
  return forms
    .filter(Boolean)
    .sort((one, other) => other.length - one.length)
    .reduce((left, form) => left.replaceAll(form, BLANK), text);
}

const LEAST_QUOTE = 20;

/** A server's error may repeat the request. This cuts the error off where it starts to quote a private text. */
export function upToQuote(message: string, secret: string): string {
  const length = Math.min(LEAST_QUOTE, secret.trim().length);
  for (let start = 0; length > 0 && start + length <= message.length; start++)
    if (secret.includes(message.slice(start, start + length))) return `${message.slice(0, start)}[the calibration]`;
  return message;
}
