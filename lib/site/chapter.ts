// One notebook, run on one study, as a page.
import { join, relative, resolve } from "node:path";
import type { Kernel } from "../jupyter/kernel.js";
import { executeNotebook, NOTEBOOKS, readNotebook, type Cell, type Output } from "../jupyter/notebook.js";
import { testQuestions } from "../study/replay.js";
import type { Study } from "../study/study.js";
import { VEGA_LITE, type Spec } from "../views/chart.js";
import { html, Html, verbatim } from "../views/html.js";
import { fileOf, pageOf, type Chapter, type Contents, type Part } from "./contents.js";
import { figure } from "./figure.js";
import { highlighted, prose, type Heading } from "./markdown.js";
import { pageHtml } from "./page.js";

function has({ metadata }: Cell, tag: string): boolean {
  return metadata.tags?.includes(tag) ?? false;
}

/** A page leaves out the cells that are tagged as needing something that its study doesn't have. */
const NEEDS: Record<string, (study: Study) => boolean> = {
  "needs-pilot": ({ plan }) => plan.pilot !== undefined,
  "needs-planted": ({ plan }) => plan.crowds.some(({ planted }) => planted),
  "needs-sums": (study) => testQuestions(study).some(({ kind }) => kind === "sums"),
};

function applies(cell: Cell, study: Study | undefined): boolean {
  return Object.entries(NEEDS).every(([tag, isMet]) => !has(cell, tag) || (study && isMet(study)));
}

/** The cell's code, with the cell that chooses the study pointed at `path`. */
function pointedAt(cell: Cell, { options }: Part, path: string): string {
  if (!has(cell, "parameters")) return cell.source;
  const given = JSON.stringify(options);
  return cell.source.replace(
    /(openStudy|openResults)\(.*/,
    (_, open: string) =>
      `${open}(${JSON.stringify(path)}${open === "openResults" && given !== "{}" ? `, ${given}` : ""});`,
  );
}

/** A page never shows where a study lies on its author's machine. */
function shownPath({ path, results }: Part): string {
  const near = relative(NOTEBOOKS, resolve(path)).replaceAll("\\", "/");
  if (/^\.\.\/data\/(local|sums|registered)$/.test(near)) return near;
  return results.study ? "path/to/the/study" : "path/to/votes.csv";
}

async function outputView(output: Output): Promise<Html> {
  if (output.output_type === "stream") return verbatim(output.text);
  const { [VEGA_LITE]: spec, "text/html": markup, "text/plain": text } = output.data;
  if (spec) return figure(spec as Spec);
  return typeof markup === "string" ? new Html(markup) : verbatim(String(text));
}

async function codeView(cell: Cell, source: string): Promise<Html> {
  const code = await highlighted(source);
  const outputs = await Promise.all((cell.outputs ?? []).map(outputView));
  if (has(cell, "imports"))
    return html`<details class="code">
      <summary>Imports</summary>
      ${code}
    </details>`;
  const view = html`<div class="code">${code}</div>
    ${outputs.map((output) => html`<div class="output">${output}</div>`)}`;
  return has(cell, "solution")
    ? html`<details class="solution">
        <summary>Solution</summary>
        ${view}
      </details>`
    : view;
}

function sidebar(headings: Heading[]): Html {
  const items = headings
    .filter(({ level }) => level === 2)
    .map(({ id, text }) => html`<li><a href="#${id}">${text}</a></li>`);
  return html`<aside>
    <label><input type="checkbox" id="show-code" checked /> Show the code</label>
    <details class="contents" open>
      <summary>On this page</summary>
      <nav aria-label="On this page">
        <ol>
          ${items}
        </ol>
      </nav>
    </details>
  </aside>`;
}

export async function chapterPage(
  kernel: Kernel,
  contents: Contents,
  { notebook, page }: Chapter,
  part?: Part,
): Promise<string> {
  const wanted = readNotebook(join(NOTEBOOKS, notebook)).cells.filter((cell) => applies(cell, part?.results.study));
  const { cells } = await executeNotebook(
    kernel,
    notebook,
    { cells: wanted },
    part && ((cell) => pointedAt(cell, part, resolve(part.results.study?.folder ?? part.path))),
  );
  const [views, headings] = [[] as Html[], [] as Heading[]];
  for (const cell of cells) {
    if (cell.cell_type === "code") {
      views.push(await codeView(cell, part ? pointedAt(cell, part, shownPath(part)) : cell.source));
      continue;
    }
    const made = prose(cell.source, (linked) => pageOf(contents, part, linked));
    views.push(made.view);
    headings.push(...made.headings);
  }
  const body = html`<div class="columns">
    ${sidebar(headings)}
    <main>${views}</main>
  </div>`;
  return pageHtml(contents, {
    file: fileOf(part, page),
    title: headings[0]?.text ?? page,
    part,
    kind: "chapter",
    body,
  });
}
