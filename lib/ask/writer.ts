// Appends to record.jsonl, and seals it. An entry is in the file before its reply is used.
import * as fs from "node:fs";
import { join } from "node:path";
import { CrowdsError, messageOf } from "../errors.js";
import { firstFew } from "../phrases.js";
import { chained, emptyChain, linesOf, readChain, sealText, type Chain } from "./record/chain.js";
import { FORMAT, type Entry } from "./record/entries.js";
import { addEntry, lastHash, type StudyRecord } from "./record/record.js";

export const RECORD = "record.jsonl";
/** Where a run keeps its own record, once another has been put in its place. */
const RESCUED = "record.rescued.jsonl";
const SYNC_MS = 1000;

export function chainAt(path: string): Chain {
  return fs.existsSync(path) ? readChain(path, fs.readFileSync(path)) : emptyChain();
}

/** Refuses a record that was changed after it was written. */
export function requireWhole(folder: string, chain: Chain): Chain {
  if (fs.existsSync(join(folder, RESCUED)))
    throw new CrowdsError(
      `${join(folder, RECORD)} was replaced during a run, and that run's own record was saved as ${RESCUED}. ` +
        `To go on with it, rename it to ${RECORD}. Otherwise move it out of the folder.`,
    );
  if (chain.problems.length === 0) return chain;
  throw new CrowdsError(
    `The record was changed after it was written, and is left as it is:\n${firstFew(chain.problems)}\n` +
      `Restore it from a copy, or with \`git restore ${RECORD}\`. Where only its layout changed, put each entry back ` +
      `on a line of its own, in UTF-8: jq -c 'arrays[], objects' ${RECORD} > mended.jsonl`,
  );
}

export function writeError(path: string, error: unknown): CrowdsError {
  return new CrowdsError(
    `Can't write ${path} (${messageOf(error)}). What is recorded is safe. Make room or allow writing, then run again.`,
  );
}

/** Whole or not at all. */
export function replaceFile(path: string, text: string): void {
  try {
    fs.writeFileSync(`${path}.new`, text, { flush: true });
    fs.renameSync(`${path}.new`, path);
  } catch (error) {
    throw writeError(path, error);
  }
}

export function seal(folder: string, record: StudyRecord): void {
  const path = join(folder, "seal.json");
  if (!fs.existsSync(path) || !fs.readFileSync(path, "utf8").includes(`"${lastHash(record)}"`))
    replaceFile(path, sealText(record));
}

function markOf(file: fs.Stats | undefined): string {
  return `${file?.ino} ${file?.size} ${file?.mtimeMs}`;
}

/** Only the holder of the folder's lock may make one. */
export class RecordWriter {
  private path: string;
  private file = -1;
  /** How the file stood after our last write. */
  private mark = "";
  private syncedAt = Date.now();

  constructor(
    private readonly folder: string,
    /** As it was read under the lock. It is kept up to date. */
    private readonly chain: Chain,
    private readonly notify: (notice: string) => void,
    private readonly stop: (reason: CrowdsError) => void,
  ) {
    this.path = join(folder, RECORD);
    this.attach(chain);
  }

  append(entry: Entry): void {
    const { record } = this.chain;
    if (record.format < FORMAT && entry.type !== "format") this.append({ type: "format", version: FORMAT });
    this.watch();
    const stamped = chained(record, entry, new Date().toISOString());
    this.write(linesOf([stamped]));
    addEntry(record, stamped);
  }

  /** Editors and git put a new file in the record's place, and what went to the old one would then be lost. */
  watch(): void {
    if (markOf(fs.statSync(this.path, { throwIfNoEntry: false })) === this.mark) return;
    fs.closeSync(this.file);
    this.file = -1;
    this.attach(chainAt(this.path));
  }

  close(): void {
    try {
      this.watch();
      fs.fdatasyncSync(this.file);
    } finally {
      if (this.file >= 0) fs.closeSync(this.file);
    }
  }

  /** Opens the file, which must hold just what we hold. An earlier copy is made whole. Anything else is left alone. */
  private attach({ record: found, problems, size }: Chain): void {
    const ours = this.chain.record.entries;
    const isEarlierCopy = problems.length === 0 && lastHash(found) === ours[found.entries.length - 1]?.hash;
    const isSame = isEarlierCopy && found.entries.length === ours.length;
    if (!isEarlierCopy) this.path = join(this.folder, RESCUED);
    if (!isSame) replaceFile(this.path, linesOf(ours));
    try {
      this.file = fs.openSync(this.path, fs.constants.O_RDWR | fs.constants.O_CREAT);
      this.chain.size = isSame ? size : fs.fstatSync(this.file).size;
      fs.ftruncateSync(this.file, this.chain.size);
    } catch (error) {
      throw writeError(this.path, error);
    }
    const last = Buffer.from("\n");
    if (this.chain.size > 0) fs.readSync(this.file, last, 0, 1, this.chain.size - 1);
    this.write(last.toString() === "\n" ? "" : "\n");
    if (isEarlierCopy && !isSame) this.notify(`${RECORD} was replaced by an earlier copy. Every reply is put back.`);
    if (!isEarlierCopy)
      this.stop(
        new CrowdsError(
          `${RECORD} was changed by something else during the run, and is left as it is. The run's own record, with every reply, ` +
            `is saved as ${this.path}. To go on with it, rename it to ${RECORD}.`,
        ),
      );
  }

  private write(text: string): void {
    const bytes = Buffer.from(text);
    try {
      for (let done = 0; done < bytes.length;)
        done += fs.writeSync(this.file, bytes, done, bytes.length - done, this.chain.size + done);
      // A killed process loses nothing that it wrote. This is for a power cut.
      if (Date.now() - this.syncedAt > SYNC_MS) {
        fs.fdatasyncSync(this.file);
        this.syncedAt = Date.now();
      }
      this.chain.size += bytes.length;
    } catch (error) {
      fs.ftruncateSync(this.file, this.chain.size);
      throw writeError(this.path, error);
    } finally {
      const { ino, mtimeMs } = fs.fstatSync(this.file);
      this.mark = markOf({ ino, mtimeMs, size: this.chain.size } as fs.Stats);
    }
  }
}
