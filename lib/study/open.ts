// Opens a frozen study from its record. The record holds the plan and every reply, so no other file is needed.
import { basename, resolve } from "node:path";
import { checkArgument, PATH } from "../arguments.js";
import { ReplyCache } from "../ask/cache.js";
import { RECORD } from "../ask/record/writer.js";
import type { Crowd } from "../debate/design.js";
import type { Vote } from "../debate/votes.js";
import { CrowdsError } from "../errors.js";
import { isSame } from "../hash.js";
import { orRecording } from "../package.js";
import { listener } from "../terminal.js";
import type { Plan } from "./plan.js";
import { StudyRecord } from "./record.js";
import { votesOf } from "./rows.js";
import { cacheOf, Study } from "./study.js";
import { frozenIn } from "./upgrade.js";

export function studyCache(folder: string): ReplyCache<StudyRecord> {
  return new ReplyCache(folder, { newRecord: () => new StudyRecord(), listener });
}

/** A crowd that has only these settings follows the registered debate. Any other setting belongs to an extra. */
const REGISTERED_SETTINGS = ["name", "minds", "calibration", "hears"];

function followsRegisteredDebate(plan: Plan, crowd: Crowd): boolean {
  const hasOnlyThose = Object.keys(crowd).every((setting) => REGISTERED_SETTINGS.includes(setting));
  return hasOnlyThose && crowd.hears === "everyone" && !("order" in plan);
}

/** A record's frozen plan. The core can't rebuild the debates of controls or of users' protocols, so it leaves those crowds out. */
function planIn(record: StudyRecord): Plan | undefined {
  const frozen = frozenIn(record);
  const crowds = frozen && [...frozen.plan.crowds, ...frozen.amendments];
  return crowds && { ...frozen.plan, crowds: crowds.filter((crowd) => followsRegisteredDebate(frozen.plan, crowd)) };
}

/** Opens the frozen study in a folder, or one of the book's recordings by its name. It makes no call and writes nothing. */
export function openStudy(path: string): Study {
  checkArgument("openStudy takes", PATH, path);
  const cache = studyCache(orRecording(path));
  const record = cache.read();
  const plan = planIn(record);
  if (!plan) throw new CrowdsError(`There is no frozen study in ${resolve(path)}: it has no ${RECORD} with a plan.`);
  return new Study({ title: basename(resolve(path)), fingerprint: record.planFingerprint, plan, record, cache });
}

/** The votes of the finished study in a folder. */
export function readVotes(path: string): Vote[] {
  return votesOf(openStudy(path));
}

/** Brings a study up to date with whatever has been recorded since it was opened. */
export function reload(study: Study): void {
  const cache = cacheOf(study);
  const record = cache.read();
  const plan = planIn(record) ?? study.plan;
  // The caller chose only the crowds. The rest of a frozen plan stands, even if a later release would make it differently.
  if (study.setup && !isSame(plan.crowds, study.plan.crowds))
    throw new CrowdsError(
      `The plan of ${cache.folder} is frozen with other settings. Undo the change, or use a new folder.`,
    );
  Object.assign(study, { plan, record, fingerprint: record.planFingerprint });
}
