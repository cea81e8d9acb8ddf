// Markup in which every value is text, unless it is already markup of ours.
import { whole } from "../phrases.js";

const MOST_ROWS = 200;

export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (typeof content === "object") return (content ?? []).map(markupOf).join("");
  return content === false || content === undefined
    ? ""
    : String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.reduce((markup, part, index) => markup + markupOf(values[index - 1]) + part));
}

/** For readers of a notebook that show no HTML. */
export function textOf({ markup }: Html): string {
  const text = markup
    .replace(/<\/t[dh]>/g, "  ")
    .replace(/<\/(p|tr|li|pre|div|caption)>|<br ?\/?>/g, "\n")
    .replace(/<[^>]*>/g, "");
  return text
    .replace(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)))
    .replace(/ *\n\s*/g, "\n")
    .trim();
}

export function sentence(content: Content): Html {
  return html`<p class="result">${content}</p>`;
}

/** Stands where a study has no data for a table or a chart. */
export function nothing(why = "This study has no such data, or not yet."): Html {
  return html`<p class="nothing"><em>Nothing to show. ${why}</em></p>`;
}

export function bullets(items: readonly Content[], kind = ""): Html {
  return html`${
    items.length > 0 &&
    html`<ul class="${kind}">
      ${items.map((item) => html`<li>${item}</li>`)}
    </ul>`
  }`;
}

/** On a phone, each row of a `stacked` table becomes a card, and its cells take their labels from the header. */
export function grid(header: readonly string[], rows: readonly (readonly Content[])[], kind = ""): Html {
  if (rows.length === 0) return nothing();
  const cell = (content: Content, column: number): Html =>
    html`<td style="text-align:left" data-label="${header[column]}">${content}</td>`;
  const more =
    rows.length > MOST_ROWS && html`<p><em>These are the first ${MOST_ROWS} of ${whole(rows.length)} rows.</em></p>`;
  const head = header.map((name) => html`<th scope="col" style="text-align:left">${name}</th>`);
  const body = rows.slice(0, MOST_ROWS).map(
    (row) =>
      html`<tr>
        ${row.map(cell)}
      </tr>`,
  );
  return html`<div class="scroll">
      <table class="${kind || (header.length > 4 ? "stacked" : "")}">
        <thead>
          <tr>
            ${head}
          </tr>
        </thead>
        <tbody>
          ${body}
        </tbody>
      </table>
    </div>
    ${more}`;
}

function shown(value: unknown): Content {
  if (Array.isArray(value)) return value.map(String).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value.split("\n").map((line, index) => [index > 0 && html`<br />`, line]);
  return value === null ? "none" : (value as Content);
}

/** One row for each object, and one column for each key of the first. */
export function table(rows: readonly object[]): Html {
  return grid(
    Object.keys(rows[0] ?? {}),
    rows.map((row) => Object.values(row).map(shown)),
  );
}

export function verbatim(text: string): Html {
  return html`<pre class="verbatim" style="white-space:pre-wrap">${text}</pre>`;
}
