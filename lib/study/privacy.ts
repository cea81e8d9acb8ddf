// Keeps a study's keys out of its files, and a private crowd's words out of git.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { keyFor } from "../ask/job.js";
import { isUnmistakable, keysIn } from "../ask/providers/secrets.js";
import { distinct } from "../lists.js";
import { setupOf, type Study } from "./study.js";

/** The keys that this study's calls would send. */
export function keysOf(study: Study): string[] {
  const { access, folder } = setupOf(study);
  const routes = distinct([...access.values()].flatMap(({ routes }) => routes));
  const keys = routes.flatMap(({ provider, secrets }) => [
    keyFor(provider, folder.path) ?? "",
    ...keysIn(secrets.reveal()),
  ]);
  return distinct(keys).filter(isUnmistakable);
}

/** Adds the lines that a folder's .gitignore lacks. Says whether there were any. */
export function addToGitignore(folder: string, wanted: string[]): boolean {
  const file = join(folder, ".gitignore");
  const had = existsSync(file) ? readFileSync(file, "utf8") : "";
  const lines = distinct(wanted).filter((line) => !had.split(/\r?\n/).includes(line));
  if (lines.length > 0) appendFileSync(file, `${had && !had.endsWith("\n") ? "\n" : ""}${lines.join("\n")}\n`);
  return lines.length > 0;
}

const WHY = "A crowd with a private calibration may quote it in its replies.";

/** For a study with a private calibration. Gives what to tell the user, unless git ignored these files already. */
export function keepRecordOutOfGit(folder: string): string | undefined {
  const lines = [
    `# ${WHY} Publish the copy that \`crowds share\` writes.`,
    "record.jsonl",
    "record.rescued.jsonl",
    "seal.json",
  ];
  if (!addToGitignore(folder, lines)) return undefined;
  return `${WHY} So .gitignore now keeps record.jsonl out of git. Back the record up in another way, and publish the copy that \`crowds share\` writes.`;
}
