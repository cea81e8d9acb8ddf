// Puts views into a notebook.
import { display } from "../jupyter/display.js";
import { isSimulated, resultsOf, type Results } from "../report/results.js";
import type { Study } from "../study/study.js";
import { SIMULATED_STAMP, specOf, toSvgs, VEGA_LITE, type Chart } from "./chart.js";
import { html, nothing, sentence, textOf, type Content } from "./html.js";
import { banner } from "./study.js";

/** Once a notebook's minds are known to be simulated, every output says so, even one that is copied out alone. */
let stamp: string | undefined;

export function show(...views: Content[]): void {
  // These classes keep Jupyter from typesetting a model's dollar signs as mathematics.
  const view = html`<div class="tex2jax_ignore mathjax_ignore">
    ${
      stamp &&
      html`<p class="stamp">
        <small><strong>${stamp}</strong></small>
      </p>`
    }${views}
  </div>`;
  display({ "text/html": view.markup, "text/plain": textOf(view) });
}

/** A computed sentence. */
export function say(...sentences: Content[]): void {
  show(sentences.length > 0 ? sentences.map(sentence) : nothing());
}

export async function draw(chart: Chart): Promise<void> {
  if (chart.rows.length === 0) return show(nothing());
  const spec = specOf(chart, stamp);
  // The site draws each spec itself, at two widths. A notebook also gets an SVG, for readers with no Vega-Lite.
  const [svg] = process.env.CROWDS_HEADLESS === "site" ? [] : await toSvgs(spec);
  display({
    [VEGA_LITE]: spec,
    "image/svg+xml": svg,
    "text/plain": `${stamp ? `${stamp}. ` : ""}${chart.title}. ${chart.alt}`,
  });
}

/** Says whose results follow. */
export function introduce(subject: Study | Results): void {
  const results = "votes" in subject ? subject : resultsOf(subject);
  stamp = undefined;
  show(banner(results));
  stamp = isSimulated(results) ? SIMULATED_STAMP : undefined;
}

export function introduceSimulation(): void {
  stamp = SIMULATED_STAMP;
  say(
    "Every mind in this notebook is simulated. This is not the registered run, and no evidence about language models.",
  );
}
