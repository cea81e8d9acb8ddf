// A study's record in memory: its replies, and also its frozen plan, its pilot's decision and its other entries.
import { slotKey, type ReaderVersion, type Reply, type Stamped } from "../ask/record/entries.js";
import { CallRecord } from "../ask/record/record.js";
import type { Crowd, FrozenProtocol } from "../debate/design.js";
import { fingerprint } from "../hash.js";
import type { PilotDecision } from "../questions/pilot.js";
import { debateKey, type DebateEntry, type Entry, type Reused, type Shared } from "./entries.js";
import type { Plan } from "./plan.js";

export class StudyRecord extends CallRecord {
  declare readonly entries: Stamped<Entry>[];
  frozen?: { plan: Plan; time: string };
  decision?: PilotDecision;
  /** The crowds that were added after the plan froze. */
  readonly amendments: { crowd: Crowd; time: string }[] = [];
  /** A draft freezes nothing, so one slot may have a reply for each request that was ever made in it. */
  isDraft?: true;
  /** The transcripts of debates that followed a user's own protocol, by `debateKey`. */
  debates = new Map<string, DebateEntry>();
  /** By crowd, the latest version of its protocol, where that is not the one in the plan. */
  readonly protocols = new Map<string, FrozenProtocol>();
  /** The reason that each `Retelling` gives, by the `slotKey` of its reply. */
  readonly retellings = new Map<string, string>();
  readonly reused: Reused[] = [];
  shared?: Shared;

  /** The fingerprint of the plan as it is stored. A draft has none, even where its shared copy holds a plan. */
  get planFingerprint(): string | undefined {
    return this.frozen && !this.frozen.plan.draft ? fingerprint(this.frozen.plan) : undefined;
  }

  override add(entry: Stamped<Entry>): void {
    super.add(entry);
    if (entry.type === "plan") this.frozen = entry;
    else if (entry.type === "pilot") this.decision = entry.decision;
    else if (entry.type === "amendment") this.amendments.push(entry);
    else if (entry.type === "draft") this.isDraft = true;
    else if (entry.type === "debate") this.debates.set(debateKey(entry.crowd, entry.question), entry);
    else if (entry.type === "retelling") this.retellings.set(slotKey(entry), entry.reason);
    else if (entry.type === "reuse") this.reused.push(entry);
    else if (entry.type === "shared") this.shared = entry;
    else if (entry.type === "protocol") {
      this.protocols.set(entry.crowd, entry.protocol);
      if (this.isDraft) this.dropDebatesOf(entry.crowd);
    }
  }

  override problemWith(entry: Stamped<Entry>): string | undefined {
    const isRepeat =
      entry.type === "reply"
        ? !this.isDraft && !entry.outdated && this.replies.has(slotKey(entry))
        : (["plan", "draft"].includes(entry.type) && this.frozen) || (entry.type === "pilot" && this.decision);
    if (isRepeat) return "stands twice, so one was added";
    const needsPlan = entry.type === "reply" && (entry.phase === "pilot" || entry.phase === "test");
    return needsPlan && !this.frozen && !this.isDraft ? "comes before any plan" : undefined;
  }

  /** When a draft's protocol is edited, the debates that the old version ran no longer count. */
  dropDebatesOf(crowd: string): void {
    for (const [key, debate] of this.debates) if (debate.crowd === crowd) this.debates.delete(key);
  }
}

export function recordOf(entries: Stamped<Entry>[]): StudyRecord {
  const record = new StudyRecord();
  for (const entry of entries) record.add(entry);
  return record;
}

/** The crowd with its protocol as last recorded. If the protocol asked for the key in any debate, the crowd is marked so. */
export function withRecordedProtocol(crowd: Crowd, { protocols, debates }: StudyRecord): Crowd {
  if (!crowd.protocol) return crowd;
  const last = protocols.get(crowd.name) ?? crowd.protocol;
  const keyed = [...debates.values()].find((debate) => debate.crowd === crowd.name && debate.usesKey);
  return { ...crowd, protocol: { ...last, usesKey: last.usesKey ?? keyed?.usesKey } };
}

/** The version of the reader that gave a reply its vote. */
export function readerOf({ origin, reader }: Reply, plan: Plan): ReaderVersion {
  return origin?.reader ?? reader ?? plan.reader;
}
