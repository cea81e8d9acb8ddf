// Reads the bytes of record.jsonl, and checks its chain of hashes and its seal.
import { CrowdsError } from "../../errors.js";
import { sha256 } from "../../hash.js";
import { isObject } from "../../lists.js";
import { describeSlot, FORMAT, slotKey, type Entry, type Stamped } from "./entries.js";
import { addEntry, lastHash, recordOf, type StudyRecord } from "./record.js";

export interface Chain {
  record: StudyRecord;
  /** Bytes up to the end of the last whole entry. Where there is no problem, any after it are a torn entry. */
  size: number;
  /** What shows that the file was changed after it was written. */
  problems: string[];
}

/** Over the parsed entry, so that spacing and CRLF don't matter. */
export function chainHash(previous: string | undefined, entry: object): string {
  return sha256((previous ?? "") + JSON.stringify(entry));
}

/** The entry as it follows the record's last. */
export function chained(record: StudyRecord, entry: Entry, time: string): Stamped {
  const content = { ...entry, time, hash: undefined };
  return { ...content, hash: chainHash(lastHash(record), content) };
}

export function linesOf(entries: Stamped[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

function parseEntry(line: string): Stamped | undefined {
  try {
    const entry: unknown = JSON.parse(line);
    const isEntry = isObject(entry) && typeof entry.type === "string" && typeof entry.hash === "string";
    return isEntry ? (entry as unknown as Stamped) : undefined;
  } catch {
    return undefined;
  }
}

/** The start of one entry, as a crash leaves it. A hash ends every whole entry. */
function isTorn(line: string): boolean {
  return '{"type":"'.startsWith(line.slice(0, 9)) && !/[\r\0]|"hash":\s*"[^"]*"\s*[},]|.\{"type":"reply"/.test(line);
}

function problemWith(record: StudyRecord, entry: Stamped): string | undefined {
  const { hash, ...content } = entry;
  const name = entry.type === "reply" ? describeSlot(entry) : `the ${entry.type} entry`;
  const isRepeat =
    entry.type === "reply"
      ? !record.isDraft && !entry.outdated && record.replies.has(slotKey(entry))
      : (["plan", "draft"].includes(entry.type) && record.frozen) || (entry.type === "pilot" && record.decision);
  if (isRepeat) return `${name} stands twice, so one was added`;
  if (hash !== chainHash(lastHash(record), content))
    return `${name} was edited or added, or an entry just before it was removed`;
  return entry.type === "reply" && ["pilot", "test"].includes(entry.phase) && !record.frozen && !record.isDraft
    ? `${name} comes before any plan`
    : undefined;
}

function* linesIn(saved: Uint8Array): Generator<{ text: string; end: number }> {
  // A power cut may leave zeros at the end.
  const bytes = saved.subarray(0, saved.findLastIndex((byte) => byte !== 0) + 1);
  const decoder = new TextDecoder();
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf(10, start) + 1 || bytes.length;
    yield { text: decoder.decode(bytes.subarray(start, end)).trim(), end };
  }
}

export function emptyChain(): Chain {
  return { record: recordOf([]), size: 0, problems: [] };
}

/** Takes up `bytes`, which follow the chain's last whole entry. `path` is for messages. */
export function readChain(path: string, bytes: Uint8Array, chain = emptyChain()): Chain {
  const { record, size: offset } = chain;
  let line = record.entries.length;
  let endsTorn = false;
  for (const { text, end } of linesIn(bytes)) {
    line++;
    if (!text) continue;
    const entry = parseEntry(text);
    if (entry?.type === "format" && entry.version > FORMAT)
      throw new CrowdsError(
        `${path} has format ${entry.version}, and this release reads up to ${FORMAT}. Update crowds-of-minds.`,
      );
    const problem = entry ? problemWith(record, entry) : "this line is not one whole entry";
    if (problem) chain.problems.push(`${path}, line ${line}: ${problem}.`);
    endsTorn = !entry && isTorn(text);
    if (!entry) continue;
    // Where peers see the whole reply, one copy of its words will do.
    if (entry.type === "reply" && entry.reason === entry.text) entry.reason = entry.text;
    addEntry(record, entry);
    chain.size = offset + end;
  }
  if (endsTorn) chain.problems.pop();
  return chain;
}

/** seal.json names the last entry of a finished record. A chain alone can't show that its end was cut off. */
export function sealText(record: StudyRecord): string {
  return `${JSON.stringify({ entries: record.entries.length, record: lastHash(record) }, null, 2)}\n`;
}

export function sealProblem(path: string, seal: string, { entries }: StudyRecord): string | undefined {
  const sealed = /"record":\s*"([0-9a-f]{64})"/.exec(seal)?.[1];
  if (!sealed) return `${path} can't be read. If the record itself is whole, delete it, and the next run seals again.`;
  if (entries.some(({ hash }) => hash === sealed)) return undefined;
  return `${path} names an entry that the record no longer has: the finished record was cut short or rewritten.`;
}
