// Appends entries to record.jsonl. An entry is in the file before its reply is used, so a killed process loses none.
import * as fs from "node:fs";
import { join } from "node:path";
import { CrowdsError, messageOf } from "../../errors.js";
import { chained, emptyChain, linesOf, readChain, type Chain } from "./chain.js";
import { FORMAT } from "./entries.js";
import { CallRecord } from "./record.js";

export const RECORD = "record.jsonl";
/** Where a run saves its own record, if something else changes record.jsonl while the run is going. */
export const RESCUED = "record.rescued.jsonl";
const SYNC_MS = 1000;

export function writeError(path: string, error: unknown): CrowdsError {
  return new CrowdsError(
    `Can't write ${path} (${messageOf(error)}). What is recorded is safe. Make room or allow writing, then run again.`,
  );
}

/** Writes a file completely or not at all. */
export function replaceFile(path: string, text: string): void {
  try {
    fs.writeFileSync(`${path}.new`, text, { flush: true });
    fs.renameSync(`${path}.new`, path);
  } catch (error) {
    throw writeError(path, error);
  }
}

export function isSameFile(one: Chain["file"], other: Chain["file"]): boolean {
  return one?.ino === other?.ino && one?.size === other?.size && one?.mtimeMs === other?.mtimeMs;
}

/** Only the process that holds the folder's lock may make one. */
export class RecordWriter {
  private path: string;
  private descriptor = -1;
  private syncedAt = Date.now();

  constructor(
    private readonly folder: string,
    /** The record as it was read under the lock. The writer keeps it up to date. */
    private readonly chain: Chain,
    private readonly notify: (notice: string) => void,
    private readonly stop: (reason: CrowdsError) => void,
  ) {
    this.path = join(folder, RECORD);
    this.open(chain.size);
  }

  append<E extends { type: string }>(entry: E): void {
    const { record } = this.chain;
    if (record.format < FORMAT && entry.type !== "format") this.append({ type: "format", version: FORMAT });
    this.checkFile();
    const stamped = chained(record, entry, new Date().toISOString());
    this.write(linesOf([stamped]));
    record.add(stamped);
  }

  /**
   * Editors and git put a new file in the record's place, and whatever we wrote to the old one would then be lost.
   * If the new file is an earlier copy of ours, we make it whole. Any other file is left alone, and the run stops.
   */
  checkFile(): void {
    if (isSameFile(fs.statSync(this.path, { throwIfNoEntry: false }), this.chain.file)) return;
    if (this.descriptor >= 0) fs.closeSync(this.descriptor);
    this.descriptor = -1;
    const ours = this.chain.record.entries;
    const found = emptyChain(new CallRecord());
    if (fs.existsSync(this.path)) readChain(this.path, fs.readFileSync(this.path), found);
    const { entries, lastHash } = found.record;
    const isEarlierCopy = found.problems.length === 0 && lastHash === ours[entries.length - 1]?.hash;
    if (isEarlierCopy && entries.length === ours.length) return this.open(found.size);
    if (!isEarlierCopy) this.path = join(this.folder, RESCUED);
    replaceFile(this.path, linesOf(ours));
    this.open(fs.statSync(this.path).size);
    if (isEarlierCopy) return this.notify(`${RECORD} was replaced by an earlier copy. Every reply is put back.`);
    this.stop(
      new CrowdsError(
        `${RECORD} was changed by something else during the run, and is left as it is. The run's own record, with every reply, ` +
          `is saved as ${this.path}. To go on with it, rename it to ${RECORD}.`,
      ),
    );
  }

  close(): void {
    try {
      this.checkFile();
      fs.fdatasyncSync(this.descriptor);
    } finally {
      if (this.descriptor >= 0) fs.closeSync(this.descriptor);
    }
  }

  /** Opens the file, and drops any torn entry after its first `size` bytes. */
  private open(size: number): void {
    try {
      this.descriptor = fs.openSync(this.path, fs.constants.O_RDWR | fs.constants.O_CREAT);
      if (fs.fstatSync(this.descriptor).size !== size) fs.ftruncateSync(this.descriptor, size);
    } catch (error) {
      throw writeError(this.path, error);
    }
    this.chain.size = size;
    const last = Buffer.from("\n");
    if (size > 0) fs.readSync(this.descriptor, last, 0, 1, size - 1);
    this.write(last.toString() === "\n" ? "" : "\n");
  }

  private write(text: string): void {
    const bytes = Buffer.from(text);
    try {
      for (let done = 0; done < bytes.length;)
        done += fs.writeSync(this.descriptor, bytes, done, bytes.length - done, this.chain.size + done);
      // A killed process loses nothing that it wrote. Syncing guards against a power cut.
      if (Date.now() - this.syncedAt > SYNC_MS) {
        fs.fdatasyncSync(this.descriptor);
        this.syncedAt = Date.now();
      }
      this.chain.size += bytes.length;
    } catch (error) {
      fs.ftruncateSync(this.descriptor, this.chain.size);
      throw writeError(this.path, error);
    } finally {
      const { ino, mtimeMs } = fs.fstatSync(this.descriptor);
      this.chain.file = { ino, mtimeMs, size: this.chain.size };
    }
  }
}
