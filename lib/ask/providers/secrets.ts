// Some gateways take a key among a request's fields. It is sent, but it stays out of the plan and the record.
import type { Fields } from "../../debate/plan.js";
import { isObject } from "../../lists.js";

const SECRET_NAME =
  /(?:^|[_-]|api|access|auth|secret)(?:key|secret|password|credentials?|authorization)$|(?:^|api|access|auth|bearer|session|hf|secret)[_-]?token$/i;
const SECRET_VALUE = /^(?:Bearer \S|(?:sk|gsk|hf|xai|pk)[-_][\w-]{12}|AIza[\w-]{20})/;
export const BLANK = "[key]";

/** The value with every key blanked. Each is also handed to `found`. */
export function withoutKeys<T>(value: T, found: (key: string) => void = () => undefined, name = ""): T {
  if (typeof value === "string") {
    if (!SECRET_VALUE.test(value) && !(SECRET_NAME.test(name) && !/cache|idempotency/i.test(name))) return value;
    found(value.replace(/^Bearer /, ""));
    return BLANK as T;
  }
  if (Array.isArray(value)) return value.map((item: unknown) => withoutKeys(item, found, name)) as T;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withoutKeys(item, found, key)])) as T;
}

export function keysIn(fields: Fields): string[] {
  const keys: string[] = [];
  withoutKeys(fields, (key) => keys.push(key));
  return keys;
}
