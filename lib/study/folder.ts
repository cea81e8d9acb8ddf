// The door by which a study's files come in. All that replays or scores a study is given text and bytes from here.
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { sealProblem, type Chain } from "../ask/record/chain.js";
import { chainAt, RECORD, replaceFile, requireWhole } from "../ask/writer.js";
import { CODE_PAGES } from "../decode.js";
import { CrowdsError } from "../errors.js";
import { fingerprint } from "../hash.js";
import { isObject, mapValues } from "../lists.js";
import { PATH, requireKind, SETTINGS } from "../options.js";
import { firstFew } from "../phrases.js";
import { readText } from "../text.js";
import { asDeclared, DECLARED, declaredIn, type DeclaredStudy, type StudySettings } from "./file/declare.js";
import type { Folder } from "./file/file.js";
import { inspectStudy } from "./inspect.js";
import { keysOf } from "./privacy.js";
import { offersFrom, type Reusable } from "./run/shelf.js";
import { setupOf, type Study } from "./study.js";
import { verifyStudy, type Verification } from "./verify.js";

export function isStudyPath(path: string): boolean {
  return basename(path) === "study.yaml" || statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

function filesIn(path: string, codePage?: string): Folder {
  const pathOf = (name: string): string => (isAbsolute(name) ? name : join(path, name));
  return {
    path,
    pathOf,
    has: (name) => existsSync(pathOf(name)),
    read: (name, mib, notices) => readText(pathOf(name), mib, (notice) => notices?.push(notice), codePage),
    inEachCodePage() {
      return CODE_PAGES.map((other) => ({ ...this, ...filesIn(path, other) }));
    },
  };
}

/** `given` is a study's folder, or its study.yaml. */
export function folderAt(given: string): Folder {
  const folder = filesIn(basename(given) === "study.yaml" ? dirname(given) : given);
  if (folder.has("study.yaml")) return folder;
  throw new CrowdsError(
    `${folder.path} is not a study: there is no ${resolve(folder.pathOf("study.yaml"))}. Check the path, or start a study with \`crowds init\`.`,
  );
}

function sealedChain(folder: Folder): Chain {
  const chain = chainAt(folder.pathOf(RECORD));
  const seal = folder.pathOf("seal.json");
  const cut = existsSync(seal) && sealProblem(seal, readFileSync(seal, "utf8"), chain.record);
  if (cut) chain.problems.push(cut);
  return chain;
}

function open(folder: Folder): { study: Study; chain: Chain } {
  const chain = requireWhole(folder.path, sealedChain(folder));
  const { study, changes } = inspectStudy(folder, chain.record);
  if (changes.length === 0) return { study, chain };
  const anew = folder.declared
    ? "declare a new study, with `reuse` to take this one's replies"
    : `start a new study from it: crowds init NEW --from ${folder.path}`;
  throw new CrowdsError(
    `The plan of ${folder.path} is frozen, and this has changed since:\n${firstFew(changes)}\nUndo the change, or ${anew}`,
  );
}

/** Opens the study in a folder. It makes no call and writes nothing, and refuses a record or a frozen plan that was changed. */
export function openStudy(path: string): Study {
  return open(folderAt(path)).study;
}

/** Takes up what has been recorded since the study was opened. */
export function refresh(study: Study): Chain {
  const opened = open(setupOf(study).folder);
  Object.assign(study, opened.study);
  return opened.chain;
}

/** Writes a declared study's study.yaml, but never over one that a person wrote. */
export function saveDeclared(folder: Folder): void {
  const old = folder.has("study.yaml") ? folder.read("study.yaml", 1) : DECLARED;
  if (!folder.declared || old === folder.declared.yaml) return;
  if (!old.startsWith(DECLARED))
    throw new CrowdsError(
      `${folder.path} has a study.yaml that declareStudy didn't write. Open it with openStudy, or name another folder.`,
    );
  mkdirSync(folder.path, { recursive: true });
  replaceFile(folder.pathOf("study.yaml"), folder.declared.yaml);
}

/** A path is looked for in the study's folder, as in study.yaml, and then from where the code runs. */
function withPathsFrom(folder: Folder, settings: StudySettings): StudySettings {
  const found = (name: unknown): unknown =>
    typeof name === "string" && !folder.has(name) && existsSync(name)
      ? relative(folder.path, name).replaceAll("\\", "/")
      : name;
  const mended = (holder: unknown, key: string): unknown =>
    isObject(holder) ? { ...holder, [key]: found(holder[key]) } : holder;
  const { questions, reuse, crowds } = settings;
  return {
    ...settings,
    questions: mended(questions, "file"),
    reuse: Array.isArray(reuse) ? reuse.map(found) : found(reuse),
    crowds: mapValues(isObject(crowds) ? crowds : {}, (crowd) => mended(crowd, "calibration") as object),
  };
}

/** Declares a study in a folder, with what study.yaml takes. A crowd may also have a `protocol`, which is a function, and a `judge`. */
export function declareStudy(path: string, settings: StudySettings): DeclaredStudy {
  requireKind("declareStudy takes", PATH, path);
  requireKind("After its folder, declareStudy takes", SETTINGS, settings);
  const folder = declaredIn(filesIn(path), withPathsFrom(filesIn(path), settings));
  const { study } = open(folder);
  if (keysOf(study).some((key) => folder.declared?.yaml.includes(key)))
    throw new CrowdsError(
      "declareStudy: one of this study's keys is typed in a protocol or a setting, which would be recorded and published. Remove it from there.",
    );
  saveDeclared(folder);
  return asDeclared(study);
}

export function verify(path: string): Verification {
  const folder = folderAt(path);
  return verifyStudy(folder, sealedChain(folder));
}

function openSource(path: string, home: string): Study {
  const lead = `\`reuse\` names ${path}`;
  if (!existsSync(path))
    throw new CrowdsError(`${lead}, which is not there. Mend the path, or remove \`reuse\` to make every call anew.`);
  if (realpathSync(folderAt(path).path) === realpathSync(home))
    throw new CrowdsError(`${lead}, which is this very study.`);
  const { problems } = verify(path);
  if (problems.length > 0)
    throw new CrowdsError(`${lead}, which doesn't verify, so nothing is taken from it:\n${firstFew(problems)}`);
  return openStudy(path);
}

/** The studies that a study reuses are only read, and a frozen study reads each only once. */
export function sourcesToReuse(study: Study): Reusable[] {
  const { folder, reuse } = setupOf(study);
  const { plan, record } = study;
  return reuse.flatMap((name) => {
    const source = fingerprint([name, plan.crowds.map((crowd) => crowd.name)]);
    const path = folder.pathOf(name);
    if (!plan.draft && record.reused.some((read) => read.source === source)) return [];
    const offers = offersFrom(openSource(path, folder.path));
    if (offers.length > 0) return { source, offers };
    throw new CrowdsError(`\`reuse\` names ${path}, which has no replies. Run it first, or remove \`reuse\`.`);
  });
}
