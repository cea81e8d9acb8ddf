// Puts a study together from its settings and its record.
import { planFingerprint, type StudyRecord } from "../ask/record/record.js";
import type { Crowd } from "../debate/plan.js";
import { hashOfAnswers } from "../debate/transcript.js";
import { CrowdsError } from "../errors.js";
import { distinct } from "../lists.js";
import { changesFrom } from "./file/changes.js";
import { resolveCrowds } from "./file/crowds.js";
import { readStudyFile, type Folder } from "./file/file.js";
import { plannedFrom } from "./file/planned.js";
import { predictionsFile } from "./file/predictions.js";
import { debatesOf } from "./replay.js";
import { publicProtocol } from "./results/sources.js";
import { Shelf } from "./run/shelf.js";
import { crowdOf, Study, testQuestions } from "./study.js";
import { upgrade } from "./upgrade.js";
import { readYaml } from "./file/yaml.js";

/** Predictions that were written down, and not frozen with the plan. */
export const WRITTEN = "predictions.yaml";

/** The crowd with its protocol as last recorded. A debate in which it asked for the key marks the whole crowd. */
function asRecorded(crowd: Crowd, { protocols, debates, isDraft }: StudyRecord): Crowd {
  if (!crowd.protocol) return crowd;
  const last = publicProtocol(protocols.get(crowd.name) ?? crowd.protocol);
  const own = [...debates].filter(([, held]) => held.crowd === crowd.name);
  if (isDraft && last.text !== crowd.protocol.text) {
    for (const [key] of own) debates.delete(key);
    return crowd;
  }
  return {
    ...crowd,
    protocol: { ...last, usesKey: last.usesKey ?? own.find(([, held]) => held.usesKey)?.[1].usesKey },
  };
}

/** In a draft, a slot may have had many requests. Its reply is the one to today's, in a debate that still stands whole. */
function settle(study: Study): void {
  const { replies, debates } = study.record;
  replies.clear();
  new Shelf(study).fill();
  const questions = new Map(testQuestions(study).map((question) => [question.id, question]));
  const outdated = [...debates].filter(([, { crowd: name, question: id, heard }]) => {
    const crowd = crowdOf(study, name);
    const question = questions.get(id);
    const [debate] = crowd?.protocol && question ? debatesOf(study, [{ phase: "test", crowd, question }]) : [];
    return !debate || heard !== hashOfAnswers(debate.turns);
  });
  for (const [key] of outdated) debates.delete(key);
  if (outdated.length > 0) settle(study);
}

interface Inspected {
  study: Study;
  changes: string[];
}

function inspect(folder: Folder, record: StudyRecord): Inspected {
  const upgraded = upgrade(record);
  const source = { ...readStudyFile(folder, upgraded), hasRecord: upgraded !== undefined || record.isDraft };
  const { frozen } = source;
  const { title = "Untitled study", task, caveats, budget, reuse = [], draft } = source.file;
  if (record.isDraft && !draft)
    source.refuse(
      ["draft"],
      "this folder holds a draft's replies, so it stays a draft. To freeze it, start a study in a new folder, with `reuse` to take them",
    );
  const { crowds, access } = resolveCrowds(source);
  const wanted = plannedFrom(source, crowds);
  const amended = [...(frozen?.crowds ?? []), ...(upgraded?.amendments ?? [])];
  const all = [...amended, ...crowds.filter((crowd) => !amended.some(({ name }) => name === crowd.name))];
  const publicCalibrations = [...amended, ...crowds].flatMap(({ name, calibration }) =>
    calibration?.sha256 && source.file.crowds[name]?.calibrationIsPublic ? calibration.sha256 : [],
  );
  const written = folder.has(WRITTEN)
    ? readYaml(folder.pathOf(WRITTEN), folder.read(WRITTEN, 1), predictionsFile)
    : undefined;
  const study = new Study({
    title,
    plan: { ...(frozen ?? wanted), crowds: all.map((crowd) => asRecorded(crowd, record)) },
    fingerprint: planFingerprint(record),
    record,
    notices: distinct(source.notices),
    remarks: { task, caveats, predictions: written?.value.predictions },
    protocols: folder.declared?.protocols,
    setup: { folder, budget, access, reuse, publicCalibrations, fields: source.fields },
  });
  if (record.isDraft) settle(study);
  return { study, changes: frozen ? changesFrom({ ...frozen, crowds: amended }, wanted, source.file) : [] };
}

/** The study as it stands, with what its settings have changed since the freeze. */
export function inspectStudy(folder: Folder, record: StudyRecord): Inspected {
  const found = inspect(folder, record);
  if (found.changes.length === 0 || !upgrade(record)?.mayHaveOtherCodePage) return found;
  for (const otherFolder of folder.inEachCodePage?.() ?? []) {
    try {
      const other = inspect(otherFolder, record);
      if (other.changes.length === 0) return other;
    } catch (error) {
      // In the wrong code page, the settings may not be readable at all.
      if (!(error instanceof CrowdsError)) throw error;
    }
  }
  return found;
}
