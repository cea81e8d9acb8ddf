// Sends a bundle of MIME types to the notebook. tslab's own `display` sends only one type at a time.
import { createRequire } from "node:module";

export type Bundle = Record<string, unknown>;

type Write = (message: { data: Bundle; metadata: object; transient: object }, update: boolean) => void;

/** Only a running kernel has this module loaded. Importing it would load the whole compiler. */
function kernelWriter(): Write | undefined {
  const require = createRequire(import.meta.url);
  const loaded = Object.keys(require.cache).find((path) => /tslab[\\/]dist[\\/]jupyter\.js$/.test(path));
  return (
    (require.cache[loaded ?? ""]?.exports as { lastWriteDisplayData?: Write } | undefined)?.lastWriteDisplayData ??
    undefined
  );
}

export function inKernel(): boolean {
  return kernelWriter() !== undefined;
}

/** With an id, a later call with `update` replaces the output in place. */
export function display(data: Bundle, id?: string, update = false): void {
  const write = kernelWriter();
  if (write) write({ data, metadata: {}, transient: id ? { display_id: id } : {} }, update);
  else console.log(data["text/plain"]);
}
