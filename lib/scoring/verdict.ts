// Compares an interval, or a share, with a prediction's thresholds, and gives the verdict.
import type { Condition } from "../study/predictions.js";

/** A verdict is `unscored` where too many of the replies that it rests on were not read. */
export type Verdict = "holds" | "fails" | "inconclusive" | "unscored";

export interface Rule {
  holds: Condition;
  fails?: Condition;
}

/**
 * Whether one number is really greater. A mean over several runs can be off in its last digit, which must not change a
 * verdict.
 */
export function exceeds(one: number, other: number): boolean {
  return one - other > 1e-12;
}

/** The ends of an interval. They are null where there is no case. */
export interface Ends {
  low: number | null;
  high: number | null;
}

export function meets({ low, high }: Ends, { above = -Infinity, below = Infinity }: Condition): boolean {
  return low !== null && high !== null && exceeds(low, above) && exceeds(below, high);
}

/**
 * The conditions under which a prediction fails. Unless it states one, it fails if its interval lies wholly on the
 * wrong side of a threshold.
 */
export function failings({ holds: { above, below }, fails }: Rule): Condition[] {
  if (fails) return [fails];
  return [...(above === undefined ? [] : [{ below: above }]), ...(below === undefined ? [] : [{ above: below }])];
}

/**
 * The verdict on an interval. One that meets both conditions fails, since the pre-registration says that any gain fails
 * H2.
 */
export function verdictOn(ends: Ends, rule: Rule): Verdict {
  if (failings(rule).some((condition) => meets(ends, condition))) return "fails";
  return meets(ends, rule.holds) ? "holds" : "inconclusive";
}

/** H1 and H3 judge a share itself, with no interval. A share that is exactly on the upper threshold holds. */
export function shareVerdict(share: number | null, { holds, fails }: Rule): Verdict {
  if (share === null) return "inconclusive";
  if (!exceeds(holds.above ?? 0, share)) return "holds";
  return exceeds(fails?.below ?? 0, share) ? "fails" : "inconclusive";
}
