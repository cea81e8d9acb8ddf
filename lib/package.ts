import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file that ships with the package, wherever the package is installed. */
export function packagePath(relative: string): string {
  // This code runs from lib/package.ts in the tests, and from somewhere in dist/ once it is built.
  const { url } = import.meta;
  return fileURLToPath(`${url.slice(0, url.lastIndexOf(url.endsWith(".ts") ? "/lib/" : "/dist/"))}/${relative}`);
}

/**
 * The path of a recording that ships with the package, given its name, such as "sums". Any other path, or one that
 * exists, stays as it is.
 */
export function orRecording(path: string): string {
  const [, name] = /^(?:\.\.\/data\/)?(\w+)$/.exec(path) ?? [];
  const isRecording = name !== undefined && !existsSync(path) && existsSync(packagePath(`data/${name}/record.jsonl`));
  return isRecording ? packagePath(`data/${name}`) : path;
}
