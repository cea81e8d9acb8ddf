import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file that ships with the package, wherever the package is installed. */
export function packagePath(relative: string): string {
  // This code runs from lib/package.ts in the tests, and from somewhere in dist/ once it is built.
  const { url } = import.meta;
  return fileURLToPath(`${url.slice(0, url.lastIndexOf(url.endsWith(".ts") ? "/lib/" : "/dist/"))}/${relative}`);
}

/** A recording that ships with the package is found by its name, or as the book names it, unless the user has such a file. */
export function orRecording(path: string): string {
  const [, name] = /^(?:\.\.\/data\/)?(\w+)$/.exec(path) ?? [];
  const isRecording = name !== undefined && !existsSync(path) && existsSync(packagePath(`data/${name}/record.jsonl`));
  return isRecording ? packagePath(`data/${name}`) : path;
}
