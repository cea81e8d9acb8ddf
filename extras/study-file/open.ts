// Opens a study from its folder, and refuses one whose settings have changed since its plan froze.
import { existsSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { checkArgument, PATH } from "../../lib/arguments.js";
import { ReplyCache } from "../../lib/ask/cache.js";
import { RECORD } from "../../lib/ask/record/writer.js";
import { CrowdsError } from "../../lib/errors.js";
import { orRecording } from "../../lib/package.js";
import { firstFew } from "../../lib/phrases.js";
import { frozenIn } from "../../lib/study/upgrade.js";
import { listener } from "../../lib/terminal.js";
import { ExtendedRecord } from "../record/record.js";
import { setupOf, Study } from "../study.js";
import { CODE_PAGES } from "../text-files/decode.js";
import { withSavedKey } from "../text-files/env.js";
import { readText } from "../text-files/read.js";
import { asRecorded, inspectStudy, type Inspected } from "./inspect.js";
import type { Folder } from "./setup.js";

export function isStudyPath(path: string): boolean {
  return basename(path) === "study.yaml" || statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

export function filesIn(path: string, codePage?: string): Folder {
  const pathOf = (name: string): string => (isAbsolute(name) ? name : join(path, name));
  return {
    path,
    pathOf,
    has: (name) => existsSync(pathOf(name)),
    read: (name, mib, notices) => readText(pathOf(name), mib, (notice) => notices?.push(notice), codePage),
    withSavedKey: (route) => withSavedKey(route, path),
    inEachCodePage() {
      return CODE_PAGES.map((other) => ({ ...this, ...filesIn(path, other) }));
    },
  };
}

/** `given` is a study's folder, or its study.yaml. */
export function folderAt(given: string): Folder {
  const folder = filesIn(basename(given) === "study.yaml" ? dirname(given) : given);
  if (folder.has("study.yaml") || folder.has(RECORD)) return folder;
  throw notAStudy(folder);
}

function notAStudy(folder: Folder): CrowdsError {
  return new CrowdsError(
    `${folder.path} is not a study: there is no ${resolve(folder.pathOf("study.yaml"))}. Check the path, or start a study with \`crowds init\`.`,
  );
}

export function extendedCache(folder: string): ReplyCache<ExtendedRecord> {
  return new ReplyCache(folder, { newRecord: () => new ExtendedRecord(), listener });
}

/** The study as it stands, with what its settings have changed since the freeze. A frozen study needs only its record. */
export function inspectFolder(folder: Folder, cache: ReplyCache<ExtendedRecord>, record: ExtendedRecord): Inspected {
  if (folder.declared || folder.has("study.yaml")) {
    const { study, changes } = inspectStudy(folder, record);
    return { study: Object.assign(study, { cache }), changes };
  }
  const frozen = frozenIn(record);
  if (!frozen) throw notAStudy(folder);
  const crowds = [...frozen.plan.crowds, ...frozen.amendments].map((crowd) => asRecorded(crowd, record));
  const setup = { folder, access: new Map(), fields: new Map(), reuse: [], publicCalibrations: [] };
  const title = basename(resolve(folder.path));
  const plan = { ...frozen.plan, crowds };
  return { study: new Study({ title, fingerprint: record.planFingerprint, plan, record, cache, setup }), changes: [] };
}

export function openFolder(folder: Folder, cache = extendedCache(folder.path)): Study {
  const { study, changes } = inspectFolder(folder, cache, cache.read());
  if (changes.length === 0) return study;
  const anew = folder.declared
    ? "declare a new study, with `reuse` to take this one's replies"
    : `start a new study from it: crowds init NEW --from ${folder.path}`;
  throw new CrowdsError(
    `The plan of ${folder.path} is frozen, and this has changed since:\n${firstFew(changes)}\nUndo the change, or ${anew}`,
  );
}

/** Opens the study in a folder, or one of the book's recordings by its name, such as "sums". It makes no call and writes nothing. */
export function openStudy(path: string): Study {
  checkArgument("openStudy takes", PATH, path);
  return openFolder(folderAt(orRecording(path)));
}

/** Reads a study's files again. Opening a draft changes its record in memory, so a draft is given a new cache. */
export function refresh(study: Study, cache = study.record.isDraft ? undefined : study.cache): void {
  Object.assign(study, openFolder(setupOf(study).folder, cache));
}
