// Keeps a study's keys out of its files, and a private crowd's words out of git.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { isAbsolute, join, normalize, relative, sep } from "node:path";
import { isUnmistakable } from "../../lib/ask/providers/secrets.js";
import { distinct } from "../../lib/lists.js";
import { accessOf } from "../../lib/study/study.js";
import { setupOf, type Study } from "../study.js";
import { isPrivate } from "./calibrations.js";
import { keysIn } from "./keys-in-code.js";

/** The keys that this study's calls would send. */
export function keysOf(study: Study): string[] {
  const { access } = setupOf(study);
  const routes = distinct([...access.values()].flatMap(({ routes }) => routes));
  const keys = routes.flatMap(({ readKey, secrets }) => [readKey() ?? "", ...keysIn(secrets.reveal())]);
  return distinct(keys).filter(isUnmistakable);
}

/** Adds the lines that a folder's .gitignore lacks. Says whether there were any. */
function addToGitignore(folder: string, wanted: string[]): boolean {
  const file = join(folder, ".gitignore");
  const had = existsSync(file) ? readFileSync(file, "utf8") : "";
  const lines = distinct(wanted).filter((line) => !had.split(/\r?\n/).includes(line));
  if (lines.length > 0) appendFileSync(file, `${had && !had.endsWith("\n") ? "\n" : ""}${lines.join("\n")}\n`);
  return lines.length > 0;
}

export function isInside(path: string): boolean {
  return !isAbsolute(path) && normalize(path).split(sep)[0] !== "..";
}

const WHY = "A crowd with a private calibration may quote it in its replies.";
const RECORD_LINES = [
  `# ${WHY} Publish the copy that \`crowds share\` writes.`,
  "record.jsonl",
  "record.rescued.jsonl",
  "seal.json",
];

/**
 * Has git ignore a study's keys and `calibrations`, which are paths from its folder. If one of those is private, git
 * ignores the record too. Gives what to tell the user, unless it did so already.
 */
export function keepOutOfGit(folder: string, calibrations: string[], hasPrivate: boolean): string | undefined {
  const patterns = calibrations.filter(isInside).map((path) =>
    normalize(path)
      .replaceAll(sep, "/")
      .replace(/[[\]*?!#]/g, "\\$&"),
  );
  addToGitignore(folder, [".env", "run.lock/", "calibration.md", ...patterns]);
  if (!hasPrivate || !addToGitignore(folder, RECORD_LINES)) return undefined;
  return `${WHY} So .gitignore now keeps record.jsonl out of git. Back the record up in another way, and publish the copy that \`crowds share\` writes.`;
}

/** The same before a run, for a study that has gained a private calibration since `crowds init`, or was declared in code. */
export function keepPrivateCrowdsOutOfGit(study: Study): string | undefined {
  const { path } = setupOf(study).folder;
  const files = study.plan.crowds.flatMap(
    (crowd) => (isPrivate(study, crowd) && accessOf(study, crowd).calibration?.path) || [],
  );
  if (files.length === 0) return undefined;
  const calibrations = files.map((file) => relative(path, file));
  return keepOutOfGit(path, calibrations, true);
}
