// From an interval, or a share, to a verdict.
import type { Condition } from "../study/predictions.js";

/** A verdict is `unscored` where too many of the replies that it rests on were not read. */
export type Verdict = "holds" | "fails" | "inconclusive" | "unscored";

export interface Rule {
  holds: Condition;
  fails?: Condition;
}

/** A mean over several runs can be off in its last digit, which must not tip a verdict. */
export function exceeds(one: number, other: number): boolean {
  return one - other > 1e-12;
}

/** With no case, an interval has no ends. */
export interface Ends {
  low: number | null;
  high: number | null;
}

export function meets({ low, high }: Ends, { above = -Infinity, below = Infinity }: Condition): boolean {
  return low !== null && high !== null && exceeds(low, above) && exceeds(below, high);
}

/** A rule's own condition for failing, or else the other side of each bound that it must clear to hold. */
export function failings({ holds: { above, below }, fails }: Rule): Condition[] {
  if (fails) return [fails];
  return [...(above === undefined ? [] : [{ below: above }]), ...(below === undefined ? [] : [{ above: below }])];
}

/** An interval can meet both conditions. It then fails, as the pre-registration has it for H2. */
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
