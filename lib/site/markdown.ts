// A notebook's prose and code, as HTML.
import MarkdownIt from "markdown-it";
import { codeToHtml } from "shiki";
import { Html } from "../views/html.js";

export interface Heading {
  level: number;
  text: string;
  id: string;
}

const markdown = new MarkdownIt({ typographer: true });

/** `pageOf` gives the page of a linked notebook. A link to one that has no page becomes plain text. */
export function prose(
  source: string,
  pageOf: (notebook: string) => string | undefined,
): { view: Html; headings: Heading[] } {
  const linked = source.replace(/\[([^\]]*)\]\(([\w-]+\.ipynb)\)/g, (_, text: string, notebook: string) => {
    const page = pageOf(notebook);
    return page ? `[${text}](${page})` : text;
  });
  const tokens = markdown.parse(linked, {});
  const headings = tokens.flatMap((token, index) => {
    if (token.type !== "heading_open") return [];
    const text = (tokens[index + 1]?.children ?? []).map(({ content }) => content).join("");
    const id = text.toLowerCase().match(/\w+/g)?.join("-") ?? "section";
    token.attrSet("id", id);
    return [{ level: Number(token.tag.slice(1)), text, id }];
  });
  return { view: new Html(markdown.renderer.render(tokens, markdown.options, {})), headings };
}

export async function highlighted(code: string): Promise<Html> {
  // With a time limit, the colours would depend on how busy the machine was.
  return new Html(await codeToHtml(code, { lang: "typescript", theme: "github-light-default", tokenizeTimeLimit: 0 }));
}
