// Where text goes under Node: into the notebook if this process is a kernel, and otherwise to the terminal.
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { plain } from "./phrases.js";

type WriteDisplay = (message: { data: object; metadata: object; transient: object }, isUpdate: boolean) => void;

/**
 * The kernel's function for sending an output, or undefined outside a kernel. We can't use tslab's public `display`,
 * which sends one MIME type at a time. Only a running kernel has this module loaded.
 */
export function kernelWriter(): WriteDisplay | undefined {
  const { cache } = createRequire(import.meta.url);
  const loaded = Object.keys(cache).find((path) => /tslab[\\/]dist[\\/]jupyter\.js$/.test(path));
  const tslab = cache[loaded ?? ""]?.exports as { lastWriteDisplayData?: WriteDisplay } | undefined;
  return tslab?.lastWriteDisplayData ?? undefined;
}

export interface Listener {
  notice: (text: string) => void;
  /** A line such as "120 of 4,470 calls, $0.05". */
  progress(line: string, isLast: boolean): void;
  /** The least time between two lines of progress. */
  everyMs: number;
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
