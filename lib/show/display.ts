// Sends an output to the notebook if this process is a kernel, and otherwise prints it as text.
import { plain } from "../phrases.js";
import { kernelWriter } from "../terminal.js";
import { pictureBundle, toSvg, VEGA_LITE, type Spec } from "./chart.js";
import type { Bundle } from "./html.js";

const LONGEST_SPEC = 20_000;

/**
 * A spec contains its data, which may be every vote. So we leave a long spec out of the notebook, unless its chart is
 * interactive.
 */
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
