// A sheet is a table as data. A page shows its figures in words, and a CSV file gives them as plain numbers.
import { distinct, isObject } from "../lists.js";
import { percent, points, whole } from "../phrases.js";

/** A share, a rate or a difference as a score has it, with or without an interval. */
export type Figure = Partial<Record<"share" | "difference" | "d" | "low" | "high" | "events" | "cases", number | null>>;

/** A cell with a short and a long form. For footnotes, a page gives their letters, and a CSV file their whole text. */
type Noted = { brief: string; full: string };

export type Plain = string | number | boolean | null | undefined;
export type Value = Plain | Figure | Noted;

/**
 * If any row has one of these keys set to true, its table or chart is stamped with the words. The stamp stays with it
 * if it is copied out.
 */
const STAMPS = { simulated: "SIMULATED MINDS", draft: "DRAFT" };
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
  /** The notes to show under it. */
  notes?: string[];
}

const FIGURE_KEYS = ["share", "difference", "d", "events", "cases"];

/** Turns any value into one that a sheet can hold. Lists and other objects become text. */
function valueOf(given: unknown): Value {
  if (Array.isArray(given)) {
    // Commas within a number would be taken for the commas between the items.
    const itemWords = (item: unknown): string =>
      item === null ? "none" : Number.isInteger(item) ? `${item as number}` : wordsOf(valueOf(item));
    return given.map(itemWords).join(given.some(Array.isArray) ? "; " : ", ");
  }
  if (typeof given === "bigint") return String(given);
  const isOther = isObject(given) && !("brief" in given) && !FIGURE_KEYS.some((key) => key in given);
  return isOther ? JSON.stringify(given) : (given as Value);
}

/**
 * One row for each object, and one column for each key. A mark such as `simulated` gets a column only if it is true in
 * some rows and false in others.
 */
export function sheetOf(caption: string, objects: readonly object[]): Sheet {
  const fields = objects.map((row) => new Map<string, unknown>(isObject(row) ? Object.entries(row) : [["value", row]]));
  const isMixed = (key: string): boolean => [true, false].every((mark) => fields.some((row) => row.get(key) === mark));
  const header = distinct(fields.flatMap((row) => [...row.keys()])).filter(
    (key) => !Object.hasOwn(STAMPS, key) || isMixed(key),
  );
  const rows = fields.map((row) => header.map((key) => valueOf(row.get(key))));
  return { caption, header, rows, marks: marksIn(objects) };
}

/** The figure itself, as a fraction of 1. */
export function figureOf({ share, difference, d, events, cases }: Figure): number | null {
  return difference ?? d ?? share ?? (cases && typeof events === "number" ? events / cases : null);
}

function figureWords(figure: Figure): string {
  const { low = null, high = null, events, cases } = figure;
  const size = figureOf(figure);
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
