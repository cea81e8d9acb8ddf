// seal.json names the last entry of a finished record. A chain alone can't show that its end was cut off.
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { StudyRecord } from "./record.js";
import { writeError } from "./writer.js";

function pathOf(record: StudyRecord): string {
  return join(dirname(record.path), "seal.json");
}

/** The hash that the seal names: undefined without a seal, and "" for one that can't be read. */
export function sealedHash(record: StudyRecord): string | undefined {
  if (!existsSync(pathOf(record))) return undefined;
  return /"record":\s*"([0-9a-f]{64})"/.exec(readFileSync(pathOf(record), "utf8"))?.[1] ?? "";
}

export function sealProblem(record: StudyRecord): string | undefined {
  const hash = sealedHash(record);
  if (hash === undefined || record.hashes.includes(hash)) return undefined;
  return `${pathOf(record)} names an entry that the record no longer has: the finished record was cut short or rewritten.`;
}

export function seal(record: StudyRecord): void {
  const [path, hash] = [pathOf(record), record.hashes.at(-1)];
  if (sealedHash(record) === hash) return;
  try {
    writeFileSync(`${path}.new`, `${JSON.stringify({ entries: record.hashes.length, record: hash }, null, 2)}\n`);
    renameSync(`${path}.new`, path);
  } catch (error) {
    throw writeError(path, error);
  }
}
