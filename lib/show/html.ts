// Builds HTML safely. Every value that is put into it is escaped as text, unless it is already an Html.
import { plain } from "../phrases.js";
import { stampOf, type Mark, type Sheet } from "./sheet.js";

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

/** The plain text of some content, for a terminal or any viewer that shows no HTML. */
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

/**
 * The key under which an output carries its tables as data. It is a symbol, so `crowds render` gets them but a saved
 * notebook doesn't.
 */
export const SHEETS = Symbol("sheets");

/** One output, by MIME type. */
export type Bundle = Record<string, unknown> & { [SHEETS]?: Sheet[] };
