// Two calls with the same words share one cached reply, unless they ask for different samples.
import { fingerprint } from "../hash.js";

export const MOST_SAMPLES = 1e9;

/** A sample's number that depends only on these parts. */
export function sampleFor(...parts: unknown[]): number {
  return parseInt(fingerprint(parts).slice(0, 12), 16) % MOST_SAMPLES;
}
