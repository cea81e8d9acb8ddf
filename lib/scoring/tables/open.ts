// Opens what a command is given: a study's folder, a recording's name, a table of votes or a log.
import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { CrowdsError } from "../../errors.js";
import { at, distinct } from "../../lists.js";
import { PATH, requireKind } from "../../options.js";
import { orRecording } from "../../package.js";
import { isStudyPath, openStudy } from "../../study/folder.js";
import type { Study } from "../../study/study.js";
import { votesOf } from "../../study/subject.js";
import { readText } from "../../text.js";
import type { Vote } from "../polls.js";
import type { TableOptions } from "./rows.js";
import { parseVotes, tableOptions, VOTE_FILE_MIB } from "./votes.js";

export interface Opened {
  /** The folder's or the file's own name, numbered where two would be taken for one. */
  name: string;
  /** The same, fit for the name of a page. */
  slug: string;
  path: string;
  subject: Study | Vote[];
}

export function openSubject(given: string, how: TableOptions = {}): Study | Vote[] {
  const path = orRecording(given);
  if (!existsSync(path)) throw new CrowdsError(`There is no study folder, file of votes or log at ${resolve(path)}.`);
  if (!isStudyPath(path)) return parseVotes(path, readText(path, VOTE_FILE_MIB), how);
  if (how.answerPattern !== undefined)
    throw new CrowdsError(`${given} is a study, whose recorded votes stand. An answer pattern is for a log.`);
  return openStudy(path);
}

/** Files of one name, such as gpt/run1.jsonl and llama/run1.jsonl, are told apart by their number. */
export function openSubjects(paths: string[], how?: TableOptions): Opened[] {
  const full = paths.map(orRecording).map((path) => resolve(basename(path) === "study.yaml" ? dirname(path) : path));
  const slugs = full.map((path) => (basename(path).match(/[a-z0-9]+/gi) ?? ["study"]).join("-").toLowerCase());
  const clash = distinct(slugs).length < paths.length;
  return full.map((path, index) => {
    const number = clash ? `-${index + 1}` : "";
    // As an object's key, a name of digits would go before the others.
    const name = (basename(path) + number).replace(/^\d+$/, "#$&");
    return { name, slug: at(slugs, index) + number, path, subject: openSubject(at(paths, index), how) };
  });
}

/** The votes in a table, a debate log or a finished study's folder. A number alone is how many options a question has. */
export function readVotes(path: string, how?: TableOptions | number): Vote[] {
  requireKind("readVotes takes", PATH, path);
  const subject = openSubject(path, tableOptions(how));
  // A script may change what it is given, so it gets a list that will be checked again.
  return Array.isArray(subject) ? [...subject] : votesOf(subject);
}
