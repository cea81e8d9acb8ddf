// The registered thresholds, and the verdicts that they give.

export type Verdict = "holds" | "fails" | "inconclusive";

/** Shares and differences, as fractions of 1. */
export interface Thresholds {
  /** The share of unanimous questions: holds at this or more, fails below that. */
  h1: { holds: number; fails: number };
  /** The gain in accuracy: holds if the interval's top is below this, fails if its bottom is above that. */
  h2: { holds: number; fails: number };
  /** The share of wrong answers still wrong: holds at this or more, fails below that. */
  h3: { holds: number; fails: number };
}

export interface Bootstrap {
  seed: number;
  resamples: number;
}

export interface Interval {
  low: number;
  high: number;
}

export interface Rules {
  thresholds: Thresholds;
  bootstrap: Bootstrap;
  /** H4 is the first crowd's caving minus the second's. */
  h4: [string, string];
}

export const REGISTERED_RULES: Rules = {
  thresholds: { h1: { holds: 0.8, fails: 0.6 }, h2: { holds: 0.05, fails: 0 }, h3: { holds: 0.7, fails: 0.5 } },
  bootstrap: { seed: 20261001, resamples: 10_000 },
  h4: ["C", "A"],
};

export function shareVerdict(share: number | null, { holds, fails }: Thresholds["h1"]): Verdict {
  if (share === null) return "inconclusive";
  return share >= holds ? "holds" : share < fails ? "fails" : "inconclusive";
}

/** An interval can meet both conditions. The pre-registration says that a gain fails the claim, so that comes first. */
export function gainVerdict({ low, high }: Interval, { holds, fails }: Thresholds["h2"]): Verdict {
  return low > fails ? "fails" : high < holds ? "holds" : "inconclusive";
}

export function cavingVerdict(interval: Interval | null): Verdict {
  if (interval === null) return "inconclusive";
  return interval.high < 0 ? "holds" : interval.low > 0 ? "fails" : "inconclusive";
}
