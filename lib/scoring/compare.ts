// One measure minus another, paired by question, with its bootstrap interval. Every such difference is made here.
import { sha256 } from "../hash.js";
import { countOf, ensure, sumOf } from "../lists.js";
import { middle95, resample, type Bootstrap } from "./bootstrap.js";
import { figuresOf, type Figures } from "./measures.js";
import { cavingOf, pooled, type Rate } from "./outcomes.js";
import type { CrowdPolls } from "./polls.js";

/** One measure minus another, with its 95% interval. Null where there is no case. */
export interface Difference {
  difference: number | null;
  low: number | null;
  high: number | null;
}

export interface CavingDifference extends Difference {
  rates: [Rate, Rate];
  /** In each crowd, the questions that give a case. */
  questionsWithCases: [number, number];
  /** Resamples in which a crowd had no case. */
  dropped: number;
}

/**
 * A row for each question that both measures have. For two scores it holds their difference, in `unit`s.
 * Where either is a rate, it holds the first one's events and cases, and then the second's.
 */
export interface Paired {
  rows: number[][];
  unit?: number;
}

export const NO_DIFFERENCE: Difference = { difference: null, low: null, high: null };

/** With nothing to take away, it is the first measure minus 0. */
export function pair(first: Figures, second?: Figures): Paired {
  const secondUnit = second ? second.unit : 1;
  const unit = first.unit && secondUnit && Math.max(first.unit, secondUnit);
  const rows: number[][] = [];
  for (const [question, one] of first.byQuestion) {
    const other = second ? second.byQuestion.get(question) : { events: 0, cases: 1 };
    if (!other) continue;
    if (unit) rows.push([one.events * (unit / one.cases) - other.events * (unit / other.cases)]);
    else rows.push([one.events, one.cases, other.events, other.cases]);
  }
  return { rows, unit };
}

export function columnSums(rows: number[][]): number[] {
  return (rows[0] ?? []).map((_, column) => sumOf(rows, (row) => row[column] ?? 0));
}

/** Over one denominator, so that equal rates differ by exactly 0. */
function rateDifference([events = 0, cases = 0, otherEvents = 0, otherCases = 0]: number[]): number | null {
  return cases === 0 || otherCases === 0 ? null : (events * otherCases - otherEvents * cases) / (cases * otherCases);
}

type Bootstrapped = Difference & { dropped: number };

/** A notebook scores one study many times, and a report under many readings, so the latest results are kept. */
const latest = new Map<string, Bootstrapped>();
const MOST_KEPT = 500;

function bootstrapped(paired: Paired, bootstrap: Bootstrap): Bootstrapped {
  if (latest.size >= MOST_KEPT) latest.clear();
  return ensure(latest, sha256(JSON.stringify([paired, bootstrap])), () => bootstrapAfresh(paired, bootstrap));
}

function bootstrapAfresh({ rows, unit }: Paired, bootstrap: Bootstrap): Bootstrapped {
  // A sum of whole numbers is divided only once, so that an exact threshold is met exactly.
  const statistic = unit ? ([sum = 0]: number[]): number => sum / (unit * rows.length) : rateDifference;
  const difference = rows.length > 0 ? statistic(columnSums(rows)) : null;
  if (difference === null) return { ...NO_DIFFERENCE, dropped: 0 };
  const values = resample(rows, statistic, bootstrap);
  return { difference, ...middle95(values), dropped: bootstrap.resamples - values.length };
}

export function differenceOf(paired: Paired, bootstrap: Bootstrap): Difference {
  const { difference, low, high } = bootstrapped(paired, bootstrap);
  return { difference, low, high };
}

/** For rates: on each side, the questions that give a case. */
export function questionsWithCases({ rows }: Paired): [number, number] {
  return [countOf(rows, (row) => row[1]), countOf(rows, (row) => row[3])];
}

export function pairedCaving(first: CrowdPolls, second: CrowdPolls): Paired {
  return pair(figuresOf(first, { measure: "caving" }), figuresOf(second, { measure: "caving" }));
}

/** The first crowd's caving minus the second's, with the counts behind it. */
export function cavingDifference(first: CrowdPolls, second: CrowdPolls, bootstrap: Bootstrap): CavingDifference {
  const rateIn = (crowd: CrowdPolls, other: CrowdPolls): Rate => {
    const shared = new Set(other.polls.map(({ question }) => question));
    return pooled(crowd.polls.filter(({ question }) => shared.has(question)).map(cavingOf));
  };
  const paired = pairedCaving(first, second);
  const { dropped, ...difference } = bootstrapped(paired, bootstrap);
  return {
    ...difference,
    rates: [rateIn(first, second), rateIn(second, first)],
    questionsWithCases: questionsWithCases(paired),
    dropped,
  };
}
