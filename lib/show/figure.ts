// A cell's output on a page. A chart is drawn once wide and once for a phone, with its words as text that can wrap.
import { metaOf, narrowed, titleOf, toSvg, type Spec } from "./chart.js";
import { Html, html, note, stamp, verbatim } from "./html.js";
import { VEGA_LITE } from "./outputs.js";
import type { Bundle } from "./show.js";

async function figure(spec: Spec): Promise<Html> {
  const { text, subtitle } = titleOf(spec);
  const { marks, phone } = metaOf(spec);
  const label = typeof spec.description === "string" ? spec.description : text;
  if (phone === false)
    return html`<figure><div class="scroll" role="img" aria-label="${label}">${new Html(await toSvg(spec))}</div></figure>`;
  const bare = { ...spec, title: undefined };
  const warnings: string[] = [];
  const wide = await toSvg(bare, warnings);
  const narrow = await toSvg(narrowed(bare));
  const words = subtitle.slice(marks.length > 0 ? 1 : 0);
  return html`<figure>
    <figcaption>${stamp(marks)}<strong>${text}</strong> <span>${words.join(" ")}</span></figcaption>
    <div role="img" aria-label="${label}">
      <div class="wide">${new Html(wide)}</div>
      <div class="narrow">${new Html(narrow)}</div>
    </div>${warnings.map((warning) => note(`Vega-Lite warns: ${warning}`))}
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
