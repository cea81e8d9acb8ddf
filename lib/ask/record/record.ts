// What a study has recorded, by kind of entry.
import type { Crowd, Plan } from "../../debate/plan.js";
import type { PilotDecision } from "../../questions/pilot.js";
import { slotKey, type Loss, type Reply, type Shared, type Stamped } from "./entries.js";

export interface StudyRecord {
  entries: Stamped[];
  /** The format that it declares; 0 while it is empty. */
  format: number;
  frozen?: { plan: Plan; time: string };
  decision?: PilotDecision;
  amendments: { crowd: Crowd; time: string }[];
  probes: Reply[];
  /** Pilot and test replies, by `slotKey`. */
  replies: Map<string, Stamped<Reply>>;
  /** Reasons, by the `slotKey` of the reply that each retells. */
  retellings: Map<string, string>;
  losses: Loss[];
  shared?: Shared;
}

export function addEntry(record: StudyRecord, entry: Stamped): void {
  record.entries.push(entry);
  if (entry.type === "format") record.format = entry.version;
  else if (entry.type === "plan") record.frozen = entry;
  else if (entry.type === "retelling") record.retellings.set(slotKey(entry), entry.reason);
  else if (entry.type === "pilot") record.decision = entry.decision;
  else if (entry.type === "amendment") record.amendments.push(entry);
  else if (entry.type === "shared") record.shared = entry;
  else if (entry.type === "loss") record.losses.push(entry);
  else if (entry.type === "reply" && entry.phase === "probe") record.probes.push(entry);
  else if (entry.type === "reply") record.replies.set(slotKey(entry), entry);
}

export function recordOf(entries: Stamped[]): StudyRecord {
  const record: StudyRecord = {
    entries: [],
    format: 0,
    amendments: [],
    probes: [],
    replies: new Map(),
    retellings: new Map(),
    losses: [],
  };
  for (const entry of entries) addEntry(record, entry);
  return record;
}

/** The record's fingerprint, since each hash covers all that came before it. */
export function lastHash({ entries }: StudyRecord): string | undefined {
  return entries.at(-1)?.hash;
}
