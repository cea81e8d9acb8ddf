// A copy of a study that is safe to publish: with no calibration, no reply's words that quote one, no key and no address.
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { stringify } from "yaml";
import { dialectNamed } from "../../lib/ask/providers/dialects.js";
import { requestHash } from "../../lib/ask/providers/request.js";
import { chainHash, sealText } from "../../lib/ask/record/chain.js";
import { sampleOf, type Reply, type Stamped } from "../../lib/ask/record/entries.js";
import { addEntry, lastHash, recordOf, type StudyRecord } from "../../lib/ask/record/record.js";
import { SILENCE, walkDebate } from "../../lib/debate/debate.js";
import { CrowdsError } from "../../lib/errors.js";
import { isSame } from "../../lib/hash.js";
import { distinct, texts } from "../../lib/lists.js";
import { firstFew } from "../../lib/phrases.js";
import { readStudyFile, type Folder } from "../../lib/study/file.js";
import { folderAt, openStudy, RECORD, verify } from "../../lib/study/folder.js";
import { quoteFinder } from "../../lib/study/quotes.js";
import { pilotTopics, replyTo, saidTo, testTopics } from "../../lib/study/replay.js";
import type { StudyFile } from "../../lib/study/schema.js";
import { publicFields, publicPredictions, publicStudy } from "../../lib/study/sources.js";
import { setupOf, type Study } from "../../lib/study/study.js";
import { describeWithheld, withheld } from "../../lib/study/withhold.js";

/** A provider needs an address. No name under .invalid can ever be reached. */
const NO_ADDRESS = "http://withheld.invalid";
const HEADING = "# A shared copy, written by `crowds share`. Its calibrations, addresses and keys are left out.\n";

function mapValues<T, U>(values: Record<string, T>, change: (value: T, name: string) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value, name)]));
}

/** It is written afresh, since a comment may hold anything. */
function publicFile(file: StudyFile): StudyFile {
  const calibrations = distinct(Object.values(file.crowds).flatMap(({ calibration }) => calibration ?? []));
  const nameOf = (path: string): string =>
    calibrations.length > 1 ? `calibration-${calibrations.indexOf(path) + 1}.md` : "calibration.md";
  return {
    ...file,
    reuse: undefined,
    questions: { ...file.questions, file: file.questions.file && `questions${extname(file.questions.file)}` },
    predictions: publicPredictions(file.predictions),
    providers: mapValues(file.providers, ({ like, body }, name) => ({
      like,
      baseUrl: dialectNamed(like ?? name) ? undefined : NO_ADDRESS,
      body: body && publicFields(body),
    })),
    crowds: mapValues(file.crowds, (crowd) => ({
      ...crowd,
      minds: crowd.minds && publicFields(crowd.minds),
      calibration: crowd.calibration && nameOf(crowd.calibration),
    })),
  };
}

/** As the copy would have made them. The old hashes could confirm a guess at what was withheld. */
function requestsOf(study: Study): Map<Reply | undefined, string> {
  const requests = new Map<Reply | undefined, string>();
  for (const topic of [...pilotTopics(study), ...testTopics(study)])
    walkDebate(study.plan, topic, (call) => {
      requests.set(replyTo(study, call), requestHash(call));
      return saidTo(study, call) ?? SILENCE;
    });
  return requests;
}

/** A record with nothing to withhold stays as it is. Any other gets a chain of its own, and names the one that it came from. */
function sharedRecord(study: Study, copy: Study): StudyRecord {
  const { entries } = copy.record;
  if (entries.every((entry, index) => isSame(entry, study.record.entries[index]))) return study.record;
  const record = recordOf([]);
  const append = (entry: object): void => {
    const content = { ...entry, hash: undefined };
    addEntry(record, { ...content, hash: chainHash(lastHash(record), content) } as Stamped);
  };
  const time = entries.at(-1)?.time;
  const original = study.record.shared ?? { plan: study.fingerprint, record: lastHash(study.record) };
  append({ type: "format", version: 2, time });
  append({ type: "shared", plan: original.plan, record: original.record, time });
  const requests = requestsOf(copy);
  for (const entry of entries) {
    if (entry.type === "reply") append({ ...entry, request: requests.get(entry) ?? "", sample: sampleOf(entry) });
    else if (entry.type !== "format" && entry.type !== "shared") append(entry);
  }
  return record;
}

