// Puts a study together from its study file and its record.
import type { StudyRecord } from "../ask/record/record.js";
import type { Crowd } from "../debate/plan.js";
import { fingerprint } from "../hash.js";
import { changesFrom } from "./changes.js";
import { resolveCrowds } from "./crowds.js";
import { draftPlan } from "./draft.js";
import { readStudyFile, type Folder } from "./file.js";
import { Study } from "./study.js";

/** The study as it stands, with what its file has changed since the freeze. */
export function inspectStudy(folder: Folder, record: StudyRecord): { study: Study; changes: string[] } {
  const frozen = record.frozen?.plan;
  const source = readStudyFile(folder, frozen);
  const { title = "Untitled study", task, caveats, budget, reuse = [] } = source.file;
  const { crowds, access } = resolveCrowds(source);
  const isAmong = (others: Crowd[], crowd: Crowd): boolean => others.some(({ name }) => name === crowd.name);
  const wanted = draftPlan(source, crowds);
  const amended = [...(frozen?.crowds ?? []), ...record.amendments.map(({ crowd }) => crowd)];
  const publicCalibrations = [...amended, ...crowds].flatMap(({ name, calibration }) =>
    calibration?.sha256 && source.file.crowds[name]?.calibrationIsPublic ? calibration.sha256 : [],
  );
  const sources = reuse.map((path) => folder.pathOf(path));
  const setup = { folder: folder.path, budget, access, reuse: sources, publicCalibrations };
  const parts = { title, record, notices: source.notices, remarks: { task, caveats }, setup };
  if (!frozen) return { study: new Study({ ...parts, plan: wanted }), changes: [] };
  const plan = { ...frozen, crowds: [...amended, ...crowds.filter((crowd) => !isAmong(amended, crowd))] };
  return {
    study: new Study({ ...parts, plan, fingerprint: fingerprint(frozen) }),
    changes: changesFrom({ ...frozen, crowds: amended }, wanted, source.file),
  };
}
