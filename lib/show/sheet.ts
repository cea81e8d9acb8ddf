// A table as data. A page shows its figures in words, and a CSV gives them as plain numbers.
import { distinct, isObject } from "../lists.js";
import { percent, points, whole } from "../phrases.js";

/** A share, a rate or a difference as a score has it, with or without an interval. */
type Figure = Partial<Record<"share" | "difference" | "d" | "low" | "high" | "events" | "cases", number | null>>;

/** Footnotes: a page gives their letters, and a CSV their whole text. */
type Noted = { brief: string; full: string };

type Plain = string | number | boolean | null | undefined;
export type Value = Plain | Figure | Noted;

/** Rows that have one of these keys as true stamp their table or chart, so that it says so even when it is copied out alone. */
export const STAMPS = { simulated: "SIMULATED MINDS", draft: "DRAFT" };
export type Mark = keyof typeof STAMPS;
export const MARKS = Object.keys(STAMPS) as Mark[];

export function marksIn(rows: readonly object[]): Mark[] {
  return MARKS.filter((mark) => rows.some((row) => isObject(row) && row[mark] === true));
}

export function stampOf(marks: Mark[]): string {
  return marks.map((mark) => STAMPS[mark]).join(", ");
}

export interface Sheet {
  /** What it holds. Its files are named after this. */
  caption: string;
  header: string[];
  rows: Value[][];
  marks: Mark[];
  /** What stands under it. */
  notes?: string[];
}

/** One row for each object, and one column for each key but its marks. */
export function sheetOf(caption: string, objects: readonly object[]): Sheet {
  const fields = objects.map((row) => new Map<string, Value>(Object.entries(row)));
  const header = distinct(fields.flatMap((row) => [...row.keys()])).filter((key) => !Object.hasOwn(STAMPS, key));
  const rows = fields.map((row) => header.map((key) => row.get(key)));
  return { caption, header, rows, marks: marksIn(objects) };
}

/** The figure itself, as a fraction of 1. */
function sizeOf({ share, difference, d, events, cases }: Figure): number | null {
  return difference ?? d ?? share ?? (cases && typeof events === "number" ? events / cases : null);
}

function figureWords(figure: Figure): string {
  const { low = null, high = null, events, cases } = figure;
  const size = sizeOf(figure);
  if (size === null) return cases === 0 ? "no cases" : "n/a";
  if ("difference" in figure || "d" in figure) return points({ difference: size, low, high });
  const share = percent(low === null || high === null ? size : { share: size, low, high });
  if (typeof cases !== "number") return share;
  if (typeof events !== "number") return `${share} of ${whole(cases)}`;
  return `${whole(events)} of ${whole(cases)}${low === null ? ` (${share})` : `: ${share}`}`;
}

export function wordsOf(value: Value): string {
  if (value === undefined) return "";
  if (value === null) return "n/a";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return Number.isInteger(value) ? whole(value) : String(Number(value.toPrecision(4)));
  return typeof value === "string" ? value : "brief" in value ? value.brief : figureWords(value);
}

type Cell = string | number;

function plainCell(value: Plain): Cell {
  if (typeof value === "number") return Number.isFinite(value) ? Number(value.toFixed(6)) : "";
  return typeof value === "boolean" ? String(value).toUpperCase() : (value ?? "");
}

/** One column, as one or more of plain cells, each headed by its name. Words in a column of numbers are left out. */
function plainColumns(name: string, given: Value[]): Cell[][] {
  const values = given.map((value) => (isObject(value) && "full" in value ? value.full : value));
  if (!values.some((value) => isObject(value) || typeof value === "number"))
    return [[name, ...values.map((value) => plainCell(value as Plain))]];
  const figures = values.map((value): Figure =>
    isObject(value) ? value : typeof value === "number" ? { d: value } : {},
  );
  const parts = (["low", "high", "events", "cases"] as const).filter((part) => figures.some((one) => part in one));
  return [
    [name, ...figures.map((figure) => plainCell(sizeOf(figure)))],
    ...parts.map((part) => [`${name}_${part}`, ...figures.map((figure) => plainCell(figure[part]))]),
  ];
}

/** With its header first. Columns have names that pandas and R take as they are. */
export function plainRows({ header, rows, marks }: Sheet): Cell[][] {
  const nameOf = (words: string): string =>
    (
      words
        .toLowerCase()
        .replaceAll("−", "minus")
        .replaceAll("'", "")
        .match(/[\p{L}\p{N}]+/gu) ?? ["value"]
    ).join("_");
  const columns = header.flatMap((words, column) =>
    plainColumns(
      nameOf(words),
      rows.map((row) => row[column]),
    ),
  );
  for (const mark of marks) columns.push([mark, ...rows.map(() => "TRUE")]);
  return [header, ...rows].map((_, row) => columns.map((cells) => cells[row] ?? ""));
}
