import { createHash } from "node:crypto";
import { isObject } from "./lists.js";

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function sortedKeys(_key: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** A hash of a JSON value that the order of its keys doesn't change. */
export function fingerprint(value: unknown): string {
  return sha256(JSON.stringify(value, sortedKeys));
}
