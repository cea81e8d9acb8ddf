// Opens what a command is given: a study's folder, or a file of votes.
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
import { parseVotes, VOTE_FILE_MIB } from "./votes.js";

export interface Opened {
  /** The folder's or the file's own name, numbered where two would be taken for one. */
  name: string;
  /** The same, fit for the name of a page. */
  slug: string;
  path: string;
  subject: Study | Vote[];
}

/** `options` is how many options a file's questions have. */
export function openSubject(path: string, options?: number): Study | Vote[] {
  if (!existsSync(path)) throw new CrowdsError(`There is no study folder or file of votes at ${resolve(path)}.`);
  return isStudyPath(path) ? openStudy(path) : parseVotes(path, readText(path, VOTE_FILE_MIB), options);
}

export function openSubjects(paths: string[], options?: number): Opened[] {
  const full = paths.map((path) => resolve(basename(path) === "study.yaml" ? dirname(path) : path));
  const slugs = full.map((path) => (basename(path).match(/[a-z0-9]+/gi) ?? ["study"]).join("-").toLowerCase());
  const clash = distinct(slugs).length < paths.length;
  return full.map((path, index) => {
    const number = clash ? `-${index + 1}` : "";
    // As an object's key, a name of digits would go before the others.
    const name = (basename(path) + number).replace(/^\d+$/, "#$&");
    return { name, slug: at(slugs, index) + number, path, subject: openSubject(at(paths, index), options) };
  });
}

/** The votes in a CSV file, or in a finished study's folder. `options` is how many options a file's questions have. */
export function readVotes(path: string, options?: number): Vote[] {
  requireKind("readVotes takes", PATH, path);
  const subject = openSubject(orRecording(path), options);
  // A script may change what it is given, so it gets a list that will be checked again.
  return Array.isArray(subject) ? [...subject] : votesOf(subject);
}