/** Replies are flagged as they come. This looks in what the author wrote, where the calibration is at hand. */
function requireNoQuote(study: Study, written: Record<string, string>): void {
  const { access, publicCalibrations } = setupOf(study);
  for (const { name, calibration } of study.plan.crowds) {
    const text = access.get(name)?.calibration?.text;
    if (!text || publicCalibrations.includes(calibration?.sha256 ?? "")) continue;
    const quotes = quoteFinder(text);
    const [place] = Object.entries(written).find(([, words]) => quotes(words)) ?? [];
    if (place)
      throw new CrowdsError(
        `${place} repeats eight words in a row from crowd ${name}'s calibration, and can't be withheld, so nothing was written. ` +
          "If the calibration may be quoted, give the crowd `calibrationIsPublic: true`.",
      );
  }
}

function writeCopy(folder: Folder, study: Study, record: StudyRecord, out: string): void {
  const { file } = readStudyFile(folder, study.record.frozen?.plan);
  const shared = publicFile(file);
  const yaml = HEADING + stringify(shared, { aliasDuplicateObjects: false, lineWidth: 0 });
  const questions = study.questions.map(({ text, options }) => [text, ...options].join("\n"));
  requireNoQuote(study, { "study.yaml": yaml, "A question": questions.join("\n") });
  mkdirSync(out, { recursive: true });
  writeFileSync(join(out, "study.yaml"), yaml);
  if (file.questions.file && shared.questions.file && folder.has(file.questions.file))
    copyFileSync(folder.pathOf(file.questions.file), join(out, shared.questions.file));
  for (let start = 0; start < record.entries.length; start += 1000) {
    const lines = record.entries.slice(start, start + 1000).map((entry) => `${JSON.stringify(entry)}\n`);
    appendFileSync(join(out, RECORD), lines.join(""));
  }
  if (folder.has("seal.json")) writeFileSync(join(out, "seal.json"), sealText(record));
}

/** Gives what to tell the user. The study itself is only read. */
export function shareStudy(path: string, out: string): string {
  const { problems, plan } = verify(path);
  if (problems.length > 0) throw new CrowdsError(`${path} doesn't verify, so it is not shared:\n${firstFew(problems)}`);
  if (!plan) throw new CrowdsError(`The plan of ${path} is not frozen yet, so there is nothing to share.`);
  if (existsSync(out) && readdirSync(out).length > 0)
    throw new CrowdsError(`${out} is not empty. Name a new folder for the copy.`);
  const study = openStudy(path);
  const copy = publicStudy(withheld(study));
  const record = sharedRecord(study, copy);
  writeCopy(folderAt(path), study, record, out);
  const files = readdirSync(out).sort();
  const faults = verify(out).problems;
  if (faults.length > 0) {
    for (const file of files) rmSync(join(out, file));
    throw new CrowdsError(`The copy would not verify, so it was removed:\n${firstFew(faults)}`);
  }
  return texts(
    `Wrote ${files.join(", ")} to ${out}.`,
    describeWithheld(copy),
    record === study.record
      ? "The record needed no change, so it keeps its fingerprint."
      : `The copy has a record fingerprint of its own. \`crowds verify ${out}\` says what a reader takes on trust.`,
    study.plan.crowds.some(({ calibration }) => calibration) &&
      "A reply that paraphrases a calibration, or quotes fewer than eight words in a row, is not caught. Read before you publish.",
  ).join("\n");
}
