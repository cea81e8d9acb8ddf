// What a study has recorded, by kind of entry.
import type { Crowd, FrozenProtocol, Plan } from "../../debate/plan.js";
import type { PilotDecision } from "../../questions/pilot.js";
import {
  debateKey,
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
