// What record.jsonl holds, in memory, and what its calls have cost.
import { countOf, sumOf } from "../../lists.js";
import { roundedUsd } from "../providers/price.js";
import { GIVEN_UP, slotKey, type CallEntry, type Loss, type Reply, type Stamped } from "./entries.js";

export class CallRecord {
  readonly entries: Stamped[] = [];
  /** The version of the format that it declares, or 0 while it is empty. */
  format = 0;
  /** Every reply that was ever recorded, in order. */
  readonly allReplies: Stamped<Reply>[] = [];
  /** The trial calls that checked a model's settings. */
  readonly probes: Reply[] = [];
  /** The other replies, by `slotKey`. This is what the cache looks in. */
  replies = new Map<string, Stamped<Reply>>();
  readonly losses: Loss[] = [];
  /** The dollars that count against the budget: every known charge, and every charge that can't be ruled out. */
  spent = 0;

  /** The record's fingerprint, since each hash covers all that came before it. */
  get lastHash(): string | undefined {
    return this.entries.at(-1)?.hash;
  }

  add(given: Stamped): void {
    const entry = given as Stamped<CallEntry>;
    this.entries.push(entry);
    if (entry.type === "format") this.format = entry.version;
    if (entry.type === "loss") {
      this.losses.push(entry);
      this.spent += entry.usd ?? entry.atMost ?? 0;
    }
    if (entry.type !== "reply") return;
    this.allReplies.push(entry);
    // A reply that was taken from another study was paid for there.
    if (!entry.origin) this.spent += entry.usd ?? entry.atMost ?? 0;
    if (entry.phase === "probe") this.probes.push(entry);
    else if (!entry.outdated) this.replies.set(slotKey(entry), entry);
  }

  /** Why no run could have written this entry next. Only a study has such rules. */
  problemWith?(entry: Stamped): string | undefined;
}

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

export function costOf(records: CallRecord[]): Cost {
  const replies = records.flatMap(({ allReplies }) => allReplies);
  const paid = replies.filter(({ origin }) => !origin);
  const entries = [...paid, ...records.flatMap(({ losses }) => losses)];
  return {
    calls: countOf(paid, ({ finish, phase }) => finish !== GIVEN_UP && phase !== "probe"),
    probes: sumOf(records, ({ probes }) => probes.length),
    reused: replies.length - paid.length,
    usd: entries.some(({ usd }) => usd === null) ? null : roundedUsd(sumOf(entries, ({ usd }) => usd ?? 0)),
    unconfirmedUsd: roundedUsd(sumOf(entries, ({ atMost }) => atMost ?? 0)),
  };
}
