// Reads a text file, within a limit on its size.
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { codeOf, CrowdsError, messageOf } from "../../lib/errors.js";
import { decodeText } from "./decode.js";

const MIB = 2 ** 20;

function readBytes(path: string, mostMiB: number): Buffer {
  let problem: string;
  try {
    const file = statSync(path);
    if (file.isDirectory()) problem = "it is a folder";
    else if (file.size > mostMiB * MIB)
      problem = `it has ${Math.ceil(file.size / MIB)} MiB, and the limit is ${mostMiB} MiB`;
    else return readFileSync(path);
  } catch (error) {
    problem = codeOf(error) === "ENOENT" ? `there is no such file in ${resolve(path, "..")}` : messageOf(error);
  }
  throw new CrowdsError(`Can't read ${path}: ${problem}.`);
}

/** The file's text, with LF line ends and no byte-order mark. `notify` is told of a code page that had to be detected. */
export function readText(path: string, mostMiB: number, notify?: (notice: string) => void, codePage?: string): string {
  const { text, notice } = decodeText(path, readBytes(path, mostMiB), codePage);
  if (notice) notify?.(notice);
  return text;
}
