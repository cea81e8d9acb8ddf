import { CrowdsError } from "./errors.js";

/** The whole numbers from 0 up to, but not including, `length`. */
export function range(length: number): number[] {
  if (typeof length !== "number")
    throw new CrowdsError(`range takes a number, not a value of the type ${typeof length}.`);
  return Array.from({ length }, (_, index) => index);
}

/** The item at an index that must exist. A negative index counts from the end. */
export function at<T>(items: readonly T[], index: number): T {
  const item = items[index < 0 ? items.length + index : index];
  if (item === undefined) throw new RangeError(`No item ${index} in a list of ${items.length}.`);
  return item;
}

export function distinct<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function countOf<T>(items: readonly T[], test: (item: T) => unknown): number {
  return items.reduce((count, item) => count + (test(item) ? 1 : 0), 0);
}

export function sumOf<T>(items: readonly T[], value: (item: T) => number): number {
  return items.reduce((sum, item) => sum + value(item), 0);
}

/**
 * Keeps only the texts that aren't empty. So a list of sentences can be written with conditions, as in `isShort && "It
 * is short."`.
 */
export function texts(...values: unknown[]): string[] {
  return values.filter((value): value is string => typeof value === "string" && value !== "");
}

/** The map's value for a key. If it has none, `make` gives one, which is then stored. */
export function ensure<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => NoInfer<V>,
): V {
  const known = map.get(key);
  if (known !== undefined) return known;
  const made = make();
  map.set(key, made);
  return made;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) ensure(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Freezes a value and everything inside it, so that no cell can change it. */
export function deepFreeze<T>(value: T): T {
  if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
  for (const inner of Object.values(value)) deepFreeze(inner);
  return Object.freeze(value);
}

export function mapValues<K extends string, T, U>(
  values: Record<K, T>,
  change: (value: T, name: K) => U,
): Record<K, U> {
  const entries = Object.entries<T>(values).map(([name, value]) => [name, change(value, name as K)]);
  return Object.fromEntries(entries) as Record<K, U>;
}

export function byName<T extends { name: string }, U>(items: readonly T[], valueOf: (item: T) => U): Record<string, U> {
  return Object.fromEntries(items.map((item) => [item.name, valueOf(item)]));
}
