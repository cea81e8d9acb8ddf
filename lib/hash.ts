import { hash } from "node:crypto";
import { isObject } from "./lists.js";

const encoder = new TextEncoder();

export function bytesIn(text: string): number {
  return encoder.encode(text).length;
}

export function sha256(text: string): string {
  return hash("sha256", text);
}

export function sortedKeys(_key: string, value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

/** A hash of a JSON value that the order of its keys doesn't change. */
export function fingerprint(value: unknown): string {
  return sha256(JSON.stringify(value, sortedKeys));
}

/** Whether two JSON values are equal. */
export function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one ?? null, sortedKeys) === JSON.stringify(other ?? null, sortedKeys);
}
