// A cell and its outputs, as both a page and a notebook keep them.
import { sha256 } from "../hash.js";
import { html, type Content, type Html } from "./html.js";
import type { Bundle } from "./show.js";

export const VEGA_LITE = "application/vnd.vegalite.v5+json";

/** The same for outputs that look the same, so that a page can tell which of them an edit has changed. */
export function keyOf({ [VEGA_LITE]: spec, "text/html": markup, "text/plain": text }: Bundle): string {
  return sha256(JSON.stringify(spec ?? markup ?? String(text).trimEnd())).slice(0, 12);
}

/** As an image, an SVG can run no script. */
export function svgImage(svg: string, words: string): Html {
  const bytes = Array.from(new TextEncoder().encode(svg), (byte) => String.fromCharCode(byte));
  return html`<img alt="${words}" src="data:image/svg+xml;base64,${btoa(bytes.join(""))}" />`;
}

/** A chart as a notebook keeps it. In a notebook that it doesn't trust yet, JupyterLab shows only the Markdown. */
export function pictureBundle(svg: string, words: string): Bundle {
  return { "image/svg+xml": svg, "text/markdown": svgImage(svg, words).markup, "text/plain": words };
}

interface Frame {
  key: string;
  code: Html;
  number?: number;
  classes?: string[];
  /** The label behind which the code is folded, if it is. */
  folded?: string;
  outputs?: Content;
}

/** A cell on a page, before it is opened for editing. */
export function cellFrame({ key, code, number, classes = [], folded, outputs }: Frame): Html {
  const editor = html`<div class="editor">${code}</div>
    <div class="tools">
      <button type="button" data-action="edit">Edit</button>
      <span class="status" role="status"></span>
      <span class="number">Cell ${number}</span>
      <button type="button" data-action="add">Add a cell</button>
      <button type="button" data-action="addNote">Add a note</button>
    </div>`;
  return html`<div class="${["cell", ...classes].join(" ")}" id="cell-${number}" data-key="${key}">
    ${folded ? html`<details class="code"><summary>${folded}</summary>${editor}</details>` : html`<div class="code">${editor}</div>`}
    <div class="outputs">${outputs}</div>
  </div>`;
}

/** A box for the reader's words: the answer to an exercise, or else a note that they added. */
export function noteFrame(key: string, isAnswer: boolean): Html {
  return html`<div class="written" data-key="${key}">
    <label>${isAnswer ? "Your answer" : "Your note"}<textarea rows="3" autocomplete="off"></textarea></label>
    <p class="printed"></p>
    <div class="tools">
      ${!isAnswer && html`<button type="button" data-action="remove">Remove</button>`}<span class="status" role="status"></span>
    </div>
  </div>`;
}
