// A question file as rows of named fields, whether it is CSV, TSV, JSON or JSON Lines.
import { CrowdsError, messageOf } from "../errors.js";
import { columnName, eachRow } from "../files/table.js";
import { readText } from "../files/text.js";
import { at, countOf, isObject } from "../lists.js";
import { MOST_QUESTIONS } from "./question.js";

export const TEXT_FIELDS = ["question", "text", "prompt", "input", "questiontext"];
export const KEY_FIELDS = ["answer", "correct", "target", "answerkey", "correctanswer"];
const MOST_MIB = 64;

export interface Row {
  /** The file and the line or item, for messages. */
  place: string;
  fields: Map<string, unknown>;
}

function requireFew(path: string, count: number): void {
  if (count > MOST_QUESTIONS)
    throw new CrowdsError(`${path} has more than ${MOST_QUESTIONS} questions, which is the limit.`);
}

function rowOf(place: string, entries: [string, unknown][]): Row {
  const fields = new Map<string, unknown>();
  for (const [key, value] of entries) {
    const name = columnName(key);
    if (name && fields.has(name)) throw new CrowdsError(`${place}: two fields are named "${name}".`);
    fields.set(name, value);
  }
  return { place, fields };
}

function objectRow(place: string, value: unknown): Row {
  if (!isObject(value)) throw new CrowdsError(`${place}: a question must be a JSON object.`);
  return rowOf(place, Object.entries(value));
}

function parseJson(place: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position && text.includes("\n") ? `, line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new CrowdsError(`${place}${line}: this is not valid JSON (${messageOf(error)}).`);
  }
}

function jsonRows(path: string, text: string): Row[] {
  const isOneDocument = /^\s*(\[|\{\s*\n)/.test(text);
  const isJsonLines = /^\s*\{.*\}[ \t]*\n\s*\S/.test(text) || (/\.(jsonl|ndjson)$/i.test(path) && !isOneDocument);
  if (isJsonLines) {
    const lines = text.split("\n").map((json, index) => ({ json, place: `${path}, line ${index + 1}` }));
    const filled = lines.filter(({ json }) => json.trim());
    requireFew(path, filled.length);
    return filled.map(({ json, place }) => objectRow(place, parseJson(place, json)));
  }
  const whole = parseJson(path, text);
  const wrapped = isObject(whole) ? (whole.questions ?? whole.data ?? whole.examples ?? whole.items) : whole;
  const items: unknown[] = Array.isArray(wrapped) ? wrapped : [whole];
  requireFew(path, items.length);
  return items.map((item, index) => objectRow(`${path}, item ${index + 1}`, item));
}

function isHeader(cells: string[]): boolean {
  const names = cells.map(columnName);
  return [TEXT_FIELDS, KEY_FIELDS].every((fields) => fields.some((field) => names.includes(field)));
}

function tableRows(path: string, text: string): Row[] {
  const lines: { cells: string[]; place: string }[] = [];
  eachRow(path, text, (cells, line) => {
    lines.push({ cells: cells.slice(0, cells.findLastIndex(Boolean) + 1), place: `${path}, line ${line}` });
    requireFew(path, lines.length - 20);
  });
  const top = lines.slice(0, 20).findIndex(({ cells }) => isHeader(cells));
  if (top >= 0) {
    const header = at(lines, top).cells;
    return lines.slice(top + 1).map(({ cells, place }) => {
      if (cells.length > header.length)
        throw new CrowdsError(
          `${place}: this row has more cells than the header. Quote any cell that holds the delimiter.`,
        );
      return rowOf(
        place,
        header.map((name, column) => [name, cells[column] ?? ""]),
      );
    });
  }
  // No header: the question, its options and the key, below any title.
  const first = Math.max(
    0,
    lines.findIndex(({ cells }) => countOf(cells, Boolean) >= 3),
  );
  return lines.slice(first).map(({ cells, place }) => {
    const [question, ...rest] = cells.slice(cells.findIndex(Boolean));
    return rowOf(place, [
      ["question", question],
      ["options", rest.slice(0, -1)],
      ["answer", rest.at(-1)],
    ]);
  });
}

export function readRows(path: string): Row[] {
  const text = readText(path, MOST_MIB);
  const isJson = /\.(json|jsonl|ndjson)$/i.test(path) || /^\s*(\[\s*)?\{\s*"/.test(text);
  const rows = !text.trim() ? [] : isJson ? jsonRows(path, text) : tableRows(path, text);
  if (rows.length === 0) throw new CrowdsError(`${path} has no questions.`);
  requireFew(path, rows.length);
  return rows;
}
