// A study whose settings are written in a cell. They are study.yaml's, and a crowd's protocol may be a function.
import { stringify } from "yaml";
import { recordOf } from "../ask/record/record.js";
import type { Protocol } from "../debate/protocol.js";
import { CrowdsError } from "../errors.js";
import { isObject } from "../lists.js";
import { PATH, requireKind, SETTINGS } from "../options.js";
import type { Folder } from "./file.js";
import { inspectStudy } from "./inspect.js";
import type { Study } from "./study.js";

/** Starts a study.yaml that may be written again. */
export const DECLARED =
  "# Written by declareStudy. To change it, edit the notebook or script that declares this study.\n";

interface CrowdSettings {
  protocol?: Protocol;
  [setting: string]: unknown;
}

/** What study.yaml takes. */
export interface StudySettings {
  crowds: Record<string, CrowdSettings | object>;
  [setting: string]: unknown;
}

/** A study, as `declareStudy` gives it. */
export interface DeclaredStudy extends Study {
  /** Its study.yaml, which has each protocol's text. */
  readonly yaml: string;
}

/** The folder, with these settings in place of its study.yaml. */
export function declaredIn(folder: Folder, given: StudySettings): Folder {
  requireKind("After its folder, declareStudy takes", SETTINGS, given);
  const protocols = new Map<string, Protocol>();
  const crowds = Object.entries(isObject(given.crowds) ? given.crowds : {}).map(([name, crowd]): [string, unknown] => {
    const protocol: unknown = (crowd as CrowdSettings | undefined)?.protocol;
    if (protocol === undefined) return [name, crowd];
    if (typeof protocol !== "function")
      throw new CrowdsError(`declareStudy: crowds.${name}.protocol: must be a function.`);
    protocols.set(name, protocol as Protocol);
    return [name, { ...crowd, protocol: String(protocol) }];
  });
  const noCode = (name: string, value: unknown): unknown => {
    if (typeof value !== "function") return value;
    throw new CrowdsError(`declareStudy: ${name}: only a crowd's \`protocol\` may be a function.`);
  };
  const settings: unknown = JSON.parse(JSON.stringify({ ...given, crowds: Object.fromEntries(crowds) }, noCode));
  return { ...folder, declared: { settings, protocols, yaml: DECLARED + stringify(settings, { lineWidth: 0 }) } };
}

export function asDeclared(study: Study): DeclaredStudy {
  return Object.assign(study, { yaml: study.setup?.folder.declared?.yaml ?? "" });
}

/** For a page, which has no files. Such a study can be rehearsed. */
export function declareInMemory(path: string, settings: StudySettings): DeclaredStudy {
  requireKind("declareStudy takes", PATH, path);
  const read = (name: string): never => {
    throw new CrowdsError(`A page can't read ${name}. Use generated questions, or simulateDebates on a recording.`);
  };
  const folder = declaredIn({ path, pathOf: String, has: () => false, read }, settings);
  return asDeclared(inspectStudy(folder, recordOf([])).study);
}
