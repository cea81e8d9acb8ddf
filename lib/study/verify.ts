// Re-derives a study from its raw replies. It needs no network, no key and no calibration.
import { requestHash } from "../ask/providers/request.js";
import type { Chain } from "../ask/record/chain.js";
import { describeSlot, sampleOf, slotKey, slotOf, WITHHELD, type Reply } from "../ask/record/entries.js";
import { lastHash } from "../ask/record/record.js";
import { SILENCE, walkDebate, type Call } from "../debate/debate.js";
import { CrowdsError, messageOf } from "../errors.js";
import { fingerprint } from "../hash.js";
import { countOf } from "../lists.js";
import { READER } from "../reading/reply.js";
import type { Folder } from "./file.js";
import { inspectStudy } from "./inspect.js";
import { pilotDecision, pilotTopics, readingOf, replyTo, retold, saidTo, testTopics } from "./replay.js";
import { isAmendment, type Study } from "./study.js";

export interface Verification {
  problems: string[];
  replies: number;
  /** Null until the plan freezes. */
  plan: string | null;
  amendments: { crowd: string; time: string; fingerprint: string }[];
  /** Null until the study is finished. */
  record: string | null;
  /** Only for a copy that `crowds share` had to change. */
  shared?: {
    /** The fingerprints of the original, as the copy gives them. */
    plan: string;
    record: string;
    /** The replies without their words, and the requests that held those words. */
    withheld: number;
    requests: number;
  };
}

/** Whether the call's messages held a withheld reply's words: as it heard them, or earlier in its chat. */
function heldWithheld({ heard, earlier }: Call): boolean {
  if (heard.some(({ reason }) => reason === WITHHELD)) return true;
  return earlier !== undefined && (earlier.text === WITHHELD || heldWithheld(earlier.call));
}

function readingProblem({ plan, record }: Study, call: Call, reply: Reply): string | undefined {
  if (reply.withheld || reply.gist) {
    const mayBe = record.shared && call.crowd.calibration && reply.quotes && reply.withheld && reply.text === WITHHELD;
    return mayBe ? undefined : "lacks its words, which only a shared copy may withhold, and only from a quoting reply";
  }
  // An earlier reader's votes stand. The report counts those that today's would read otherwise.
  const read = (reply.origin ?? plan).reader === READER ? readingOf(call, reply) : reply;
  const isSame = read.vote === reply.vote && read.reason === reply.reason;
  return isSame ? undefined : "has a vote or a reason that its text doesn't give";
}

function rederive(study: Study): { problems: string[]; unasked: Call[]; unchecked: number } {
  const problems: string[] = [];
  const unasked: Call[] = [];
  const visited = new Set<Reply>();
  let unchecked = 0;
  const check = (call: Call, reply: Reply): void => {
    visited.add(reply);
    if (reply.request !== requestHash(call))
      problems.push(`${describeSlot(reply)} answers another request than the plan and the round before it give.`);
    if (heldWithheld(call)) unchecked++;
    const misread = readingProblem(study, call, reply);
    if (misread) problems.push(`${describeSlot(reply)} ${misread}.`);
  };
  for (const topic of [...pilotTopics(study), ...testTopics(study)]) {
    walkDebate(study.plan, topic, (call) => {
      const reply = replyTo(study, call);
      if (!reply) unasked.push(call);
      else if (!visited.has(reply)) check(call, reply);
      const retelling = reply && call.retoldFor && study.record.retellings.get(slotKey(reply));
      const canRetell = reply && !reply.withheld && study.plan.reader === READER;
      if (canRetell && retelling !== undefined && retelling !== retold(call, reply))
        problems.push(`${describeSlot(reply)} was passed on with a reason that its text doesn't give.`);
      return saidTo(study, call) ?? SILENCE;
    });
  }
  const samples = new Set<string>();
  for (const reply of study.record.replies.values()) {
    if (!visited.has(reply)) problems.push(`${describeSlot(reply)} has no place in the plan, so it was added.`);
    if (samples.has(sampleOf(reply))) problems.push(`${describeSlot(reply)} is a copy of a reply that already serves.`);
    samples.add(sampleOf(reply));
  }
  const { decision } = study.record;
  if (decision && fingerprint(decision) !== fingerprint(pilotDecision(study) ?? null))
    problems.push("The pilot's decision is not the one that its replies give.");
  return { problems, unasked, unchecked };
}

export function verifyStudy(folder: Folder, { record, problems: damage }: Chain): Verification {
  let problems = damage;
  let isFinished = false;
  let requests = 0;
  try {
    const { study, changes } = inspectStudy(folder, record);
    const derived = rederive(study);
    requests = derived.unchecked;
    // A gap is only a call not yet made, unless the record was sealed as finished or its chain is broken.
    const isSealed = folder.has("seal.json");
    const removed = derived.unasked.filter(
      ({ crowd }) => (isSealed && !isAmendment(study, crowd)) || damage.length > 0,
    );
    const missing = new Set(removed.map((call) => `${describeSlot(slotOf(call))} is missing.`));
    const changed = changes.map((change) => `The plan has changed: ${change}.`);
    problems = [...damage, ...changed, ...derived.problems, ...missing];
    isFinished = derived.unasked.length === 0 && (!study.plan.pilot || record.decision !== undefined);
  } catch (error) {
    problems.push(error instanceof CrowdsError ? error.message : `The record can't be followed: ${messageOf(error)}`);
  }
  const withheld = countOf(record.entries, (entry) => entry.type === "reply" && entry.withheld);
  return {
    problems,
    replies: record.replies.size,
    plan: record.frozen ? fingerprint(record.frozen.plan) : null,
    amendments: record.amendments.map(({ crowd, time }) => ({
      crowd: crowd.name,
      time,
      fingerprint: fingerprint(crowd),
    })),
    record: isFinished && problems.length === 0 ? (lastHash(record) ?? null) : null,
    shared: record.shared && { plan: record.shared.plan, record: record.shared.record, withheld, requests },
  };
}
