// A chapter's state. A result carries a hash of the code that made it, from the first cell down: its lineage.
// Whether an output is stale, changed or as published follows from that, so nothing has to keep track of it.
import { sha256 } from "../../lib/hash.js";
import type { Problem } from "../cells/problem.js";
import { keyOf } from "../cells/views.js";

/** Printed text, or a view. A view with no markup is the published output that has its key. */
export type Output = { text: string } | { key: string; markup?: string };

export interface PublishedCell {
  id: string;
  source: string;
  outputs: Output[];
  /** A place for an answer in words. */
  isNote?: true;
}

export interface Published {
  /** A hash of the page as it was published. What was run on another edition is stale. */
  edition: string;
  cells: PublishedCell[];
}

/** The reader's cells and notes, in order. A published one that is not edited has no source here. */
export type Work = { id: string; source?: string; isNote?: true }[];

/** What one action did: the work before it, and the cells that it changed, added or removed. */
export interface Change {
  before: Work;
  ids: string[];
}

/** The tables of votes that the reader has picked, by their files' names. */
export type Tables = Record<string, { text: string; hash: string }>;

export interface Result {
  lineage: string;
  outputs: Output[];
  problem?: Problem;
  /** How it came about. One that is `unfinished` is still running, or was stopped. */
  kind: "finished" | "unfinished" | "opened";
}

export type Results = Record<string, Result>;

export interface CellState {
  id: string;
  /** It counts from 1. */
  number: number;
  source: string;
  /** Absent for a cell that the reader added. */
  published?: PublishedCell;
  lineage: string;
  standing: Result["kind"] | "published" | "stale";
  outputs: Output[];
  problem?: Problem;
  /** The number of the cell above whose failure kept this one from running. */
  blockedBy?: number;
  isEdited: boolean;
  /** Whether its outputs differ from the published ones. */
  isChanged: boolean;
}

export function outputKey(output: Output): string {
  return "text" in output ? keyOf({ "text/plain": output.text }) : output.key;
}

/**
 * Every published cell in its place, with the reader's own after the one that they follow. An edit to a cell that
 * a later edition has dropped stays, as a cell of the reader's own.
 */
export function arranged({ cells }: Published, work: Work): Work {
  const groups = new Map<string | undefined, Work>(cells.map(({ id, isNote }) => [id, [{ id, isNote }]]));
  let group = groups.get(cells[0]?.id) ?? [];
  for (const { id, source, isNote } of work) {
    const published = cells.find((cell) => cell.id === id);
    group = groups.get(id) ?? group;
    if (source === undefined || source === published?.source) continue;
    if (published) group[0] = { id, source, isNote };
    else group.push({ id, source, isNote });
  }
  return [...groups.values()].flat();
}

/** Puts back the cells that a change touched. What was done to the others since then stays. */
export function undone(work: Work, { before, ids }: Change): Work {
  const back = work.flatMap((cell) => (ids.includes(cell.id) ? (before.find(({ id }) => id === cell.id) ?? []) : cell));
  let place = 0;
  for (const cell of before) {
    const found = back.findIndex(({ id }) => id === cell.id);
    if (found >= 0) place = found + 1;
    else if (ids.includes(cell.id)) back.splice(place++, 0, cell);
  }
  return back;
}

export function hasEdits(work: Work): boolean {
  return work.some(({ source }) => source !== undefined);
}

/** Whether the code names a file, outside its comments. */
export function mentions(source: string, file: string): boolean {
  return source.replace(/^\s*\/\/.*/gm, "").includes(file);
}

/** An empty cell changes nothing below it. A table that the code names is a part of it. */
function lineagesOf(edition: string, sources: string[], tables: Tables): string[] {
  let lineage = edition;
  return sources.map((source) => {
    const named = Object.entries(tables).flatMap(([name, { hash }]) => (mentions(source, name) ? hash : []));
    if (source.trim() !== "") lineage = sha256(JSON.stringify([lineage, source, named]));
    return lineage;
  });
}

function standingOf(lineage: string, isAsPublished: boolean, result?: Result): CellState["standing"] {
  const isOfThisCode = result?.lineage === lineage;
  if (isAsPublished) return isOfThisCode && result.kind === "finished" ? "finished" : "published";
  return isOfThisCode ? result.kind : "stale";
}

/** The code cells. */
export function statesOf(chapter: Published, work: Work, results: Results, tables: Tables): CellState[] {
  const code = arranged(chapter, work).filter(({ isNote }) => !isNote);
  const cells = code.map(({ id, source }) => {
    const published = chapter.cells.find((cell) => cell.id === id);
    return { id, published, source: source ?? published?.source ?? "", isEdited: source !== undefined };
  });
  const sourceOf = ({ source }: { source: string }): string => source;
  const lineages = lineagesOf(chapter.edition, cells.map(sourceOf), tables);
  const publishedLineages = lineagesOf(chapter.edition, chapter.cells.map(sourceOf), {});
  let failed: number | undefined;
  return cells.map((cell, index) => {
    const { id, published } = cell;
    const lineage = lineages[index] ?? "";
    const isAsPublished =
      !!published && !cell.isEdited && publishedLineages[chapter.cells.indexOf(published)] === lineage;
    const standing = standingOf(lineage, isAsPublished, results[id]);
    const result = standing === "published" ? undefined : results[id];
    const outputs = result?.outputs ?? published?.outputs ?? [];
    const isChanged = outputs.map(outputKey).join() !== (published?.outputs ?? []).map(outputKey).join();
    const blockedBy = standing === "stale" ? failed : undefined;
    if (standing === "finished" && result?.problem) failed ??= index + 1;
    return { ...cell, number: index + 1, lineage, standing, outputs, problem: result?.problem, blockedBy, isChanged };
  });
}
