// The frame around every page. Styles and scripts are inline, so a page works alone, from a file, with no network.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagePath } from "../package.js";
import { html, Html, type Content } from "../views/html.js";
import { fileOf, POWER, type Contents, type Part } from "./contents.js";

export interface Page {
  file: string;
  title: string;
  /** The study that the page is about. */
  part?: Part;
  kind: "front" | "chapter" | "explorer";
  body: Content;
}

export function pagesOf(part: Part): { file: string; label: string }[] {
  const explorer = part.results.unfinished ? [] : [{ page: "explorer.html", label: "Explorer" }];
  return [...part.chapters, ...explorer].map(({ page, label }) => ({ file: fileOf(part, page), label }));
}

function navigation(contents: Contents, here: string): Html {
  const link = (file: string, label: Content): Html =>
    html`<a href="${file}" aria-current="${file === here ? "page" : "false"}">${label}</a>`;
  const group = (part: Part): Html =>
    html`<span class="group">
      ${part.name && html`<span class="study">${part.name}:</span>`}
      ${pagesOf(part).map(({ file, label }) => link(file, label))}
    </span>`;
  return html`<nav class="top" aria-label="Pages">
    ${link("index.html", html`<strong>Crowds of minds</strong>`)}${contents.map(group)}${link(POWER.page, POWER.label)}
  </nav>`;
}

export function downloads(part: Part): Html {
  if (part.results.unfinished) return html``;
  const link = (page: string, label: string): Html => html`<a href="${fileOf(part, page)}" download>${label}</a>`;
  return html`<span class="downloads"
    >Download ${link("votes.csv", "the votes (CSV)")} or ${link("results.json", "the results (JSON)")}.</span
  >`;
}

export function pageHtml(contents: Contents, { file, title, part, kind, body }: Page): string {
  const read = (path: string): string => readFileSync(packagePath(path), "utf8").replaceAll("\r\n", "\n");
  const script = kind === "front" ? "" : read(`dist/site/browser/${kind}.js`);
  // Should markup from a reply ever get past the escaping, this still lets nothing run and nothing load.
  const hash = createHash("sha256").update(script).digest("base64");
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash}'`;
  const isSimulated = part ? part.report.simulated : contents.every(({ report }) => report.simulated);
  const fullTitle = [isSimulated && "SIMULATED", title, part?.report.title].filter(Boolean).join(" · ");
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="${policy}" />
        <title>${fullTitle}</title>
        <link rel="icon" href="data:," />
        ${new Html(`<style>\n${read("lib/site/style.css")}</style>`)}
      </head>
      <body class="${kind}">
        ${navigation(contents, file)}${body}
        ${part && html`<footer>${part.report.title}. ${part.report.about} ${downloads(part)}</footer>`}
        ${script && new Html(`<script type="module">${script}</script>`)}
      </body>
    </html>`.markup;
}
