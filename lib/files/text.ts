// Reads text as people save it: UTF-8, UTF-16 or Windows-1252, with any line ends.
import { readFileSync, statSync } from "node:fs";
import { codeOf, CrowdsError, messageOf } from "../errors.js";

const MIB = 2 ** 20;

function utf16Of(bytes: Buffer): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  if (bytes[1] === 0 && bytes[3] === 0) return "utf-16le";
  return bytes[0] === 0 && bytes[2] === 0 ? "utf-16be" : undefined;
}

function decode(bytes: Buffer): string {
  try {
    return new TextDecoder(utf16Of(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    // Without `stream`, some Node releases decode this as Latin-1, and lose curly quotes and the euro sign.
    return new TextDecoder("windows-1252").decode(bytes, { stream: true });
  }
}

function readBytes(path: string, mostMiB: number): Buffer {
  let problem: string;
  try {
    const file = statSync(path);
    if (file.isDirectory()) problem = "it is a folder";
    else if (file.size > mostMiB * MIB)
      problem = `it has ${Math.ceil(file.size / MIB)} MiB, and the limit is ${mostMiB} MiB`;
    else return readFileSync(path);
  } catch (error) {
    problem = codeOf(error) === "ENOENT" ? "there is no such file" : messageOf(error);
  }
  throw new CrowdsError(`Can't read ${path}: ${problem}.`);
}

/** The file's text, with LF line ends and no byte-order mark. */
export function readText(path: string, mostMiB: number): string {
  const text = decode(readBytes(path, mostMiB));
  if (text.includes("\0")) throw new CrowdsError(`${path} is not a text file. Save a spreadsheet as CSV first.`);
  return text.replace(/\r\n?/g, "\n");
}
