// Reads record.jsonl, and checks its chain of hashes.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Crowd } from "../debate/design.js";
import type { PilotDecision } from "../debate/pilot.js";
import { CrowdsError } from "../errors.js";
import { sha256 } from "../hash.js";
import { isObject } from "../lists.js";
import { describeSlot, FORMAT, slotKey, type Entry, type Loss, type Reply, type Stamped } from "./entries.js";
import type { Plan } from "./plan.js";

export interface StudyRecord {
  path: string;
  frozen?: { plan: Plan; time: string };
  decision?: PilotDecision;
  amendments: { crowd: Crowd; time: string }[];
  probes: Reply[];
  /** Pilot and test replies, by `slotKey`. */
  replies: Map<string, Reply>;
  losses: Loss[];
  /** Each entry's hash, in order. */
  hashes: string[];
  /** Bytes up to the end of the last whole entry. Any after it are a torn line. */
  size: number;
  /** What shows that the file was changed after it was written. */
  problems: string[];
}

/** Over the parsed entry, so that line ends and spacing don't matter. */
export function chainHash(previous: string | undefined, entry: object): string {
  return sha256((previous ?? "") + JSON.stringify(entry));
}

export function addEntry(record: StudyRecord, entry: Stamped): void {
  record.hashes.push(entry.hash);
  if (entry.type === "plan") record.frozen = entry;
  else if (entry.type === "pilot") record.decision = entry.decision;
  else if (entry.type === "amendment") record.amendments.push(entry);
  else if (entry.type === "loss") record.losses.push(entry);
  else if (entry.type === "reply" && entry.phase === "probe") record.probes.push(entry);
  else if (entry.type === "reply") record.replies.set(slotKey(entry), entry);
}

function describeEntry(entry: Entry): string {
  return entry.type === "reply" ? describeSlot(entry) : `the ${entry.type} entry`;
}

function parseEntry(line: string): Stamped | undefined {
  try {
    const entry: unknown = JSON.parse(line);
    return isObject(entry) && typeof entry.type === "string" && typeof entry.hash === "string"
      ? (entry as unknown as Stamped)
      : undefined;
  } catch {
    return undefined;
  }
}

function problemWith(record: StudyRecord, entry: Stamped): string | undefined {
  const { hash, ...content } = entry;
  const isRepeat =
    entry.type === "reply"
      ? record.replies.has(slotKey(entry))
      : (entry.type === "plan" && record.frozen) || (entry.type === "pilot" && record.decision);
  if (isRepeat) return `${describeEntry(entry)} stands twice, so one was added`;
  if (hash !== chainHash(record.hashes.at(-1), content))
    return `${describeEntry(entry)} was edited or added, or an entry just before it was removed`;
  return entry.type === "reply" && entry.phase !== "probe" && !record.frozen
    ? `${describeEntry(entry)} comes before any plan`
    : undefined;
}

export function readRecord(folder: string): StudyRecord {
  const path = join(folder, "record.jsonl");
  const record: StudyRecord = {
    path,
    amendments: [],
    probes: [],
    replies: new Map(),
    losses: [],
    hashes: [],
    size: 0,
    problems: [],
  };
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  let unreadable: string[] = [];
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf("\n", start) + 1 || bytes.length;
    const text = bytes.toString("utf8", start, end).trim();
    start = end;
    const entry = parseEntry(text);
    if (!entry) {
      if (text) unreadable.push(`${path}, line ${line}: this is not an entry.`);
      continue;
    }
    if (entry.type === "format" && entry.version > FORMAT) {
      throw new CrowdsError(
        `${path} has format ${entry.version}, and this release reads up to ${FORMAT}. Update crowds-of-minds.`,
      );
    }
    const problem = problemWith(record, entry);
    record.problems.push(...unreadable, ...(problem ? [`${path}, line ${line}: ${problem}.`] : []));
    unreadable = [];
    addEntry(record, entry);
    record.size = end;
  }
  // A crash can tear the last line, and only the last.
  if (unreadable.length > 1) record.problems = record.problems.concat(unreadable);
  return record;
}
