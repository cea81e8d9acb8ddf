// Opens a frozen study from its record. The record holds the plan and every reply, so no other file is needed.
import { basename, resolve } from "node:path";
import { checkArgument, PATH } from "../arguments.js";
import { ReplyCache } from "../ask/cache.js";
import { RECORD } from "../ask/record/writer.js";
import { REGISTERED_READER, type Reader } from "../debate/reading/reply.js";
import type { Vote } from "../debate/votes.js";
import { CrowdsError } from "../errors.js";
import { isSame } from "../hash.js";
import { orRecording } from "../package.js";
import { listener } from "../terminal.js";
import { StudyRecord, withRecordedProtocol } from "./record.js";
import { votesOf } from "./rows.js";
import { cacheOf, Study } from "./study.js";
import { frozenIn } from "./upgrade.js";

export function studyCache(folder: string): ReplyCache<StudyRecord> {
  return new ReplyCache(folder, { newRecord: () => new StudyRecord(), listener });
}

/** The study that a record holds. Undefined where its plan has not frozen. */
export function frozenStudy(cache: ReplyCache<StudyRecord>, record: StudyRecord, reader: Reader): Study | undefined {
  const frozen = frozenIn(record);
  if (!frozen) return undefined;
  const crowds = [...frozen.plan.crowds, ...frozen.amendments].map((crowd) => withRecordedProtocol(crowd, record));
  const title = basename(resolve(cache.folder));
  return new Study({
    title,
    plan: { ...frozen.plan, crowds },
    fingerprint: record.planFingerprint,
    record,
    reader,
    cache,
  });
}

function open(cache: ReplyCache<StudyRecord>): Study {
  const study = frozenStudy(cache, cache.read(), REGISTERED_READER);
  if (study) return study;
  throw new CrowdsError(`There is no frozen study in ${resolve(cache.folder)}: it has no ${RECORD} with a plan.`);
}

/** Opens the frozen study in a folder, or one of the book's recordings by its name. It makes no call and writes nothing. */
export function openStudy(path: string): Study {
  checkArgument("openStudy takes", PATH, path);
  return open(studyCache(orRecording(path)));
}

/** The votes of the finished study in a folder. */
export function readVotes(path: string): Vote[] {
  return votesOf(openStudy(path));
}

/** Brings a study up to date with whatever has been recorded since it was opened. */
export function reload(study: Study, cache = cacheOf(study)): void {
  const record = cache.read();
  const frozen = frozenStudy(cache, record, study.reader);
  if (frozen && study.setup && !isSame(frozen.plan, study.plan))
    throw new CrowdsError(
      `The plan of ${cache.folder} is frozen with other settings. Undo the change, or use a new folder.`,
    );
  Object.assign(study, { record, cache }, frozen && { plan: frozen.plan, fingerprint: frozen.fingerprint });
}
