// A study is a folder: its study file, and all that a run has recorded.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Crowd, Mind } from "../debate/design.js";
import { CrowdsError } from "../errors.js";
import { at } from "../lists.js";
import type { Route } from "../minds/route.js";
import { changesFrom } from "./changes.js";
import { resolveCrowds } from "./crowds.js";
import { planOf } from "./draft.js";
import { readStudyFile } from "./file.js";
import type { Plan } from "./plan.js";
import { readRecord, type StudyRecord } from "./record.js";

/** What a crowd needs in order to make calls, and what the record never holds. */
export interface Access {
  /** One for each member. */
  routes: Route[];
  calibration?: { path: string; text?: string };
}

export interface Study {
  folder: string;
  title: string;
  budget?: number;
  /** The frozen plan, where there is one. Its crowds include the amendments, made or still to be made. */
  plan: Plan;
  record: StudyRecord;
  access: Map<string, Access>;
}

export function firstFew(lines: string[], most = 10): string {
  const more = lines.length > most ? [`and ${lines.length - most} more`] : [];
  return [...lines.slice(0, most), ...more].map((line) => `  - ${line}`).join("\n");
}

export function studyFileOf(folder: string): string {
  const path = join(folder, "study.yaml");
  if (!existsSync(path))
    throw new CrowdsError(`${folder} is not a study: it has no study.yaml. Start one with \`crowds init\`.`);
  return path;
}

/** The study as it stands, with what its file has changed since the freeze. The record's own problems are left to the caller. */
export function inspectStudy(folder: string, record: StudyRecord): { study: Study; changes: string[] } {
  const source = readStudyFile(studyFileOf(folder));
  const { crowds, access } = resolveCrowds(source, folder);
  const frozen = record.frozen?.plan;
  const among =
    (others: Crowd[]) =>
    (crowd: Crowd): boolean =>
      others.some(({ name }) => name === crowd.name);
  const wanted = { ...planOf(source, folder, frozen ? crowds.filter(among(frozen.crowds)) : crowds, frozen), crowds };
  const study = { folder, title: source.file.title ?? "Untitled study", budget: source.file.budget, record, access };
  if (!frozen) return { study: { ...study, plan: wanted }, changes: [] };
  const amended = [...frozen.crowds, ...record.amendments.map(({ crowd }) => crowd)];
  const plan = { ...frozen, crowds: [...amended, ...crowds.filter((crowd) => !among(amended)(crowd))] };
  return { study: { ...study, plan }, changes: changesFrom({ ...frozen, crowds: amended }, wanted, source.file) };
}

/** Makes no call and writes nothing. Refuses a record that was edited, and a plan that has changed since it froze. */
export function openStudy(folder: string): Study {
  const record = readRecord(folder);
  if (record.problems.length > 0) {
    throw new CrowdsError(
      `The record was changed after it was written:\n${firstFew(record.problems)}\nRestore it from git or a copy. \`crowds verify\` says more.`,
    );
  }
  const { study, changes } = inspectStudy(folder, record);
  if (changes.length > 0) {
    throw new CrowdsError(
      `The plan of ${folder} is frozen, and this has changed since:\n${firstFew(changes)}\n` +
        `Undo the change, or start a new study from it: crowds init NEW --from ${folder}`,
    );
  }
  return study;
}

export function accessOf(study: Study, crowd: Crowd): Access {
  const access = study.access.get(crowd.name);
  if (!access) throw new CrowdsError(`Crowd ${crowd.name} is not in study.yaml.`);
  return access;
}

export function routeOf(study: Study, crowd: Crowd, mind: Mind): Route {
  return at(
    accessOf(study, crowd).routes,
    crowd.minds.findIndex(({ seat }) => seat === mind.seat),
  );
}

/** A crowd that was not in the plan when it froze. */
export function isAmendment({ record }: Study, crowd: Crowd): boolean {
  return record.frozen !== undefined && !record.frozen.plan.crowds.some(({ name }) => name === crowd.name);
}

export function unfrozenCrowds(study: Study): Crowd[] {
  const { plan, record } = study;
  return plan.crowds.filter(
    (crowd) =>
      !record.frozen ||
      (isAmendment(study, crowd) && !record.amendments.some((made) => made.crowd.name === crowd.name)),
  );
}
