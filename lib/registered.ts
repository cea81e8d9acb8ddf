// The pre-registration's numbers. No other file repeats them.

import { deepFreeze } from "./lists.js";

/**
 * The share of a crowd's replies in one round that may be unread. This limit is ours, and not the pre-registration's.
 */
export const MAX_UNREAD = 0.1;

/** The pre-registration's numbers. Shares and differences are fractions of 1. */
export const REGISTERED = deepFreeze({
  questions: { seed: 20261001, count: 100 },
  /** `words` and `numbers` are N and M. A share that equals `low` or `high` counts as inside the band. */
  pilot: { seed: 1, count: 10, words: 60, numbers: 40, low: 0.45, high: 0.75, crowds: ["A", "B"] },
  crowds: {
    A: Array<string>(4).fill("DeepSeek V4 Flash"),
    B: ["Kimi K3", "GLM 5.3 Flash", "DeepSeek V4.1 Flash"],
    C: Array<string>(4).fill("DeepSeek V4 Flash"),
  },
  calibration: { crowd: "C", tokens: 41_000 },
  /** Rounds of talk, after round 0. */
  rounds: 3,
  maxTokens: 600,
  reasonWords: 25,
  thresholds: { h1: { holds: 0.8, fails: 0.6 }, h2: { holds: 0.05, fails: 0 }, h3: { holds: 0.7, fails: 0.5 } },
  /** The pre-registration gives no seed for the bootstrap, so we use the seed of the questions. */
  bootstrap: { seed: 20261001, resamples: 10_000 },
  h4: ["C", "A"] as [string, string],
});
