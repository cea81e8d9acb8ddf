// Finds a row's options, in the shapes that benchmarks use.
import { parse } from "yaml";
import { CrowdsError } from "../errors.js";
import { isObject } from "../lists.js";
import { letterAt, LETTERS } from "./question.js";
import type { Row } from "./rows.js";

const OPTION_COLUMN = /^(?:(?:option|choice|answer|opt|op)?([a-z])|(?:option|choice|answer|opt)(\d+))$/;

export function textOf(value: unknown): string {
  return ["string", "number", "boolean"].includes(typeof value) ? String(value).trim() : "";
}

/** The option's text, if it starts with this place's letter, as in "B) 12" or "(b) 12". */
export function withoutLetter(option: string, place: number): string | undefined {
  return new RegExp(`^[([]?${letterAt(place)}\\s?[).:\\]]\\s*(\\S.*)$`, "is").exec(option)?.[1];
}

function inLabelOrder(row: Row, labelled: [unknown, unknown][]): unknown[] {
  const pairs = labelled.map(([label, text]) => ({ label: textOf(label).toUpperCase(), text }));
  pairs.sort((one, other) => one.label.localeCompare(other.label, "en", { numeric: true }));
  if (pairs.some(({ label }, place) => /^[A-Z]$/.test(label) && label !== letterAt(place))) {
    throw new CrowdsError(`${row.place}: the options' letters must run from A, up to J, with none left out.`);
  }
  return pairs.map(({ text }) => text);
}

function listItems(row: Row, list: unknown): unknown[] {
  if (Array.isArray(list))
    return list.every(isObject)
      ? inLabelOrder(
          row,
          list.map((item) => [item.label, item.text]),
        )
      : list;
  if (!isObject(list)) throw new CrowdsError(`${row.place}: the options must be a list, such as ["red", "blue"].`);
  const { label, text } = list;
  if (!Array.isArray(text)) return inLabelOrder(row, Object.entries(list));
  return Array.isArray(label)
    ? inLabelOrder(
        row,
        text.map((item, place) => [label[place], item]),
      )
    : text;
}

/** A list written in one cell, as JSON or as Python prints it. YAML reads both. */
function parseCell(cell: string): unknown {
  try {
    return parse(cell, { schema: "failsafe", logLevel: "error" });
  } catch {
    return cell;
  }
}

function rawOptions(row: Row): unknown[] {
  const list = row.fields.get("choices") ?? row.fields.get("options");
  if (list !== undefined) return listItems(row, typeof list === "string" ? parseCell(list) : list);
  const columns = [...row.fields].flatMap(([name, value]): [unknown, unknown][] => {
    const match = OPTION_COLUMN.exec(name);
    return match && !/^[l-z]$/.test(name) ? [[match[1] ?? match[2], value]] : [];
  });
  return inLabelOrder(row, columns);
}

export function optionsOf(row: Row): string[] {
  const cells = rawOptions(row).map(textOf);
  const options = cells.slice(0, cells.findLastIndex(Boolean) + 1);
  if (options.length < 2 || options.length > LETTERS.length) {
    throw new CrowdsError(
      `${row.place}: found ${options.length} options, and a question needs 2 to ${LETTERS.length}. ` +
        "Give a `choices` or `options` list, or columns named A, B, C and so on.",
    );
  }
  if (options.includes("")) throw new CrowdsError(`${row.place}: option ${letterAt(options.indexOf(""))} is empty.`);
  const bare = options.map(withoutLetter);
  return bare.every((option) => option !== undefined) ? bare : options;
}
