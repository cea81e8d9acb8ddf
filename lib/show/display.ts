// Where outputs and notices go under Node: to the notebook if this is a kernel, and otherwise to the terminal.
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import type { Listener } from "../ask/progress.js";
import { plain } from "../phrases.js";
import { pictureBundle, toSvg, VEGA_LITE, type Spec } from "./chart.js";
import type { Bundle } from "./show.js";

const LONGEST_SPEC = 20_000;

type Write = (message: { data: Bundle; metadata: object; transient: object }, update: boolean) => void;

/** tslab's own `display` sends one MIME type at a time. Only a running kernel has this module, and its compiler, loaded. */
function kernelWriter(): Write | undefined {
  const { cache } = createRequire(import.meta.url);
  const loaded = Object.keys(cache).find((path) => /tslab[\\/]dist[\\/]jupyter\.js$/.test(path));
  return (
    (cache[loaded ?? ""]?.exports as { lastWriteDisplayData?: Write } | undefined)?.lastWriteDisplayData ?? undefined
  );
}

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

/** Progress and warnings go to standard error. */
export function tell(notice: string): void {
  process.stderr.write(`${process.stderr.isTTY ? "\r\x1b[K" : ""}${plain(notice)}\n`);
}

/** Shows how far a run is: in place in a notebook or a terminal, and a line now and then in a log. */
export function listener(): Listener {
  const write = kernelWriter();
  const transient = { display_id: randomUUID() };
  const { isTTY } = process.stderr;
  let isShown = false;
  if (!write)
    return {
      notice: tell,
      progress: (line, isLast) => void (isTTY && !isLast ? process.stderr.write(`\r\x1b[K${line}`) : tell(line)),
      everyMs: isTTY ? 500 : 10_000,
    };
  return {
    // JupyterLab puts standard error in a red box.
    notice: (text) => console.log(plain(text)),
    progress(line) {
      write({ data: { "text/plain": line }, metadata: {}, transient }, isShown);
      isShown = true;
    },
    everyMs: 500,
  };
}
