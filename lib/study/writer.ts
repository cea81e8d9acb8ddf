// Appends to record.jsonl. An entry is in the file before its reply is used.
import { closeSync, fdatasyncSync, ftruncateSync, openSync, readSync, writeSync } from "node:fs";
import { CrowdsError, messageOf } from "../errors.js";
import { FORMAT, type Entry } from "./entries.js";
import { addEntry, chainHash, type StudyRecord } from "./record.js";

const SYNC_MS = 1000;

export function writeError(path: string, error: unknown): CrowdsError {
  return new CrowdsError(
    `Can't write ${path} (${messageOf(error)}). What is recorded is safe. Make room or allow writing, then run again.`,
  );
}

/** Only the holder of the folder's lock may make one. */
export class RecordWriter {
  private readonly file: number;
  private needsLineEnd = false;
  private syncedAt = Date.now();

  constructor(private readonly record: StudyRecord) {
    try {
      closeSync(openSync(record.path, "a"));
      this.file = openSync(record.path, "r+");
      ftruncateSync(this.file, record.size);
      const last = Buffer.alloc(1);
      this.needsLineEnd =
        record.size > 0 && readSync(this.file, last, 0, 1, record.size - 1) === 1 && last.toString() !== "\n";
    } catch (error) {
      throw writeError(record.path, error);
    }
  }

  append(entry: Entry): void {
    const { record } = this;
    if (record.hashes.length === 0 && entry.type !== "format") this.append({ type: "format", version: FORMAT });
    const content = { ...entry, time: new Date().toISOString() };
    const stamped = { ...content, hash: chainHash(record.hashes.at(-1), content) };
    const line = Buffer.from(`${this.needsLineEnd ? "\n" : ""}${JSON.stringify(stamped)}\n`);
    try {
      // At the end of the last whole entry, so that a write that failed half way is written over by the next.
      for (let done = 0; done < line.length;)
        done += writeSync(this.file, line, done, line.length - done, record.size + done);
      if (Date.now() - this.syncedAt > SYNC_MS) this.sync();
    } catch (error) {
      ftruncateSync(this.file, record.size);
      throw writeError(record.path, error);
    }
    this.needsLineEnd = false;
    record.size += line.length;
    addEntry(record, stamped);
  }

  /** A killed process loses nothing that it wrote. This is for a power cut. */
  private sync(): void {
    fdatasyncSync(this.file);
    this.syncedAt = Date.now();
  }

  close(): void {
    try {
      this.sync();
    } finally {
      closeSync(this.file);
    }
  }
}
