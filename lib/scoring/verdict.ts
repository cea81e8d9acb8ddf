// From an interval, or a share, to a verdict.
import type { Interval } from "./bootstrap.js";

export type Verdict = "holds" | "fails" | "inconclusive";

/** Where the whole of a 95% interval must lie. With both, it must lie between them. */
export interface Condition {
  above?: number;
  below?: number;
}

export interface Rule {
  holds: Condition;
  fails?: Condition;
}

/** A registered prediction's two thresholds. */
export interface Band {
  holds: number;
  fails: number;
}

/** A mean over several runs can be off in its last digit, which must not tip a verdict. */
function exceeds(one: number, other: number): boolean {
  return one - other > 1e-12;
}

export function meets({ low, high }: Interval, { above = -Infinity, below = Infinity }: Condition): boolean {
  return exceeds(low, above) && exceeds(below, high);
}

/** A rule's own condition for failing, or else the other side of each bound that it must clear to hold. */
export function failings({ holds: { above, below }, fails }: Rule): Condition[] {
  if (fails) return [fails];
  return [...(above === undefined ? [] : [{ below: above }]), ...(below === undefined ? [] : [{ above: below }])];
}

/** An interval can meet both conditions. It then fails, as the pre-registration has it for H2. With no case, it has no ends. */
export function verdictOn({ low, high }: { low: number | null; high: number | null }, rule: Rule): Verdict {
  if (low === null || high === null) return "inconclusive";
  if (failings(rule).some((condition) => meets({ low, high }, condition))) return "fails";
  return meets({ low, high }, rule.holds) ? "holds" : "inconclusive";
}

/** H1 and H3 judge a share itself, with no interval. */
export function shareVerdict(share: number | null, { holds, fails }: Band): Verdict {
  if (share === null) return "inconclusive";
  if (!exceeds(holds, share)) return "holds";
  return exceeds(fails, share) ? "fails" : "inconclusive";
}
