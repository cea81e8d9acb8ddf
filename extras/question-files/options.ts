// A list of options, as JSON, Python and numpy write one.
import { parse } from "yaml";
import { CrowdsError } from "../../lib/errors.js";
import { isObject } from "../../lib/lists.js";
import { letterAt } from "../../lib/questions/question.js";

const QUOTED = /(?<=[[{(,:\s])(?:'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)")(?=\s*[\]}),:]|(\s+['"]))/gs;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"', "/": "/" };

export function textOf(value: unknown): string {
  return typeof value === "string" || typeof value === "boolean" ? String(value).trim() : "";
}

/** The option's text, if it starts with this place's letter, as in "B) 12" or "(b) 12". */
export function withoutLetter(option: string, place: number): string | undefined {
  return new RegExp(`^[([]?${letterAt(place)}\\s?[).:\\]]\\s*(\\S.*)$`, "is").exec(option)?.[1];
}

function unescaped(text: string): string {
  return text.replace(
    /\\(?:(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5})|(.))/gis,
    (whole, code?: string, sign: string = "") =>
      code ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPES[sign] ?? whole),
  );
}

/** A list or a map that was written into one cell. Once its strings are spelt as JSON's, YAML reads all the forms. */
export function structured(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  if (/^\[[-\d\s.e+]+\]$/.test(value)) return value.slice(1, -1).trim().split(/\s+/);
  const flow = value
    .replace(QUOTED, (_, single?: string, double: string = "", next?: string) => {
      return JSON.stringify(unescaped(single ?? double)) + (next ? "," : "");
    })
    .replace(
      /("[^"\\]*(?:\\.[^"\\]*)*")|\barray\(|(?<=\])(?:,\s*dtype=[^)]*)?\)|\n/g,
      (_, text?: string) => text ?? " ",
    );
  try {
    return parse(flow, { schema: "failsafe", logLevel: "error" });
  } catch {
    return value;
  }
}

/** A cell of a table as a protocol gets it: a list or a map where JSON or Python wrote one there, and otherwise its text. */
export function listInCell(cell: unknown): unknown {
  return typeof cell === "string" && /^(?:\[\s*['"\d\]-]|\{\s*['"])/.test(cell) ? structured(cell) : cell;
}

export interface Labelled {
  options: string[];
  labels?: string[];
}

export function inLabelOrder(place: string, labelled: [unknown, unknown][]): Labelled {
  const pairs = labelled.map(([label, text]) => ({ label: textOf(label).toUpperCase(), text: textOf(text) }));
  pairs.sort((one, other) => one.label.localeCompare(other.label, "en", { numeric: true }));
  if (pairs.some(({ label }, index) => /^[A-Z]$/.test(label) && label !== letterAt(index)))
    throw new CrowdsError(`${place}: the options' letters must run from A, up to Z, with none left out.`);
  return { options: pairs.map(({ text }) => text), labels: pairs.map(({ label }) => label) };
}

export function listedOptions(place: string, given: unknown): Labelled {
  const list = structured(given);
  if (Array.isArray(list)) {
    if (!list.every(isObject)) return { options: list.map(textOf) };
    return inLabelOrder(
      place,
      list.map((item) => [item.label, item.text]),
    );
  }
  if (!isObject(list)) throw new CrowdsError(`${place}: the options must be a list, such as ["red", "blue"].`);
  const { label, text } = list;
  if (!Array.isArray(text)) return inLabelOrder(place, Object.entries(list));
  if (!Array.isArray(label)) return { options: text.map(textOf) };
  return inLabelOrder(
    place,
    text.map((item, index) => [label[index], item]),
  );
}
