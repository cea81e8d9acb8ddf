// A question file as rows of named fields, whether it is CSV, TSV, JSON or JSON Lines.
import { CrowdsError, quoted } from "../../lib/errors.js";
import { at, countOf, isObject, mapValues } from "../../lib/lists.js";
import { MOST_QUESTIONS } from "../../lib/questions/question.js";
import type { FieldNames } from "./fields.js";
import { isJson, jsonItems, type Item } from "./json.js";
import { listInCell } from "./options.js";
import { columnName, delimiterOf, eachRow, withoutSpaceBeforeQuotes } from "./table.js";

export const TEXT_FIELDS = ["question", "text", "prompt", "input", "questiontext"];
export const OTHER_TEXT_FIELDS = ["ctx", "problem", "questionstem", "inputs", "squestion"];
export const KEY_FIELDS = ["answer", "correct", "target", "answerkey", "correctanswer"];
export const INDEX_FIELDS = ["answerindex", "answeridx"];
export const OTHER_KEY_FIELDS = [
  "label",
  "gold",
  "bestanswer",
  "mc1targets",
  "targetscores",
  "finalanswer",
  "finalans",
];
/** MATH's key ends its worked solution, and MultiArith's is a list of one. */
export const SOLUTION_FIELDS = ["solution", "lsolutions"];

export interface Row {
  /** The file and the line or item, for messages. */
  place: string;
  /** By `columnName`, with numbers as text. */
  fields: Map<string, unknown>;
  /** The same, named and typed as the file has them. */
  given: Record<string, unknown>;
  /** It is from a table with semicolons between its cells. */
  hasDecimalCommas?: boolean;
}

interface Line {
  cells: string[];
  place: string;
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
  return { place, fields, given: Object.fromEntries(entries) };
}

/** Numbers become text, so that 2.50 stays 2.50. A key of digits gains a space, so that it keeps its place. */
function withNumbersAsText(json: string): string {
  const asText = (token: string): string => (/^"(?!\d+"$)/.test(token) ? token : `" ${token.replaceAll('"', "")}"`);
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g, asText);
}

/** The questions of a JSON file. What stands beside their list belongs to each, as BIG-bench's task_prefix does. */
function questionItems(path: string, text: string): Item[] {
  const items = [];
  for (const item of jsonItems(path, text)) requireFew(path, items.push(item));
  const [{ value: whole } = {}, second] = items;
  if (second || !isObject(whole)) return items;
  const wrapped = whole.questions ?? whole.data ?? whole.examples ?? whole.items;
  if (!Array.isArray(wrapped)) return items;
  const preface = whole.task_prefix ?? whole.passage;
  return wrapped.map((value: unknown, index) => ({
    place: `${path}, item ${index + 1}`,
    value: preface && isObject(value) ? { preface, ...value } : value,
  }));
}

function jsonRows(path: string, text: string): Row[] {
  const items = questionItems(path, text);
  return questionItems(path, withNumbersAsText(text)).map(({ place, value }, index) => {
    const given = at(items, index).value;
    if (!isObject(value) || !isObject(given)) throw new CrowdsError(`${place}: a question must be a JSON object.`);
    // ARC and its kin keep the stem and the choices inside `question`.
    const nested = isObject(value.question) && { question: value.question.stem, choices: value.question.choices };
    return { ...rowOf(place, Object.entries({ ...value, ...nested })), given };
  });
}

function isHeader({ cells }: Line, named: FieldNames): boolean {
  const has = (...fields: string[]): boolean => cells.some((cell) => fields.includes(columnName(cell)));
  const texts = named.question?.map(columnName) ?? [...TEXT_FIELDS, ...OTHER_TEXT_FIELDS];
  const keys = named.answer?.map(columnName) ?? [
    ...KEY_FIELDS,
    ...INDEX_FIELDS,
    ...OTHER_KEY_FIELDS,
    ...SOLUTION_FIELDS,
  ];
  return has(...texts) && has(...keys);
}

