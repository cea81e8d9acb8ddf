// Re-derives a study from its raw replies. It needs no network, no key and no calibration, and runs none of the study's code.
import { describeSlot, slotKey, type Reply } from "../../lib/ask/record/entries.js";
import { slotOf, type Call } from "../../lib/debate/calls.js";
import type { Crowd } from "../../lib/debate/design.js";
import { requestHash } from "../../lib/debate/messages.js";
import { READER, readingOf, REGISTERED_READER } from "../../lib/debate/reading/reply.js";
import { CrowdsError, messageOf } from "../../lib/errors.js";
import { fingerprint, isSame } from "../../lib/hash.js";
import { byName, countOf, distinct } from "../../lib/lists.js";
import { parsedReply, pilotDecision, replyTo } from "../../lib/study/replay.js";
import { isAmendment } from "../../lib/study/study.js";
import { pilotTasks, testTasks } from "../../lib/study/tasks.js";
import { FREE_TEXT_READER } from "../free-text/reader.js";
import { debateKey, sampleOf } from "../record/entries.js";
import { readerOf } from "../record/record.js";
import { extendedCache, folderAt, inspectFolder } from "../study-file/open.js";
import { retold, type Study } from "../study.js";

export interface Verification {
  problems: string[];
  replies: number;
  /** Null until the plan freezes, and for a draft. */
  plan: string | null;
  amendments: { crowd: string; time: string; fingerprint: string }[];
  /** Null until the study is finished. */
  record: string | null;
  draft?: true;
  /** The crowds whose debates a function held, with the dates on which its text changed. */
  functions?: Record<string, string[]>;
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

function readingProblem({ plan, record }: Study, call: Call, reply: Reply): string | undefined {
  if (reply.withheld || reply.gist) {
    const mayBe = record.shared && call.crowd.calibration && reply.withheld;
    return mayBe
      ? undefined
      : "lacks its words, which only a shared copy may withhold, and only from a calibrated crowd";
  }
  // An earlier reader's votes stand. The report counts those that today's would read otherwise.
  const reader = [FREE_TEXT_READER, REGISTERED_READER].find(({ version }) => version === readerOf(reply, plan));
  if (!reader) return undefined;
  const read = readingOf(reader, call, reply);
  if (read.vote !== reply.vote || read.reason !== reply.reason)
    return "has a vote or a reason that its text doesn't give";
  return undefined;
}

interface Derived {
  problems: string[];
  /** What has not been asked, and whether it is an amendment's. */
  gaps: { what: string; isAdded: boolean }[];
  /** Requests that held withheld words. */
  unchecked: number;
}

function rederive(study: Study): Derived {
  const { plan, record } = study;
  const derived: Derived = { problems: [], gaps: [], unchecked: 0 };
  const { problems, gaps } = derived;
  const visited = new Set<Reply>();
  const withheldWords = new Set<string | undefined>();
  const unheld = new Set<string>();
  const check = (call: Call, reply: Reply): void => {
    const retelling =
      call.retoldFor && !reply.withheld && plan.reader === READER && record.retellings.get(slotKey(reply));
    if (typeof retelling === "string" && retelling !== retold(call, reply))
      problems.push(`${describeSlot(reply)} was passed on with a reason that its text doesn't give.`);
    if (visited.has(reply)) return;
    visited.add(reply);
    if (reply.request !== requestHash(call))
      problems.push(`${describeSlot(reply)} answers another request than the plan and the round before it give.`);
    if (reply.withheld) withheldWords.add(reply.text);
    const carried = [...call.heard.map(({ reason }) => reason), call.earlier?.text, call.tell];
    if (carried.some((text) => withheldWords.has(text))) derived.unchecked++;
    const misread = readingProblem(study, call, reply);
    if (misread) problems.push(`${describeSlot(reply)} ${misread}.`);
  };
  for (const task of [...pilotTasks(study), ...testTasks(study)]) {
    const { crowd, question } = task;
    const isAdded = isAmendment(study, crowd);
    const state = study.rebuild(task, (call) => {
      const reply = replyTo(study, call);
      if (reply) check(call, reply);
      else gaps.push({ what: describeSlot(slotOf(call)), isAdded });
      return parsedReply(study, call, reply);
    });
    if (state) continue;
    unheld.add(debateKey(crowd.name, question.id));
    gaps.push({ what: `the debate of crowd ${crowd.name} on question ${question.id}`, isAdded });
  }
  const samples = new Set<string>();
  for (const reply of record.replies.values()) {
    if (!visited.has(reply) && !unheld.has(debateKey(reply.crowd, reply.question)))
      problems.push(`${describeSlot(reply)} has no place in the plan, so it was added.`);
    if (samples.has(sampleOf(reply))) problems.push(`${describeSlot(reply)} is a copy of a reply that already serves.`);
    samples.add(sampleOf(reply));
  }
  if (record.decision && !isSame(record.decision, pilotDecision(study)))
    problems.push("The pilot's decision is not the one that its replies give.");
  return derived;
}

function functionsIn({ plan, record }: Study): Verification["functions"] {
  const changesTo = ({ name }: Crowd): string[] =>
    record.entries.flatMap((entry) =>
      entry.type === "protocol" && entry.crowd === name && !plan.draft ? entry.time : [],
    );
  const crowds = plan.crowds.filter(({ protocol }) => protocol);
  return crowds.length > 0 ? byName(crowds, changesTo) : undefined;
}

export function verify(path: string): Verification {
  const folder = folderAt(path);
  const cache = extendedCache(folder.path);
  const { record, problems: damage } = cache.inspect();
  const { shared } = record;
  const verification: Verification = {
    problems: [...damage],
    replies: record.replies.size,
    plan: record.planFingerprint ?? null,
    amendments: record.amendments.map(({ crowd, time }) => ({
      crowd: crowd.name,
      time,
      fingerprint: fingerprint(crowd),
    })),
    record: null,
  };
  try {
    const { study, changes } = inspectFolder(folder, cache, record);
    const { problems: found, gaps, unchecked } = rederive(study);
    // A gap is only a call not yet made, unless the record was sealed as finished or its chain is broken.
    const isSealed = folder.has("seal.json");
    const missing = gaps
      .filter(({ isAdded }) => (isSealed && !isAdded) || damage.length > 0)
      .map(({ what }) => `${what} is missing.`);
    const changed = changes.map((change) => `The plan has changed: ${change}.`);
    const problems = [...damage, ...changed, ...found, ...distinct(missing)];
    const isFinished = gaps.length === 0 && (!study.plan.pilot || record.decision !== undefined);
    const withheld = countOf([...record.replies.values()], (reply) => reply.withheld);
    return {
      ...verification,
      problems,
      replies: record.replies.size,
      record: isFinished && problems.length === 0 ? (record.lastHash ?? null) : null,
      draft: study.plan.draft,
      functions: functionsIn(study),
      shared: shared && { plan: shared.plan, record: shared.record, withheld, requests: unchecked },
    };
  } catch (error) {
    verification.problems.push(
      error instanceof CrowdsError ? error.message : `The record can't be followed: ${messageOf(error)}`,
    );
    return verification;
  }
}
