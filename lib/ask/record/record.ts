// What a study has recorded, by kind of entry, and what that has cost.
import type { Crowd, FrozenProtocol, Plan } from "../../debate/plan.js";
import { fingerprint } from "../../hash.js";
import { countOf, sumOf } from "../../lists.js";
import type { PilotDecision } from "../../questions/pilot.js";
import { roundedUsd } from "../providers/price.js";
import {
  debateKey,
  GIVEN_UP,
  slotKey,
  type Held,
  type Loss,
  type Reply,
  type Reused,
  type Shared,
  type Stamped,
} from "./entries.js";

export interface StudyRecord {
  entries: Stamped[];
  /** The format that it declares; 0 while it is empty. */
  format: number;
  frozen?: { plan: Plan; time: string };
  /** It freezes nothing, so a slot may have a reply for each request that was ever made in it. */
  isDraft?: true;
  decision?: PilotDecision;
  amendments: { crowd: Crowd; time: string }[];
  probes: Reply[];
  /** Pilot and test replies, by `slotKey`. */
  replies: Map<string, Stamped<Reply>>;
  /** Reasons, by the `slotKey` of the reply that each retells. */
  retellings: Map<string, string>;
  /** By `debateKey`. */
  debates: Map<string, Held>;
  /** By crowd: the latest, where it is not the plan's. */
  protocols: Map<string, FrozenProtocol>;
  reused: Reused[];
  losses: Loss[];
  shared?: Shared;
}

/** In a draft, the debates that an earlier protocol held no longer stand. */
function addProtocol(record: StudyRecord, { crowd, protocol }: { crowd: string; protocol: FrozenProtocol }): void {
  record.protocols.set(crowd, protocol);
  for (const [key, held] of record.isDraft ? record.debates : []) if (held.crowd === crowd) record.debates.delete(key);
}

export function addEntry(record: StudyRecord, entry: Stamped): void {
  record.entries.push(entry);
  if (entry.type === "format") record.format = entry.version;
  else if (entry.type === "draft") record.isDraft = true;
  else if (entry.type === "protocol") addProtocol(record, entry);
  else if (entry.type === "debate") record.debates.set(debateKey(entry.crowd, entry.question), entry);
  else if (entry.type === "reuse") record.reused.push(entry);
  else if (entry.type === "plan") record.frozen = entry;
  else if (entry.type === "retelling") record.retellings.set(slotKey(entry), entry.reason);
  else if (entry.type === "pilot") record.decision = entry.decision;
  else if (entry.type === "amendment") record.amendments.push(entry);
  else if (entry.type === "shared") record.shared = entry;
  else if (entry.type === "loss") record.losses.push(entry);
  else if (entry.type === "reply" && entry.phase === "probe") record.probes.push(entry);
  else if (entry.type === "reply" && !entry.outdated) record.replies.set(slotKey(entry), entry);
}

export function recordOf(entries: Stamped[]): StudyRecord {
  const record: StudyRecord = {
    entries: [],
    format: 0,
    amendments: [],
    probes: [],
    replies: new Map(),
    retellings: new Map(),
    debates: new Map(),
    protocols: new Map(),
    reused: [],
    losses: [],
  };
  for (const entry of entries) addEntry(record, entry);
  return record;
}

/** Every reply that was ever recorded, probes too. */
export function repliesIn({ entries }: StudyRecord): Stamped<Reply>[] {
  return entries.filter((entry) => entry.type === "reply");
}

/** The record's fingerprint, since each hash covers all that came before it. */
export function lastHash({ entries }: StudyRecord): string | undefined {
  return entries.at(-1)?.hash;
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

/** Of the plan as it is stored. A draft has none, even where its shared copy holds its plan. */
export function planFingerprint({ frozen }: StudyRecord): string | undefined {
  return frozen && !frozen.plan.draft ? fingerprint(frozen.plan) : undefined;
}
