// Markup in which every value is text, unless it is already markup of ours.
import { distinct, isObject, sumOf } from "../lists.js";
import { requireKind } from "../options.js";
import { plain, whole } from "../phrases.js";
import { marksIn, sheetOf, stampOf, wordsOf, type Mark, type Sheet } from "./sheet.js";

const MOST_ROWS = 200;
/** About as many characters as fit across a phone. */
const PHONE_WIDTH = 46;
const MOST_PLAIN_COLUMNS = 4;
/** A longer text needs the whole width of a phone. */
const LONGEST_CELL = 120;

/** Something that `show` can show, such as a table. */
export class Html {
  constructor(
    /** @internal */ readonly markup: string,
    /** @internal The data of its tables, from which a report's files are made. */ readonly sheets: Sheet[] = [],
  ) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join("");
  if (content === false || content === undefined || content === null) return "";
  const text = typeof content === "object" ? JSON.stringify(content) : String(content);
  return plain(text.replaceAll("\r\n", "\n")).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

function sheetsIn(content: Content): Sheet[] {
  return content instanceof Html ? content.sheets : Array.isArray(content) ? content.flatMap(sheetsIn) : [];
}

/** Line breaks and indents in the template are the source's layout, and are dropped. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  const bare = parts.map((part) => part.replace(/\s*\n\s*/g, " "));
  const markup = bare.reduce((before, part, index) => before + markupOf(values[index - 1]) + part);
  return new Html(markup, sheetsIn(values));
}

/** For readers of a notebook that show no HTML. */
export function textOf(content: Content): string {
  return markupOf(content)
    .replace(/<\/t[dh]\s*>/g, "  ")
    .replace(/<\/(p|tr|li|pre|div|summary|h\d)\s*>|<br ?\/?>/g, "\n")
    .replace(/<[^>]*>/g, "")
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)))
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .join("\n");
}

export function sentence(content: Content): Html {
  return html`<p class="result">${content}</p>`;
}

export function note(content: Content): Html {
  return html`<p class="note"><em>${content}</em></p>`;
}

export function stamp(marks: Mark[]): Html {
  return html`${marks.length > 0 && html`<p class="stamp"><strong>${stampOf(marks)}</strong></p>`}`;
}

export function verbatim(text: string): Html {
  return html`<pre class="verbatim" style="white-space:pre-wrap">${text}</pre>`;
}

/** Hides what follows behind a label, until the reader asks for it. */
export function folded(label: string, ...views: Content[]): Html {
  const body = views.map((view) => (typeof view === "string" ? sentence(view) : view));
  return html`<details class="folded"><summary>${label}</summary>${body}</details>`;
}

/** On a phone, each row of a debate, or of a table that is too wide, becomes a card, and its cells take their labels from the header. */
export function grid(header: readonly string[], all: readonly (readonly Content[])[], kind = ""): Html {
  if (all.length === 0) return note("There are no rows to show.");
  const rows = all.slice(0, MOST_ROWS);
  const widthOf = (name: string, column: number): number => {
    const cells = rows.map((row) => textOf(row[column]));
    const longestWord = Math.max(
      ...[name, ...cells].flatMap((text) => text.split(/\s/, 30).map(({ length }) => length)),
    );
    // Up to four columns stay a table wherever their words fit. More need room for a few words on a line.
    const room = header.length <= MOST_PLAIN_COLUMNS ? [] : cells.map(({ length }) => Math.min(25, length / 2));
    return 1 + Math.max(longestWord, ...room);
  };
  const isProse = header.length < MOST_PLAIN_COLUMNS && rows.flat().some((cell) => textOf(cell).length > LONGEST_CELL);
  const isWide = ["talk", "turns"].includes(kind) || isProse || sumOf(header.map(widthOf), Number) > PHONE_WIDTH;
  const cell = (content: Content, column: number): Html =>
    html`<td style="text-align:left"${isWide && html` data-label="${header[column]}"`}>${content}</td>`;
  const head = header.map((name) => html`<th scope="col" style="text-align:left">${name}</th>`);
  const body = rows.map((row) => html`<tr>${row.map(cell)}</tr>`);
  const more = all.length > MOST_ROWS && note(`These are the first ${MOST_ROWS} of ${whole(all.length)} rows.`);
  return html`<div class="scroll"><table class="${kind}${isWide && " stacked"}"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>${more}`;
}

function shown(value: unknown): Content {
  if (value instanceof Html || value === undefined) return value;
  if (value === null) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") return Number.isInteger(value) ? value : Number(value.toPrecision(4));
  if (typeof value === "string") return value.split("\n").map((line, index) => [index > 0 && html`<br />`, line]);
  if (!Array.isArray(value)) return isObject(value) ? JSON.stringify(value) : `${value as bigint}`;
  return value.map((item, index) => [index > 0 && (Array.isArray(item) ? "; " : ", "), shown(item)]);
}

/** A table of some `kind` may have a way of its own to show a cell's words. */
interface Look {
  kind?: string;
  /** False where its caption would tell a page's reader nothing. */
  isNamed?: boolean;
  cellView?: (words: string, column: string) => Content;
}

export function sheetView(sheet: Sheet, { kind, isNamed = true, cellView = shown }: Look = {}): Html {
  const { caption, header, rows, marks, notes = [] } = sheet;
  const cells = rows.map((row) => header.map((name, column) => cellView(wordsOf(row[column]), name)));
  const under = notes.map((one) => html`<p class="footnote"><small>${one}</small></p>`);
  const view = html`${isNamed && html`<p class="caption"><strong>${caption}</strong></p>`}${stamp(marks)}${grid(header, cells, kind)}${under}`;
  return new Html(view.markup, rows.length > 0 ? [sheet] : []);
}

/**
 * A table for `show`, with one row for each object and one column for each key. It holds the first 200 rows.
 * With a caption, a cell may be a score's share, rate or difference, and a report writes the table to files.
 */
export function table(rows: readonly object[], caption?: string): Html {
  requireKind("table takes", { words: "a list of rows", fits: Array.isArray }, rows);
  if (typeof caption === "string") return sheetView(sheetOf(caption, rows));
  const fields = rows.map((row) => new Map<string, unknown>(isObject(row) ? Object.entries(row) : [["value", row]]));
  const keys = distinct(fields.slice(0, MOST_ROWS).flatMap((row) => [...row.keys()]));
  const cells = fields.map((row, index) => (index < MOST_ROWS ? keys.map((key) => shown(row.get(key))) : []));
  return html`${stamp(marksIn(rows))}${grid(keys, cells)}`;
}
