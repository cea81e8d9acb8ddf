// Opens what a path names: a study's folder, a recording, a table of votes or a log.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { CrowdsError } from "../../errors.js";
import { PATH, requireKind } from "../../options.js";
import { orRecording } from "../../package.js";
import { listener } from "../../show/display.js";
import { isStudyPath, openStudy } from "../../study/folder.js";
import type { Study } from "../../study/study.js";
import { votesOf } from "../../study/results/subject.js";
import { readText } from "../../text.js";
import type { Vote } from "../polls.js";
import type { TableOptions } from "./rows.js";
import { parseVotes, tableOptions, VOTE_FILE_MIB } from "./votes.js";

export function openSubject(given: string, how: TableOptions = {}): Study | Vote[] {
  const path = orRecording(given);
  if (!existsSync(path)) throw new CrowdsError(`There is no study folder, file of votes or log at ${resolve(path)}.`);
  if (!isStudyPath(path)) return parseVotes(path, readText(path, VOTE_FILE_MIB, listener().notice), how);
  if (how.answerPattern !== undefined)
    throw new CrowdsError(`${given} is a study, whose recorded votes stand. An answer pattern is for a log.`);
  return openStudy(path);
}

/** The votes in a table, a debate log or a finished study's folder. A number alone is how many options a question has. */
export function readVotes(path: string, how?: TableOptions | number): Vote[] {
  requireKind("readVotes takes", PATH, path);
  const subject = openSubject(path, tableOptions(how));
  // A script may change what it is given, so it gets a list that will be checked again.
  return Array.isArray(subject) ? [...subject] : votesOf(subject);
}
