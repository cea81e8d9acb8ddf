// What a record has cost so far.
import { countOf, sumOf } from "../../lists.js";
import { roundedUsd } from "../providers/route.js";
import { GIVEN_UP, type Reply } from "./entries.js";
import { repliesIn, type StudyRecord } from "./record.js";

export interface Cost {
  /** Pilot and test calls that got a reply. In a draft, that includes those which an edit has outdated. */
  calls: number;
  probes: number;
  /** Replies that were taken from other studies. They are in no other figure here. */
  reused: number;
  /** For all of them, and for failed calls whose charge is known. Null where any reply's cost is unknown. */
  usd: number | null;
  /** The most that may have been charged beyond the known sum, by calls that were cut off or reported no usage. */
  unconfirmedUsd: number;
}

/** The replies to the record's own calls. */
export function paidFor(record: StudyRecord): Reply[] {
  return repliesIn(record).filter(({ origin }) => !origin);
}

export function costOf(records: StudyRecord[]): Cost {
  const paid = records.flatMap(paidFor);
  const entries = [...paid, ...records.flatMap(({ losses }) => losses)];
  return {
    calls: countOf(paid, ({ finish, phase }) => finish !== GIVEN_UP && phase !== "probe"),
    probes: sumOf(records, ({ probes }) => probes.length),
    reused: records.flatMap(repliesIn).length - paid.length,
    usd: entries.some(({ usd }) => usd === null) ? null : roundedUsd(sumOf(entries, ({ usd }) => usd ?? 0)),
    unconfirmedUsd: roundedUsd(sumOf(entries, ({ atMost }) => atMost ?? 0)),
  };
}

/** What counts against the budget: every known charge, and every charge that can't be ruled out. */
export function spentOf(record: StudyRecord): number {
  return sumOf([...paidFor(record), ...record.losses], ({ usd, atMost }) => usd ?? atMost ?? 0);
}
