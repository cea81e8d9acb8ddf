// A study's record in memory: its replies, its frozen plan and its pilot's decision. docs/record.md describes the file.
import { slotKey, type CallEntry, type Stamped } from "../ask/record/entries.js";
import { CallRecord } from "../ask/record/record.js";
import type { Crowd } from "../debate/design.js";
import { fingerprint } from "../hash.js";
import type { PilotDecision } from "../questions/pilot.js";
import type { Plan } from "./plan.js";

export type StudyEntry =
  | CallEntry
  | { type: "plan"; plan: Plan }
  | { type: "pilot"; decision: PilotDecision }
  | { type: "amendment"; crowd: Crowd };

export const STANDS_TWICE = "stands twice, so one was added";

export class StudyRecord extends CallRecord {
  frozen?: { plan: Plan; time: string };
  decision?: PilotDecision;
  /** The crowds that were added after the plan froze. */
  readonly amendments: { crowd: Crowd; time: string }[] = [];

  /** The fingerprint of the plan as it is stored. A draft has none, even where its shared copy holds a plan. */
  get planFingerprint(): string | undefined {
    return this.frozen && !this.frozen.plan.draft ? fingerprint(this.frozen.plan) : undefined;
  }

  override add(given: Stamped): void {
    super.add(given);
    const entry = given as Stamped<StudyEntry>;
    if (entry.type === "plan") this.frozen = entry;
    if (entry.type === "pilot") this.decision = entry.decision;
    if (entry.type === "amendment") this.amendments.push(entry);
  }

  override problemWith(given: Stamped): string | undefined {
    const entry = given as Stamped<StudyEntry>;
    if ((entry.type === "plan" && this.frozen) || (entry.type === "pilot" && this.decision)) return STANDS_TWICE;
    if (entry.type !== "reply") return undefined;
    if (!entry.outdated && this.replies.has(slotKey(entry))) return STANDS_TWICE;
    return ["pilot", "test"].includes(entry.phase) && !this.frozen ? "comes before any plan" : undefined;
  }
}
