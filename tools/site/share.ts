// A copy of a study that is safe to publish: with no calibration, no words of a mind that had one, no secret and no address.
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { stringify } from "yaml";
import { upgrade } from "../../extras/older-releases/studies.js";
import { publicMind, publicPredictions } from "../../extras/privacy/public.js";
import { sampleOf, type Entry } from "../../extras/record/entries.js";
import { recordOf, type ExtendedRecord } from "../../extras/record/record.js";
import { readStudyFile } from "../../extras/study-file/file.js";
import { WRITTEN } from "../../extras/study-file/inspect.js";
import { openStudy } from "../../extras/study-file/open.js";
import { questionsText } from "../../extras/study-file/planned.js";
import type { StudyFile } from "../../extras/study-file/schema.js";
import { setupOf, type Study } from "../../extras/study.js";
import { verify } from "../../extras/verify/verify.js";
import { dialectNamed } from "../../lib/ask/providers/dialects.js";
import { harmless } from "../../lib/ask/providers/secrets.js";
import { chained, linesOf } from "../../lib/ask/record/chain.js";
import { FORMAT } from "../../lib/ask/record/entries.js";
import { sealText } from "../../lib/ask/record/seal.js";
import { RECORD } from "../../lib/ask/record/writer.js";
import { CrowdsError } from "../../lib/errors.js";
import { isSame } from "../../lib/hash.js";
import { at, distinct, mapValues, texts } from "../../lib/lists.js";
import { firstFew } from "../../lib/phrases.js";
import type { Plan } from "../../lib/study/plan.js";
import { inPieces } from "./folder.js";
import { describeWithheld, withheld } from "./withhold.js";

/** A provider needs an address. No name under .invalid can ever be reached. */
const NO_ADDRESS = "http://withheld.invalid";
const HEADING = "# A shared copy, written by `crowds share`. Its calibrations, addresses and keys are left out.\n";
const QUESTIONS = "questions.jsonl";

/** It is written afresh, since a comment may hold anything. */
function publicFile(file: StudyFile, { crowds }: Plan): StudyFile {
  const calibrations = distinct(Object.values(file.crowds).flatMap(({ calibration }) => calibration ?? []));
  const nameOf = (path: string): string =>
    calibrations.length > 1 ? `calibration-${calibrations.indexOf(path) + 1}.md` : "calibration.md";
  return {
    ...file,
    reuse: undefined,
    questions: { ...file.questions, file: file.questions.file && QUESTIONS, fields: undefined, answerIs: undefined },
    predictions: publicPredictions(file.predictions),
    providers: mapValues(file.providers, ({ like, body }, name) => ({
      like,
      baseUrl: dialectNamed(like ?? name) ? undefined : NO_ADDRESS,
      body: body && harmless(body),
    })),
    crowds: mapValues(file.crowds, (crowd, name) => ({
      ...crowd,
      // The text that ran, and not that of an edit which was refused.
      protocol: crowds.find((one) => one.name === name)?.protocol?.text,
      minds: crowd.minds?.map(publicMind),
      judge: crowd.judge && publicMind(crowd.judge),
      calibration: crowd.calibration && nameOf(crowd.calibration),
    })),
  };
}

/** A record with nothing to withhold stays as it is. Any other gets a chain of its own, and names the one that it came from. */
function sharedRecord(study: Study, copy: Study): ExtendedRecord {
  const { entries, isDraft } = copy.record;
  if (!isDraft && entries.every((entry, index) => isSame(entry, study.record.entries[index]))) return study.record;
  const record = recordOf([]);
  const append = (entry: Entry, time = at(entries, -1).time): void => record.add(chained(record, entry, time));
  const original = study.record.shared ?? { plan: study.fingerprint ?? "", record: at(study.record.entries, -1).hash };
  append({ type: "format", version: FORMAT });
  append({ type: "shared", plan: original.plan, record: original.record });
  // A draft's copy can't be edited, so it holds its plan, which says that it is a draft's.
  if (isDraft) append({ type: "plan", plan: copy.plan });
  for (const entry of entries.filter(({ type }) => !["format", "shared", "draft"].includes(type)))
    append(entry.type === "reply" ? { ...entry, sample: sampleOf(entry) } : entry, entry.time);
  return record;
}

function writeCopy(study: Study, { plan, remarks }: Study, record: ExtendedRecord, out: string): void {
  const { folder } = setupOf(study);
  const { file } = readStudyFile(folder, upgrade(study.record));
  const yaml = (value: unknown): string => stringify(value, { aliasDuplicateObjects: false, lineWidth: 0 });
  writeFileSync(join(out, "study.yaml"), HEADING + yaml(publicFile(file, plan)));
  if ("items" in plan.questions) writeFileSync(join(out, QUESTIONS), questionsText(plan.questions.items, plan.crowds));
  if (remarks?.predictions)
    writeFileSync(join(out, WRITTEN), yaml({ predictions: publicPredictions(remarks.predictions) }));
  for (const piece of inPieces(record.entries)) appendFileSync(join(out, RECORD), linesOf(piece));
  if (folder.has("seal.json")) writeFileSync(join(out, "seal.json"), sealText(record));
}

/** Gives what to tell the user. The study itself is only read, and the copy appears whole or not at all. */
export function shareStudy(path: string, out: string): string {
  const { problems } = verify(path);
  if (problems.length > 0) throw new CrowdsError(`${path} doesn't verify, so it is not shared:\n${firstFew(problems)}`);
  if (existsSync(out) && readdirSync(out).length > 0)
    throw new CrowdsError(`${out} is not empty. Name a new folder for the copy.`);
  const study = openStudy(path);
  if (!study.record.frozen && !study.record.isDraft)
    throw new CrowdsError(`The plan of ${path} is not frozen yet, so there is nothing to share.`);
  const copy = withheld(study);
  const record = sharedRecord(study, copy);
  mkdirSync(dirname(resolve(out)), { recursive: true });
  const scratch = mkdtempSync(join(dirname(resolve(out)), ".sharing-"));
  try {
    const made = join(scratch, "copy");
    mkdirSync(made);
    writeCopy(study, copy, record, made);
    const faults = verify(made).problems;
    if (faults.length > 0)
      throw new CrowdsError(`The copy would not verify, so it was not written:\n${firstFew(faults)}`);
    if (existsSync(out)) rmdirSync(out);
    renameSync(made, out);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return texts(
    `Wrote ${readdirSync(out).sort().join(", ")} to ${out}.`,
    describeWithheld(copy),
    record === study.record
      ? "The record needed no change, so it keeps its fingerprint."
      : `The copy has a record fingerprint of its own. \`crowds verify ${out}\` says what a reader takes on trust.`,
  ).join("\n");
}
