// Reads the lines of record.jsonl. Each entry's hash also covers the hash before it, so the entries form a chain, and
// any edit breaks it.
import { CrowdsError } from "../../errors.js";
import { sha256 } from "../../hash.js";
import { isObject } from "../../lists.js";
import { describeSlot, FORMAT, type CallEntry, type Stamped } from "./entries.js";
import type { CallRecord } from "./record.js";

/** A record, as far as it has been read from its file. */
export interface Chain<R extends CallRecord = CallRecord> {
  record: R;
  /** The bytes up to the end of the last whole entry. Unless there are problems, any later bytes are a torn entry. */
  size: number;
  /** The signs that the file was changed after it was written. */
  problems: string[];
  /** The file as it stood when we last read it or wrote to it. */
  file?: { ino: number; size: number; mtimeMs: number };
}

/** An entry's hash. It is taken over the parsed entry, so that spacing and line ends don't matter. */
export function chainHash(previous: string | undefined, entry: object): string {
  return sha256((previous ?? "") + JSON.stringify(entry));
}

/** Stamps an entry, so that it follows the record's last. */
export function chained<E extends { type: string }>(record: CallRecord, entry: E, time: string): Stamped<E> {
  const content = { ...entry, time, hash: undefined };
  return { ...content, hash: chainHash(record.lastHash, content) };
}

export function linesOf(entries: Stamped[]): string {
  return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
}

function parseEntry(line: string): Stamped<CallEntry> | undefined {
  try {
    const entry: unknown = JSON.parse(line);
    const isEntry = isObject(entry) && typeof entry.type === "string" && typeof entry.hash === "string";
    return isEntry ? (entry as unknown as Stamped<CallEntry>) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Whether a line is only the start of an entry, as a crash in mid-write leaves it. Every whole entry ends with its
 * hash.
 */
function isTorn(line: string): boolean {
  // A stray control character, a complete hash, or the start of a second entry means that the line was damaged in some other way.
  return '{"type":"'.startsWith(line.slice(0, 9)) && !/[\r\0]|"hash":\s*"[^"]*"\s*[},]|.\{"type":"reply"/.test(line);
}

function problemWith(record: CallRecord, entry: Stamped<CallEntry>): string | undefined {
  const { hash, ...content } = entry;
  const isChained = hash === chainHash(record.lastHash, content);
  const problem =
    record.problemWith?.(entry) ?? (!isChained && "was edited or added, or an entry just before it was removed");
  if (!problem) return undefined;
  return `${entry.type === "reply" ? describeSlot(entry) : `the ${entry.type} entry`} ${problem}`;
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

export function emptyChain<R extends CallRecord>(record: R): Chain<R> {
  return { record, size: 0, problems: [] };
}

/** Adds the entries in `bytes` to the chain. Those bytes must follow its last whole entry. `path` is for messages. */
export function readChain(path: string, bytes: Uint8Array, chain: Chain): void {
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
    // If the reason is the whole text, both can share one string, which saves memory.
    if (entry.type === "reply" && entry.reason === entry.text) entry.reason = entry.text;
    record.add(entry);
    chain.size = offset + end;
  }
  if (endsTorn) chain.problems.pop();
}
