// The studies, tables and logs that one command is given, each under a name of its own.
import { basename, dirname, resolve } from "node:path";
import type { Study } from "../../extras/study.js";
import { openStudyOrVotes } from "../../extras/vote-tables/open.js";
import type { TableOptions } from "../../extras/vote-tables/rows.js";
import type { Vote } from "../../lib/debate/votes.js";
import { at, distinct } from "../../lib/lists.js";
import { orRecording } from "../../lib/package.js";

export interface Opened {
  /** The folder's or the file's own name, numbered where two would be taken for one. */
  name: string;
  /** The same, fit for the name of a page. */
  slug: string;
  path: string;
  studyOrVotes: Study | Vote[];
}

/** Files of one name, such as gpt/run1.jsonl and llama/run1.jsonl, are told apart by their number. */
export function openInputs(paths: string[], how?: TableOptions): Opened[] {
  const full = paths.map(orRecording).map((path) => resolve(basename(path) === "study.yaml" ? dirname(path) : path));
  const slugs = full.map((path) => (basename(path).match(/[a-z0-9]+/gi) ?? ["study"]).join("-").toLowerCase());
  const clash = distinct(slugs).length < paths.length;
  return full.map((path, index) => {
    const number = clash ? `-${index + 1}` : "";
    // As an object's key, a name of digits would go before the others.
    const name = (basename(path) + number).replace(/^\d+$/, "#$&");
    return { name, slug: at(slugs, index) + number, path, studyOrVotes: openStudyOrVotes(at(paths, index), how) };
  });
}
