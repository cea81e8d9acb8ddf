// Starts or reopens a study whose settings are written in code, and keeps its study.yaml up to date.
import { existsSync, mkdirSync } from "node:fs";
import { relative } from "node:path";
import { checkArgument, PATH, SETTINGS } from "../../lib/arguments.js";
import { replaceFile } from "../../lib/ask/record/writer.js";
import { CrowdsError } from "../../lib/errors.js";
import { isObject, mapValues } from "../../lib/lists.js";
import { keysOf } from "../privacy/git.js";
import { filesIn, openFolder } from "../study-file/open.js";
import type { Folder } from "../study-file/setup.js";
import { asDeclared, DECLARED, declaredIn, type DeclaredStudy, type StudySettings } from "./declare.js";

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
  checkArgument("declareStudy takes", PATH, path);
  checkArgument("After its folder, declareStudy takes", SETTINGS, settings);
  const folder = declaredIn(filesIn(path), withPathsFrom(filesIn(path), settings));
  const study = openFolder(folder);
  if (keysOf(study).some((key) => folder.declared?.yaml.includes(key)))
    throw new CrowdsError(
      "declareStudy: one of this study's keys is typed in a protocol or a setting, which would be recorded and published. Remove it from there.",
    );
  saveDeclared(folder);
  return asDeclared(study);
}