/** "text" and "input" are also options, so they name a column only in a question's place. */
function namesColumn({ cells }: Line): boolean {
  const names = cells.map(columnName);
  return (
    ["question", "answer", "choices"].some((name) => names.includes(name)) ||
    [...TEXT_FIELDS, ...OTHER_TEXT_FIELDS].includes(names[0] ?? "")
  );
}

/** R's write.table numbers its rows, and gives that column no place in the header. */
function headedRows(header: string[], lines: Line[]): Row[] {
  const isNumbered = lines.every(({ cells }, row) => cells.length === header.length + 1 && cells[0] === `${row + 1}`);
  return lines.map(({ cells, place }) => {
    if (cells.length > header.length && !isNumbered)
      throw new CrowdsError(
        `${place}: this row has more cells than the header. Quote any cell that holds the delimiter.`,
      );
    return rowOf(
      place,
      header.map((name, column) => [name, cells[column + Number(isNumbered)] ?? ""]),
    );
  });
}

/** With no header, a row is the question, its options and the key. Whatever puts that in doubt is refused. */
function bareRows(all: Line[]): Row[] {
  const widest = Math.min(3, Math.max(...all.map(({ cells }) => countOf(cells, Boolean))));
  const lines = all
    .slice(all.findIndex(({ cells }) => countOf(cells, Boolean) >= widest))
    .map(({ cells, place }) => ({ cells: cells.slice(cells.findIndex(Boolean)), place }));
  const { cells: first, place: top } = at(lines, 0);
  const fix =
    "Add a header that names the columns, such as question,A,B,C,D,answer. If it has one with other names, give them with questions.fields, or --fields.";
  const odd = lines.find(({ cells }) => cells.length !== first.length);
  if (odd)
    throw new CrowdsError(
      `${odd.place}: this row has ${odd.cells.length} cells, and the first has ${first.length}. Quote any cell that holds the delimiter. Do the questions differ in their options? ${fix}`,
    );
  if (first.length > 2 && lines.every(({ cells: [id = ""] }) => /^[\w-]*\d[\w-]*$/.test(id) && !/\d-\d+$/.test(id)))
    throw new CrowdsError(
      `${top}: the first column, ${quoted(first[0])}, looks like an index and not a question. ${fix}`,
    );
  return lines.map(({ cells: [question, ...rest], place }) =>
    rowOf(place, Object.entries({ question, options: rest.slice(0, -1), answer: rest.at(-1) })),
  );
}

function tableRows(path: string, text: string, named: FieldNames): Row[] {
  const lines: Line[] = [];
  const delimiter = delimiterOf(text);
  eachRow(path, withoutSpaceBeforeQuotes(text, delimiter), delimiter, (cells, line) => {
    lines.push({ cells: cells.slice(0, cells.findLastIndex(Boolean) + 1), place: `${path}, line ${line}` });
    requireFew(path, lines.length - 20);
  });
  const top = lines.slice(0, 20).findIndex((line) => isHeader(line, named));
  if (lines.length === 0) return [];
  // A file has a header if its fields are named, or a column is. If none fits, the first row's refusal says what it lacks.
  const isBare = top < 0 && Object.keys(named).length === 0 && !namesColumn(at(lines, 0));
  const rows = isBare
    ? bareRows(lines)
    : headedRows(at(lines, Math.max(0, top)).cells, lines.slice(Math.max(0, top) + 1));
  const hasDecimalCommas = delimiter === ";";
  return rows.map((row) => ({ ...row, given: mapValues(row.given, listInCell), hasDecimalCommas }));
}

export function parseRows(path: string, text: string, named: FieldNames): Row[] {
  if (/^\s*<\?xml/.test(text))
    throw new CrowdsError(
      `${path} is XML. Convert it with: pandas.read_xml(FILE, xpath=".//ROW").to_csv("new.csv", index=False)`,
    );
  const rows = isJson(path, text) ? jsonRows(path, text) : tableRows(path, text, named);
  if (rows.length === 0) throw new CrowdsError(`${path} has no questions.`);
  requireFew(path, rows.length);
  return rows;
}
