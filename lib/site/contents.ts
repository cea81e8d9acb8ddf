// What a site holds: a part for each study, with the chapters that apply to it.
import { basename, resolve } from "node:path";
import { isControl } from "../debate/design.js";
import type { Report } from "../report/report.js";
import type { Results, ResultsOptions } from "../report/results.js";

export interface Chapter {
  notebook: string;
  page: string;
  label: string;
}

export interface Subject {
  path: string;
  options: ResultsOptions;
  results: Results;
  report: Report;
}

export interface Part extends Subject {
  /** Tells its pages from another study's. Empty where it is the only one. */
  name: string;
  chapters: Chapter[];
}

export type Contents = Part[];

function chapter(number: number, name: string, label: string): Chapter {
  return { notebook: `${number}-${name}.ipynb`, page: `${name}.html`, label };
}

const STEPS = [chapter(1, "generation", "Generation"), chapter(2, "pilot", "Pilot"), chapter(3, "debate", "Debate")];
const SCORING = chapter(4, "scoring", "Scoring");
const CONTROLS = chapter(5, "controls", "Controls");
export const POWER = chapter(6, "power", "What could it detect?");

function chaptersOf({ study }: Results): Chapter[] {
  return study ? [...STEPS, SCORING, ...(study.plan.crowds.some(isControl) ? [CONTROLS] : [])] : [SCORING];
}

function nameOf({ path, results }: Subject): string {
  const name = basename(resolve(results.study?.folder ?? path));
  return (
    name
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.join("-") ?? "study"
  );
}

export function contentsOf(subjects: Subject[]): Contents {
  const names = subjects.map(nameOf);
  const clash = new Set(names).size < names.length;
  return subjects.map((subject, index) => ({
    ...subject,
    name: subjects.length === 1 ? "" : `${names[index]}${clash ? `-${index + 1}` : ""}`,
    chapters: chaptersOf(subject.results),
  }));
}

export function fileOf(part: Part | undefined, page: string): string {
  return part?.name ? `${part.name}-${page}` : page;
}

/** Where a link to a notebook leads: to this study's page of it, or else to another study's. */
export function pageOf(contents: Contents, from: Part | undefined, notebook: string): string | undefined {
  if (notebook === POWER.notebook) return POWER.page;
  return [...(from ? [from] : []), ...contents].flatMap((part) =>
    part.chapters.filter((one) => one.notebook === notebook).map(({ page }) => fileOf(part, page)),
  )[0];
}
