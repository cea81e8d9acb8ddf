// A study's folder, and its study.yaml.
import type { Fields, Plan } from "../debate/plan.js";
import type { Protocol } from "../debate/protocol.js";
import { studyFile, type StudyFile } from "./schema.js";
import { readGiven, readYaml, type Refuse } from "./yaml.js";

/** Plans that an earlier reader froze took `model: 3.10` for "3.1", and still do. */
const FIRST_READER_TO_KEEP_SPELLINGS = 3;

/** A study's folder. Names are relative to it, and `read` gives text with LF line ends. */
export interface Folder {
  path: string;
  pathOf(name: string): string;
  has(name: string): boolean;
  read(name: string, mostMiB: number): string;
  /** Settings that were given in code. They take the place of study.yaml, which is written from them. */
  declared?: { settings: unknown; protocols: Map<string, Protocol>; yaml: string };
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
  refuse: Refuse;
}

export function readStudyFile(folder: Folder, frozen?: Plan): Source {
  const keepsSpellings = !frozen || frozen.reader >= FIRST_READER_TO_KEEP_SPELLINGS;
  const { value, refuse } = folder.declared
    ? readGiven("declareStudy", folder.declared.settings, studyFile)
    : readYaml(folder.pathOf("study.yaml"), folder.read("study.yaml", 1), studyFile, keepsSpellings);
  return { folder, file: value, notices: [], fields: new Map(), frozen, refuse };
}
