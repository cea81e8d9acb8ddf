// A study's folder, and its study.yaml.
import type { Fields } from "../../lib/ask/providers/request.js";
import { inPlace, readGiven, refusing, type Refuse } from "../../lib/schemas.js";
import type { Plan } from "../../lib/study/plan.js";
import type { Frozen } from "../older-releases/studies.js";
import { studyFile, type StudyFile } from "./schema.js";
import type { Folder } from "./setup.js";
import { readYaml } from "./yaml.js";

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
