// A study's record, with the entries that extras add to it.
import { slotKey, type ReaderVersion, type Reply, type Stamped } from "../../lib/ask/record/entries.js";
import type { Crowd } from "../../lib/debate/design.js";
import type { Plan } from "../../lib/study/plan.js";
import { STANDS_TWICE, StudyRecord } from "../../lib/study/record.js";
import type { FrozenProtocol } from "../protocols/frozen.js";
import { debateKey, type DebateEntry, type Entry, type Reused, type Shared } from "./entries.js";

export class ExtendedRecord extends StudyRecord {
  declare readonly entries: Stamped<Entry>[];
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

  override add(entry: Stamped<Entry>): void {
    super.add(entry);
    if (entry.type === "draft") this.isDraft = true;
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
    if (entry.type === "draft" && this.frozen) return STANDS_TWICE;
    return entry.type === "reply" && this.isDraft ? undefined : super.problemWith(entry);
  }

  /** When a draft's protocol is edited, the debates that the old version ran no longer count. */
  dropDebatesOf(crowd: string): void {
    for (const [key, debate] of this.debates) if (debate.crowd === crowd) this.debates.delete(key);
  }
}

export function recordOf(entries: Stamped<Entry>[]): ExtendedRecord {
  const record = new ExtendedRecord();
  for (const entry of entries) record.add(entry);
  return record;
}

/** The crowd with its protocol as last recorded. If the protocol asked for the key in any debate, the crowd is marked so. */
export function withRecordedProtocol(crowd: Crowd, { protocols, debates }: ExtendedRecord): Crowd {
  if (!crowd.protocol) return crowd;
  const last = protocols.get(crowd.name) ?? crowd.protocol;
  const keyed = [...debates.values()].find((debate) => debate.crowd === crowd.name && debate.usesKey);
  return { ...crowd, protocol: { ...last, usesKey: last.usesKey ?? keyed?.usesKey } };
}

/** The version of the reader that gave a reply its vote. */
export function readerOf({ origin, reader }: Reply, plan: Plan): ReaderVersion {
  return origin?.reader ?? reader ?? plan.reader;
}
