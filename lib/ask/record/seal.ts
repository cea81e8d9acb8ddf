// seal.json names the last entry of a finished record. The chain of hashes alone can't show that a record's end was cut off.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CallRecord } from "./record.js";
import { replaceFile } from "./writer.js";

const SEAL = "seal.json";

export function sealText({ entries, lastHash }: CallRecord): string {
  return `${JSON.stringify({ entries: entries.length, record: lastHash }, null, 2)}\n`;
}

export function seal(folder: string, record: CallRecord): void {
  const path = join(folder, SEAL);
  if (!existsSync(path) || !readFileSync(path, "utf8").includes(`"${record.lastHash}"`))
    replaceFile(path, sealText(record));
}

/** Undefined where the folder has no seal, or its record still has the sealed entry. */
export function sealProblem(folder: string, { entries }: CallRecord): string | undefined {
  const path = join(folder, SEAL);
  if (!existsSync(path)) return undefined;
  const sealed = /"record":\s*"([0-9a-f]{64})"/.exec(readFileSync(path, "utf8"))?.[1];
  if (!sealed) return `${path} can't be read. If the record itself is whole, delete it, and the next run seals again.`;
  if (entries.some(({ hash }) => hash === sealed)) return undefined;
  return `${path} names an entry that the record no longer has: the finished record was cut short or rewritten.`;
}
