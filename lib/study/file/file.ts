// A study's folder, and its study.yaml.
import type { Fields, Plan } from "../../debate/plan.js";
import type { Protocol } from "../../debate/protocol.js";
import { inPlace, readGiven, refusing, type Refuse } from "../../schemas.js";
import type { Secret } from "../../secret.js";
import { studyFile, type StudyFile } from "./schema.js";
import type { Frozen } from "../upgrade.js";
import { readYaml } from "./yaml.js";

/** A study's folder. Names are relative to it, and `read` gives text with LF line ends. */
export interface Folder {
  path: string;
  pathOf(name: string): string;
  has(name: string): boolean;
  /** Adds to `notices` if the file is in a code page. */
  read(name: string, mostMiB: number, notices?: string[]): string;
  /** The same folder, with its files that are not Unicode read in each code page in turn. */
  inEachCodePage?(): Folder[];
  /** Settings that were given in code. They take the place of study.yaml, which is written from them. */
  declared?: { settings: Secret<unknown>; protocols: Map<string, Protocol>; yaml: string };
}

export interface Source {
  folder: Folder;
  file: StudyFile;
  /** What is doubtful and not wrong. Readers of the file add to it. */
  notices: string[];
  /** By question, the question file's other fields, once it is read. */
  fields: Map<string, Fields>;
  /** The plan, where it has frozen. */
  frozen?: Plan;
  /** It has frozen, or is a draft that has been run. */
  hasRecord?: boolean;
  refuse: Refuse;
}

export function readStudyFile(folder: Folder, frozen?: Frozen): Source {
  const notices: string[] = [];
  const { value: file, refuse } = folder.declared
    ? {
        value: readGiven("declareStudy", folder.declared.settings.reveal(), studyFile),
        refuse: refusing(inPlace("declareStudy")),
      }
    : readYaml(folder.pathOf("study.yaml"), folder.read("study.yaml", 1, notices), studyFile, frozen?.keepsSpellings);
  if (frozen?.hasUnrecordedSources) file.reuse = file.reuse?.filter((name) => folder.has(name));
  return { folder, file, notices, fields: new Map(), frozen: frozen?.plan, refuse };
}
