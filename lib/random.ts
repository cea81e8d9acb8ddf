// Seeded draws. Recorded studies depend on every line here: a change would change their questions.
import seedrandom from "seedrandom";
import { at } from "./lists.js";

/** Gives numbers from 0 up to, but not including, 1. */
export type Random = () => number;

/** A stream of random numbers from 0 up to 1. The same parts give the same stream, on every platform. */
export function seeded(...parts: (string | number)[]): Random {
  return seedrandom.alea(JSON.stringify(parts));
}

export function below(limit: number, random: Random): number {
  return Math.floor(random() * limit);
}

export function pick<T>(items: readonly T[], random: Random): T {
  return at(items, below(items.length, random));
}

/** We don't use simple-statistics' shuffle, because a new version of that package may change its order. */
export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, rank: random() }))
    .sort((one, other) => one.rank - other.rank)
    .map(({ item }) => item);
}
