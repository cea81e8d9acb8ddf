// Re-derives a study from its raw replies. It needs no network, no key and no calibration.
import { isDeepStrictEqual } from "node:util";
import { readAnswer, READER } from "../debate/read-reply.js";
import { walk, type Call } from "../debate/talk.js";
import { CrowdsError, messageOf } from "../errors.js";
import { fingerprint } from "../hash.js";
import { isRefusal } from "../minds/outcome.js";
import { requestHash } from "../minds/request.js";
import { describeSlot, slotOf, type Reply } from "./entries.js";
import { readRecord } from "./record.js";
import { pilotDecision, pilotTopics, replyTo, testTopics } from "./replay.js";
import { sealedHash, sealProblem } from "./seal.js";
import { inspectStudy, isAmendment, studyFileOf, type Study } from "./study.js";

export interface Verification {
  problems: string[];
  replies: number;
  /** Null until the plan freezes. */
  plan: string | null;
  amendments: { crowd: string; time: string; fingerprint: string }[];
  /** Null until the study is finished. */
  record: string | null;
}

/** Whether today's reader makes of the raw text what the record says was shown onward. */
export function readsTheSame({ plan }: Study, { question }: Call, reply: Reply): { vote: boolean; reason: boolean } {
  const { vote, reason } = readAnswer(isRefusal(reply.finish) ? "" : reply.text, question.options, plan.answerWith);
  return { vote: vote === reply.vote, reason: reason === reply.reason };
}

function rederive(study: Study): { problems: string[]; unasked: Call[] } {
  const [problems, unasked, visited] = [[] as string[], [] as Call[], new Set<Reply>()];
  const check = (call: Call, reply: Reply): void => {
    visited.add(reply);
    const read = readsTheSame(study, call, reply);
    if (reply.request !== requestHash(study.plan, call))
      problems.push(`${describeSlot(reply)} answers another request than the plan and the round before it give.`);
    if (study.plan.reader === READER && !(read.vote && read.reason))
      problems.push(`${describeSlot(reply)} has a vote or a reason that its text doesn't give.`);
  };
  for (const topic of [...pilotTopics(study), ...testTopics(study)]) {
    walk(study.plan, topic, (call) => {
      const reply = replyTo(study, call);
      if (!reply) unasked.push(call);
      else if (!visited.has(reply)) check(call, reply);
      return reply ?? { vote: null, reason: "" };
    });
  }
  for (const reply of study.record.replies.values())
    if (!visited.has(reply)) problems.push(`${describeSlot(reply)} has no place in the plan, so it was added.`);
  const { decision } = study.record;
  if (decision && !isDeepStrictEqual(decision, pilotDecision(study)))
    problems.push("The pilot's decision is not the one that its replies give.");
  return { problems, unasked };
}

export function verify(folder: string): Verification {
  studyFileOf(folder);
  const record = readRecord(folder);
  const cut = sealProblem(record);
  let problems = [...record.problems, ...(cut ? [cut] : [])];
  let isFinished = false;
  try {
    const { study, changes } = inspectStudy(folder, record);
    const derived = rederive(study);
    // A gap is only a call not yet made, unless the record was sealed as finished or its chain is broken.
    const removed = derived.unasked.filter(
      ({ crowd }) => (sealedHash(record) !== undefined && !isAmendment(study, crowd)) || problems.length > 0,
    );
    const missing = new Set(removed.map((call) => `${describeSlot(slotOf(call))} is missing.`));
    problems = [
      ...problems,
      ...changes.map((change) => `The plan has changed: ${change}.`),
      ...derived.problems,
      ...missing,
    ];
    isFinished = derived.unasked.length === 0 && (!study.plan.pilot || record.decision !== undefined);
  } catch (error) {
    problems.push(error instanceof CrowdsError ? error.message : `The record can't be followed: ${messageOf(error)}`);
  }
  return {
    problems,
    replies: record.replies.size,
    plan: record.frozen ? fingerprint(record.frozen.plan) : null,
    amendments: record.amendments.map(({ crowd, time }) => ({
      crowd: crowd.name,
      time,
      fingerprint: fingerprint(crowd),
    })),
    record: isFinished && problems.length === 0 ? (record.hashes.at(-1) ?? null) : null,
  };
}
