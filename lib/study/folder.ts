// The door by which a study's files come in. All that replays or scores a study is given text and bytes from here.
import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { readChain, sealProblem, type Chain } from "../ask/record/chain.js";
import { CrowdsError } from "../errors.js";
import { firstFew } from "../phrases.js";
import { readText } from "../text.js";
import type { Folder } from "./file.js";
import { inspectStudy } from "./inspect.js";
import type { Study } from "./study.js";
import { verifyStudy, type Verification } from "./verify.js";

export const RECORD = "record.jsonl";
/** Where a run keeps its own record, once another has been put in its place. */
export const RESCUED = "record.rescued.jsonl";

export function isStudyPath(path: string): boolean {
  return basename(path) === "study.yaml" || statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

/** `given` is a study's folder, or its study.yaml. */
export function folderAt(given: string): Folder {
  const path = basename(given) === "study.yaml" ? dirname(given) : given;
  const pathOf = (name: string): string => (isAbsolute(name) ? name : join(path, name));
  if (!existsSync(pathOf("study.yaml")))
    throw new CrowdsError(
      `${path} is not a study: there is no ${resolve(pathOf("study.yaml"))}. Check the path, or start a study with \`crowds init\`.`,
    );
  return { path, pathOf, has: (name) => existsSync(pathOf(name)), read: (name, mib) => readText(pathOf(name), mib) };
}

export function chainAt(path: string): Chain {
  return readChain(path, existsSync(path) ? readFileSync(path) : new Uint8Array());
}

function sealedChain(folder: Folder): Chain {
  const chain = chainAt(folder.pathOf(RECORD));
  const seal = folder.pathOf("seal.json");
  const cut = existsSync(seal) && sealProblem(seal, readFileSync(seal, "utf8"), chain.record);
  if (cut) chain.problems.push(cut);
  return chain;
}

/** Opens the study in a folder. It makes no call and writes nothing, and refuses a record or a frozen plan that was changed. */
export function openStudy(path: string): Study {
  const folder = folderAt(path);
  if (folder.has(RESCUED))
    throw new CrowdsError(
      `${folder.pathOf(RECORD)} was replaced during a run, and that run's own record was saved as ${RESCUED}. ` +
        `To go on with it, rename it to ${RECORD}. Otherwise move it out of the folder.`,
    );
  const { record, problems } = sealedChain(folder);
  if (problems.length > 0)
    throw new CrowdsError(
      `The record was changed after it was written, and is left as it is:\n${firstFew(problems)}\n` +
        `Restore it from a copy, or with \`git restore ${RECORD}\`. Where only its layout changed, put each entry back ` +
        `on a line of its own, in UTF-8: jq -c 'arrays[], objects' ${RECORD} > mended.jsonl`,
    );
  const { study, changes } = inspectStudy(folder, record);
  if (changes.length === 0) return study;
  throw new CrowdsError(
    `The plan of ${folder.path} is frozen, and this has changed since:\n${firstFew(changes)}\n` +
      `Undo the change, or start a new study from it: crowds init NEW --from ${folder.path}`,
  );
}

export function verify(path: string): Verification {
  const folder = folderAt(path);
  return verifyStudy(folder, sealedChain(folder));
}
