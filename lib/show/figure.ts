// A cell's output on a page. A chart is drawn once wide and once for a phone, with its words as text that can wrap.
import { narrowed, titleOf, toSvg, VEGA_LITE, type Spec } from "./chart.js";
import { html, Html, SIMULATED_STAMP, stamp, verbatim } from "./html.js";
import type { Bundle } from "./show.js";

async function figure(spec: Spec): Promise<Html> {
  const { text, subtitle } = titleOf(spec);
  const bare = { ...spec, title: undefined };
  const wide = await toSvg(bare);
  const narrow = await toSvg(narrowed(bare));
  const words = subtitle.filter((line) => line !== SIMULATED_STAMP);
  return html`<figure>
    <figcaption>${stamp(words.length < subtitle.length)}<strong>${text}</strong> <span>${words.join(" ")}</span></figcaption>
    <div role="img" aria-label="${typeof spec.description === "string" ? spec.description : text}">
      <div class="wide">${new Html(wide)}</div>
      <div class="narrow">${new Html(narrow)}</div>
    </div>
  </figure>`;
}

export async function outputView({
  [VEGA_LITE]: spec,
  "text/html": markup,
  "text/plain": text,
}: Bundle): Promise<Html> {
  if (spec) return figure(spec as Spec);
  return typeof markup === "string" ? new Html(markup) : verbatim(String(text).trimEnd());
}
