// What a site holds: its pages in reading order.
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { unmet } from "../../extras/lessons/introduce.js";
import { studyOf } from "../../extras/study.js";
import type { TableOptions } from "../../extras/vote-tables/rows.js";
import { distinct } from "../../lib/lists.js";
import { packagePath } from "../../lib/package.js";
import { whyUnfinished } from "../../lib/study/unfinished.js";
import type { Scoring } from "../cells/point.js";
import { openInputs, type Opened } from "../cli/inputs.js";
import {
  CHAPTERS,
  FRONT,
  PREREGISTRATION,
  RECORDING_NAMES,
  RECORDINGS,
  REPORT,
  shipped,
  type Chapter,
} from "../jupyter/book.js";
import { codeCells } from "../jupyter/notebook.js";
import { withheld } from "./withhold.js";

export type Settings = Scoring & TableOptions;

/** A study, or a table of votes, on a site. */
export interface Part extends Opened {
  /** What the pages call it. */
  label: string;
  /** Starts the names of its files. Empty where it is the only one. */
  prefix: string;
  /** Its path in the page's cells. A page never shows where a study lies on its author's machine. */
  shownPath: string;
  isFinished: boolean;
}

export interface Page {
  file: string;
  label: string;
  /** The heading under which the navigation lists it. */
  group: string;
  /** Absent for an explorer, and for the library's reference. */
  chapter?: Chapter;
  /** The studies that it is about. */
  parts: Part[];
  /** Whether its first cell is pointed at them, or runs as it ships. */
  isPointed: boolean;
}

export interface Contents {
  parts: Part[];
  pages: Page[];
  settings: Settings;
  /** The pages that are made from docs/, by the name of their file there. */
  docs: Map<string, Page>;
}

export const LIBRARY: Page = { file: "library.html", label: "Library", group: "", parts: [], isPointed: false };

const GUIDE: Page = { ...LIBRARY, file: "own-study.html", label: "A study of your own" };

function recordingsIn({ notebook }: Chapter): string[] {
  const code = codeCells(shipped(notebook)).map(({ source }) => source);
  return distinct([...code.join().matchAll(/openStudy\("\.\.\/data\/(\w+)"\)/g)].map(([, name = ""]) => name));
}

/** A chapter about one recording fits that very record, and no repeat of it, since its prose describes the replies. */
function fits(chapter: Chapter, { studyOrVotes }: Part): boolean {
  if (chapter.needs) return chapter.needs.every((need) => !unmet(studyOrVotes, need));
  const study = studyOf(studyOrVotes);
  const [recording, another] = recordingsIn(chapter);
  const hash = study && !another && !whyUnfinished(study) && study.record.lastHash;
  const seal = packagePath(`data/${recording}/seal.json`);
  return !!hash && existsSync(seal) && readFileSync(seal, "utf8").includes(hash);
}

function ownPages(part: Part, reportFile: string, chapters: Chapter[]): Page[] {
  const about = { group: part.prefix && part.label, parts: [part], isPointed: true };
  return [
    { ...about, file: reportFile, label: REPORT.label, chapter: REPORT },
    ...(part.isFinished ? [{ ...about, file: `${part.prefix}explorer.html`, label: "Explorer" }] : []),
    ...chapters.map((chapter) => ({ ...about, file: part.prefix + chapter.page, label: chapter.label, chapter })),
  ];
}

function bookPage(chapter: Chapter, recordings: Part[]): Page {
  const parts = recordings.filter(({ name }) => recordingsIn(chapter).includes(name));
  return { file: chapter.page, label: chapter.label, group: "", chapter, parts, isPointed: false };
}

function pagesOf(parts: Part[], isBook: boolean): Page[] {
  if (isBook)
    return [
      ...[FRONT, PREREGISTRATION, ...CHAPTERS].map((chapter) => bookPage(chapter, parts)),
      ...parts.flatMap((part) => ownPages(part, part.prefix + REPORT.page, [])),
    ];
  const together = { file: FRONT.page, label: "Report on all", group: "", chapter: REPORT, parts, isPointed: true };
  return [
    ...(parts.length > 1 ? [together] : []),
    ...parts.flatMap((part) =>
      ownPages(
        part,
        part.prefix ? part.prefix + REPORT.page : FRONT.page,
        CHAPTERS.filter((chapter) => fits(chapter, part)),
      ),
    ),
    bookPage(PREREGISTRATION, []),
  ];
}

/** With no paths, it is the book, on the package's recordings. */
export function contentsOf(paths: string[], settings: Settings): Contents {
  const isBook = paths.length === 0;
  const { options, stopped, answerPattern } = settings;
  const given = isBook ? RECORDINGS.map((name) => packagePath(`data/${name}`)) : paths;
  const opened = openInputs(given, { options, stopped, answerPattern });
  const parts = opened.map((one): Part => {
    const name = opened.length === 1 && studyOf(one.studyOrVotes) ? "study" : one.name;
    const prefix = opened.length === 1 ? "" : `${one.slug}-`;
    return {
      ...one,
      // Every page and file is made from this, so none can hold a private calibration's words.
      studyOrVotes: Array.isArray(one.studyOrVotes) ? one.studyOrVotes : withheld(one.studyOrVotes),
      name,
      label: (isBook && RECORDING_NAMES[name]) || name,
      prefix,
      shownPath: isBook ? `../data/${name}` : name,
      isFinished: !whyUnfinished(one.studyOrVotes),
    };
  });
  const pages = pagesOf(parts, isBook);
  const docs = new Map([["library.md", LIBRARY]]);
  if (isBook) docs.set("own-study.md", GUIDE);
  return { parts, pages, settings, docs };
}

/** Where a link to a notebook leads: to the page of it that is about this page's study, or else to the book's. */
export function pageOf({ pages, docs }: Contents, from: Page, notebook: string): string | undefined {
  if (notebook.endsWith(".md")) return docs.get(basename(notebook))?.file;
  const all = pages.filter(({ chapter }) => chapter?.notebook === notebook);
  const own = all.find(({ parts }) => parts.length === 1 && parts[0] === from.parts[0]);
  return (own ?? all.find(({ isPointed }) => !isPointed))?.file;
}
