// A table as data. A page shows its figures in words, and a CSV gives them as plain numbers.
import { distinct, isObject } from "../lists.js";
import { percent, points, whole } from "../phrases.js";

/** A share, a rate or a difference as a score has it, with or without an interval. */
type Figure = Partial<Record<"share" | "difference" | "d" | "low" | "high" | "events" | "cases", number | null>>;

export type Value = string | number | boolean | null | undefined | Figure;

export interface Sheet {
  /** What it holds. Its files are named after this. */
  caption: string;
  header: string[];
  rows: Value[][];
  simulated: boolean;
}

/** One row for each object, and one column for each key but `simulated`. */
export function sheetOf(caption: string, objects: readonly object[]): Sheet {
  const fields = objects.map((row) => new Map<string, Value>(Object.entries(row)));
  const header = distinct(fields.flatMap((row) => [...row.keys()])).filter((key) => key !== "simulated");
  const rows = fields.map((row) => header.map((key) => row.get(key)));
  return { caption, header, rows, simulated: fields.some((row) => row.get("simulated") === true) };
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
  return typeof value === "string" ? value : figureWords(value);
}

type Cell = string | number;

function plainCell(value: Exclude<Value, Figure>): Cell {
  if (typeof value === "number") return Number.isFinite(value) ? Number(value.toFixed(6)) : "";
  return typeof value === "boolean" ? String(value).toUpperCase() : (value ?? "");
}

/** One column, as one or more of plain cells, each headed by its name. Words in a column of numbers are left out. */
function plainColumns(name: string, values: Value[]): Cell[][] {
  if (!values.some((value) => isObject(value) || typeof value === "number"))
    return [[name, ...values.map((value) => plainCell(value as Exclude<Value, Figure>))]];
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
export function plainRows({ header, rows, simulated }: Sheet): Cell[][] {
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
  if (simulated) columns.push(["simulated", ...rows.map(() => "TRUE")]);
  return [header, ...rows].map((_, row) => columns.map((cells) => cells[row] ?? ""));
}
