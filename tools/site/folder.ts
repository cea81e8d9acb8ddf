// The site's folder. A list of what was written there lets a later render clear its own old pages, and only those.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { codeOf, CrowdsError } from "../../lib/errors.js";
import { distinct } from "../../lib/lists.js";

const DEFAULT_FOLDER = "site";
const BESIDE_THE_BOOK = "site-study";
const ONLY_IN_THE_BOOK = "findings.html";
const LIST = ".crowds-site";
const OURS = /^(?:figures\/|tables\/)?[^/\\]+\.(?:html|csv|json|js|svg|tex|md)$/;

/** A file's text, whole or in pieces. A large one is made piece by piece, as it is written. */
export type Text = string | Generator<string>;

/** A thousand at a time, so that a large file is never whole in memory. */
export function* inPieces<T>(items: T[]): Generator<T[]> {
  for (let start = 0; start < items.length; start += 1000) yield items.slice(start, start + 1000);
}

/** The pages that an earlier render wrote to a folder. */
function pagesIn(out: string): string[] {
  const list = join(out, LIST);
  const lines = existsSync(list) ? readFileSync(list, "utf8").split(/\r?\n/) : [];
  return lines.filter((file) => OURS.test(file));
}

/** Where the pages go. A study's pages replace the book only if `--out` names the book's folder. */
export function chooseFolder(given: string | undefined, isBook: boolean): { out: string; notice?: string } {
  const out = given ?? DEFAULT_FOLDER;
  const old = pagesIn(out);
  if (old.length === 0 || old.includes(ONLY_IN_THE_BOOK) === isBook) return { out };
  if (isBook)
    return { out, notice: `The book replaces a study's pages in ${out}. Render that study again to get them back.` };
  if (given) return { out, notice: `These pages replace the book in ${out}. \`crowds render\` alone makes it again.` };
  return { out: BESIDE_THE_BOOK, notice: `${out} holds the book, so these pages are in ${BESIDE_THE_BOOK}.` };
}

/** It tries a write, since permissions alone don't tell of a read-only disk. It leaves nothing behind. */
function requireWritable(out: string): void {
  let nearest = resolve(out);
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  try {
    rmSync(mkdtempSync(join(nearest, LIST)), { recursive: true });
  } catch (error) {
    throw new CrowdsError(
      `Can't write the pages to ${out}: ${nearest} takes no new file (${codeOf(error)}). Name another folder with --out.`,
    );
  }
}

/** Refuses any of `files` before the slow work, which may make others too. Gives the front page's path after it. */
export async function writeSite(out: string, files: string[], make: () => Promise<Map<string, Text>>): Promise<string> {
  if (existsSync(out) && !statSync(out).isDirectory())
    throw new CrowdsError(`${out} is a file. Name a folder for the pages with --out.`);
  const list = join(out, LIST);
  const old = pagesIn(out);
  const requireOurs = (names: string[]): void => {
    const foreign = names.find((file) => !old.includes(file) && existsSync(join(out, file)));
    if (foreign)
      throw new CrowdsError(
        `${join(out, foreign)} was not written by \`crowds render\`, and would be lost. Move it, or name another folder with --out.`,
      );
  };

  requireOurs(files);
  requireWritable(out);
  const made = await make();
  const written = [...made.keys()];
  requireOurs(written);
  const keepList = (names: string[]): void => writeFileSync(list, `${distinct(names).sort().join("\n")}\n`);
  for (const file of [LIST, ...written]) mkdirSync(dirname(join(out, file)), { recursive: true });
  keepList([...old, ...written]);
  for (const file of old) rmSync(join(out, file), { force: true });
  for (const [file, text] of made)
    for (const piece of typeof text === "string" ? [text] : text) appendFileSync(join(out, file), piece);
  keepList(written);
  return join(out, "index.html");
}
