// A chart on a page: drawn once wide and once for a phone, with its words as text that can wrap.
import { range } from "../lists.js";
import { narrowed, SIMULATED_STAMP, toSvgs, type Spec } from "../views/chart.js";
import { html, Html } from "../views/html.js";

interface Slider {
  name: string;
  value: number;
  bind: { min: number; max: number; step: number; name: string };
}

interface Worded extends Spec {
  title?: { text: string; subtitle: string[] };
  description?: string;
  params?: Slider[];
}

function stopsOf({ bind: { min, max, step } }: Slider): number[] {
  return range(Math.round((max - min) / step) + 1).map((index) => Number((min + index * step).toPrecision(12)));
}

function sliderInput({ value, bind: { min, max, step, name } }: Slider): Html {
  return html`<label class="slider"
    >${name}<input type="range" min="${min}" max="${max}" step="${step}" value="${value}" autocomplete="off" />
    <output>${value}</output></label
  >`;
}

/** A chart with a slider is drawn at each of its stops, so that the page needs no charting library. */
export async function figure({ title, ...spec }: Worded): Promise<Html> {
  const [slider] = spec.params ?? [];
  const stops = slider ? stopsOf(slider) : [];
  const settings = slider && stops.map((stop) => ({ [slider.name]: stop }));
  const [wide, narrow] = [await toSvgs(spec, settings), await toSvgs(narrowed(spec), settings)];
  const frames = wide.map((svg, index) => {
    const isOff = slider && Math.abs((stops[index] ?? 0) - slider.value) > slider.bind.step / 2;
    return html`<div class="frame ${isOff && "off"}">
      <div class="wide">${new Html(svg)}</div>
      <div class="narrow">${new Html(narrow[index] ?? "")}</div>
    </div>`;
  });
  const lines = title?.subtitle ?? [];
  return html`<figure>
    <figcaption>
      ${lines.includes(SIMULATED_STAMP) && html`<span class="stamp"><strong>${SIMULATED_STAMP}</strong></span>`}
      <strong>${title?.text}</strong> <span>${lines.filter((line) => line !== SIMULATED_STAMP).join(" ")}</span>
    </figcaption>
    ${slider && sliderInput(slider)}
    <div role="img" aria-label="${spec.description}">${frames}</div>
  </figure>`;
}
