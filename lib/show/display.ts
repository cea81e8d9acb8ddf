// Where outputs and notices go under Node: to the notebook if this is a kernel, and otherwise to the terminal.
import { plain } from "../phrases.js";
import { kernelWriter } from "../terminal.js";
import { pictureBundle, toSvg, VEGA_LITE, type Spec } from "./chart.js";
import type { Bundle } from "./html.js";

const LONGEST_SPEC = 20_000;

/** A spec holds its data, which can be every vote. So a long one is left out of the notebook, unless it is interactive. */
async function chartBundle(spec: Spec, words: string): Promise<Bundle> {
  const json = JSON.stringify(spec);
  const keepsSpec = json.length <= LONGEST_SPEC || json.includes('"params":');
  return { ...pictureBundle(await toSvg(spec), words), ...(keepsSpec && { [VEGA_LITE]: spec }) };
}

export async function screen(data: Bundle): Promise<void> {
  const write = kernelWriter();
  if (!write) return console.log(plain(String(data["text/plain"])));
  const spec = data[VEGA_LITE] as Spec | undefined;
  if (spec) data = await chartBundle(spec, String(data["text/plain"]));
  write({ data, metadata: {}, transient: {} }, false);
}
