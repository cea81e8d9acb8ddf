// Finds API keys that were typed into the text of a protocol, which is recorded and published.
import type { Fields } from "../../lib/ask/providers/request.js";
import { BLANK, HIDDEN, isKey, textsWhere, without } from "../../lib/ask/providers/secrets.js";

const KEYS_IN_CODE = [
  // sk-…, hf_… and AIza…
  /(?<![\w-])(?:sk-[\w-]{12,}|(?:sk|gsk|hf|xai|pk)[-_](?=[\w-]*[\dA-Z])[\w-]{12,}|AIza[\w-]{20,})/g,
  // "Bearer …"
  /(?<=["'`]Bearer )[\w.~+/=-]{8,}/g,
  // Any long run of digits and letters in both cases, with its prefix
  /(?<![\w-])(?:[a-z]{2,8}[-_]){0,3}(?=[a-zA-Z\d]*[a-z])(?=[a-zA-Z\d]*[A-Z])(?=(?:[a-zA-Z]*\d){2})[a-zA-Z\d]{20,}/g,
  // https://me:…@host
  /(?<=:\/\/[^\s/:@]{0,99}:)[^\s/@"'`$]+(?=@)/g,
  // const password = "…", where the text has a digit and no space
  /(?<=(?:key|token|secret|passw(?:or)?d|auth\w{0,9})["']?(?:: string)? ?[:=] ?["'`])(?=[^\s"'`]*\d)[^\s"'`{]{12,}(?=["'`])/gi,
  // const apiKey = "…"
  /(?<=(?:(?:api|access|secret)[_-]?key|(?:api|access|auth)[_-]?token)["']?(?:: string)? ?[:=] ?["'`])[\w.~+/=-]{8,}/gi,
];

/** The keys that are typed in a function's text. */
export function keysInCode(code: string): string[] {
  return KEYS_IN_CODE.flatMap((form) => code.match(form) ?? []).filter((key) => !key.includes(BLANK));
}

/** A protocol's text, as it may be recorded and published. */
export function withoutKeys(code: string): string {
  return without(keysInCode(code), code);
}

export function keysIn(body: Fields): string[] {
  return textsWhere(body, (value, path) => !HIDDEN.test(value) && isKey(value, path));
}
