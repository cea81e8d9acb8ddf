// A study whose settings are written in a cell. They are study.yaml's, and a crowd's protocol may be a function.
import { stringify } from "yaml";
import { checkArgument, SETTINGS } from "../../lib/arguments.js";
import { harmless } from "../../lib/ask/providers/secrets.js";
import type { Protocol } from "../../lib/debate/protocol.js";
import { CrowdsError } from "../../lib/errors.js";
import { isObject, mapValues } from "../../lib/lists.js";
import { Secret } from "../../lib/secret.js";
import { withoutKeys } from "../privacy/keys-in-code.js";
import type { Folder } from "../study-file/setup.js";
import type { Study } from "../study.js";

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

/** The places in the settings where a `body` stands. */
const BODY = /^\/(?:providers\/[^/]*|crowds\/[^/]*\/(?:minds\/\d+|judge))\/body$/i;

/** The settings as they may be written to a file. A key that was read from the environment must not end up in one. */
function withHarmlessBodies(value: unknown, path = ""): unknown {
  if (Array.isArray(value)) return value.map((item, index) => withHarmlessBodies(item, `${path}/${index}`));
  if (!isObject(value)) return value;
  if (BODY.test(path)) return harmless(value);
  return mapValues(value, (item, name) => withHarmlessBodies(item, `${path}/${encodeURIComponent(name.trim())}`));
}

/** The folder, with these settings in place of its study.yaml. */
export function declaredIn(folder: Folder, given: StudySettings): Folder {
  checkArgument("After its folder, declareStudy takes", SETTINGS, given);
  const protocols = new Map<string, Protocol>();
  const crowds = mapValues(isObject(given.crowds) ? given.crowds : {}, (crowd, name) => {
    const protocol: unknown = (crowd as CrowdSettings | undefined)?.protocol;
    if (protocol === undefined) return crowd;
    if (typeof protocol !== "function")
      throw new CrowdsError(`declareStudy: crowds.${name}.protocol: must be a function.`);
    protocols.set(name, protocol as Protocol);
    return { ...crowd, protocol: withoutKeys(String(protocol)) };
  });
  const noCode = (name: string, value: unknown): unknown => {
    if (typeof value !== "function") return value;
    throw new CrowdsError(`declareStudy: ${name}: only a crowd's \`protocol\` may be a function.`);
  };
  const settings: unknown = JSON.parse(JSON.stringify({ ...given, crowds }, noCode));
  const yaml = DECLARED + stringify(withHarmlessBodies(settings), { lineWidth: 0 });
  return { ...folder, declared: { settings: new Secret(settings), protocols, yaml } };
}

export function asDeclared(study: Study): DeclaredStudy {
  return Object.assign(study, { yaml: study.setup?.folder.declared?.yaml ?? "" });
}
