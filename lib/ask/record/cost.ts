// What a study has cost so far.
import { countOf, sumOf } from "../../lists.js";
import { roundedUsd } from "../providers/route.js";
import { GIVEN_UP, type Reply } from "./entries.js";
import type { StudyRecord } from "./record.js";

export interface Cost {
  /** Pilot and test calls that got a reply. */
  calls: number;
  probes: number;
  /** Replies that were taken from other studies. They are in no other figure here. */
  reused: number;
  /** For all of them, and for failed calls whose charge is known. Null where any reply's cost is unknown. */
  usd: number | null;
  /** The most that may have been charged beyond the known sum, by calls that were cut off or reported no usage. */
  unconfirmedUsd: number;
}

/** The replies to the study's own calls. */
export function repliesOf(record: StudyRecord): Reply[] {
  return [...record.probes, ...record.replies.values()].filter(({ origin }) => !origin);
}

export function usdOf(entries: { usd?: number | null }[]): number | null {
  return entries.some(({ usd }) => usd === null) ? null : roundedUsd(sumOf(entries, ({ usd }) => usd ?? 0));
}

export function costOf(records: StudyRecord[]): Cost {
  const entries = records.flatMap((record) => [...repliesOf(record), ...record.losses]);
  const replies = records.flatMap((record) => [...record.replies.values()]);
  return {
    calls: countOf(replies, ({ finish, origin }) => finish !== GIVEN_UP && !origin),
    probes: sumOf(records, ({ probes }) => probes.length),
    reused: countOf(replies, ({ origin }) => origin),
    usd: usdOf(entries),
    unconfirmedUsd: roundedUsd(sumOf(entries, ({ atMost }) => atMost ?? 0)),
  };
}

/** What counts against the budget: every known charge, and every charge that can't be ruled out. */
export function spentOf(record: StudyRecord): number {
  return sumOf([...repliesOf(record), ...record.losses], ({ usd, atMost }) => usd ?? atMost ?? 0);
}
