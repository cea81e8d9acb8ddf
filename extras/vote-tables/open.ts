// Opens what a path names: a study's folder, a recording, a table of votes or a log.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { checkArgument, PATH } from "../../lib/arguments.js";
import type { Vote } from "../../lib/debate/votes.js";
import { CrowdsError } from "../../lib/errors.js";
import { orRecording } from "../../lib/package.js";
import { votesOf } from "../../lib/study/rows.js";
import { listener } from "../../lib/terminal.js";
import { isStudyPath, openStudy } from "../study-file/open.js";
import type { Study } from "../study.js";
import { readText } from "../text-files/read.js";
import type { TableOptions } from "./rows.js";
import { parseVotes, tableOptions, VOTE_FILE_MIB } from "./votes.js";

export function openStudyOrVotes(given: string, how: TableOptions = {}): Study | Vote[] {
  const path = orRecording(given);
  if (!existsSync(path)) throw new CrowdsError(`There is no study folder, file of votes or log at ${resolve(path)}.`);
  if (!isStudyPath(path)) return parseVotes(path, readText(path, VOTE_FILE_MIB, listener().notice), how);
  if (how.answerPattern !== undefined)
    throw new CrowdsError(`${given} is a study, whose recorded votes stand. An answer pattern is for a log.`);
  return openStudy(path);
}

/** The votes in a table, a debate log or a finished study's folder. A number alone is how many options a question has. */
export function readVotes(path: string, how?: TableOptions | number): Vote[] {
  checkArgument("readVotes takes", PATH, path);
  const studyOrVotes = openStudyOrVotes(path, tableOptions(how));
  // A script may change what it is given, so it gets a list that will be checked again.
  return Array.isArray(studyOrVotes) ? [...studyOrVotes] : votesOf(studyOrVotes);
}
