// Takes a study on from wherever its record ends: probes, freeze, pilot, debates.
import { Budget } from "../ask/budget.js";
import { Caller, type RunParts, type Stuck } from "../ask/caller.js";
import { lockFolder, type Lock } from "../ask/lock.js";
import { Progress, type Listener } from "../ask/progress.js";
import { spentOf } from "../ask/record/cost.js";
import { slotKey, slotOf, type Reply } from "../ask/record/entries.js";
import { describeFailure } from "../ask/retry.js";
import { Stop } from "../ask/stop.js";
import { RecordWriter, seal } from "../ask/writer.js";
import { holdDebate, SILENCE, type Call, type Said, type Topic } from "../debate/debate.js";
import type { Crowd } from "../debate/plan.js";
import { CrowdsError } from "../errors.js";
import { fingerprint } from "../hash.js";
import { at, groupBy } from "../lists.js";
import { counted, firstFew } from "../phrases.js";
import { balanceWarnings } from "../questions/files/balance.js";
import { READER } from "../reading/reply.js";
import { openStudy } from "./folder.js";
import { formatOf } from "./format.js";
import { giveUpOnStuck, mayGiveUp } from "./give-up.js";
import { unmetNeeds } from "./needs.js";
import { probe, probesDue } from "./probe.js";
import { pilotDecision, pilotTopics, retold, saidTo, testTopics, unaskedCalls } from "./replay.js";
import { withReused } from "./reuse.js";
import { sourcesToReuse } from "./sources-to-reuse.js";
import { routeOf, setupOf, testQuestions, unfrozenCrowds, type Study } from "./study.js";

export interface RunOptions {
  /** Calls in flight at once, for each provider. */
  concurrency?: number;
  /** Dollars for the whole study, in place of the study file's. */
  budget?: number;
  /** Stop after this many test questions. 0 only probes and freezes the plan. */
  limit?: number;
  /** Record the calls that fail for good as missing votes. */
  giveUp?: boolean;
}

interface Goal extends RunOptions {
  until: "pilot" | "test";
}

function workLeft(study: Study, { until, limit }: Goal): { unfrozen: Crowd[]; calls: Call[]; isDone: boolean } {
  const unfrozen = unfrozenCrowds(study);
  const calls = limit === 0 ? [] : unaskedCalls(study, until === "pilot" ? 0 : limit);
  const isUndecided = limit !== 0 && study.plan.pilot !== undefined && !study.record.decision;
  return { unfrozen, calls, isDone: unfrozen.length + calls.length === 0 && !isUndecided };
}

function freeze(study: Study, { writer, progress: { notify } }: RunParts): void {
  const { plan, record } = study;
  for (const crowd of record.frozen ? unfrozenCrowds(study) : []) {
    writer.append({ type: "amendment", crowd });
    notify(`Crowd ${crowd.name} is added as an amendment, and is reported as exploratory.`);
  }
  if (record.frozen) return;
  if ("items" in plan.questions)
    for (const warning of balanceWarnings(plan.questions.items)) notify(`Warning: ${warning}`);
  writer.append({ type: "plan", plan });
  study.fingerprint = fingerprint(plan);
  notify(`The plan is frozen. Its fingerprint is ${study.fingerprint}`);
}

function stuckError(study: Study, stuck: Stuck[], giveUp = false): CrowdsError {
  const lines = [...groupBy(stuck, ({ call, failure }) => `${call.mind.model} ${failure.cause}`).values()].map(
    (own) => {
      const { call, failure } = at(own, 0);
      const slots = own.map(
        ({ call: { phase, crowd, question, round, mind } }) =>
          `${phase} question ${question.id}, crowd ${crowd.name}, round ${round}, mind ${mind.seat}`,
      );
      return `${describeFailure(routeOf(study, call.crowd, call.mind).provider, call.mind.model, failure)}\n${firstFew(slots)}`;
    },
  );
  const ifLasting = giveUp
    ? "These are not given up on, since their model answers no other call either."
    : "If the cause can't be mended, `crowds run --give-up` (in a cell, `giveUp: true`) records such calls as missing votes, for good.";
  const way = stuck.some(mayGiveUp) ? ifLasting : "A fault that may pass is never given up on.";
  const lead = `${counted(stuck.length, "call is", "calls are")} stuck. All that doesn't depend on them is done and kept.`;
  return new CrowdsError([lead, ...lines, way].join("\n"));
}

function takeReplies(study: Study, olds: Study[], { writer, progress }: RunParts): void {
  const isSized = testQuestions(study).length > 0;
  const taken = withReused(study, olds).taken.filter(({ phase }) => isSized || phase === "pilot");
  for (const copy of taken) writer.append({ ...copy, time: undefined, hash: undefined } as Reply);
  if (taken.length > 0) progress.notify(`${counted(taken.length, "reply is", "replies are")} reused.`);
}

async function makeCalls(
  study: Study,
  olds: Study[],
  { until, limit, giveUp }: Goal,
  caller: Caller,
  parts: RunParts,
): Promise<void> {
  const ask = async (call: Call, rank: number): Promise<Said> => {
    const reply = await caller.ask(call, rank);
    // What peers heard is recorded, so that a later reader can't change the requests that followed.
    if (reply && call.retoldFor && !study.record.retellings.has(slotKey(reply)))
      parts.writer.append({ type: "retelling", ...slotOf(call), reason: retold(call, reply) });
    return saidTo(study, call) ?? SILENCE;
  };
  // All debates start at once, so none waits for another's round. Earlier ones go first, so a question's calls stay together.
  const debateAll = async (topics: Topic[]): Promise<void> => {
    await Promise.all(topics.map((topic, rank) => holdDebate(study.plan, topic, (call) => ask(call, rank))));
    if (caller.stuck.size === 0) return;
    if (giveUp && (await giveUpOnStuck(study, caller))) return debateAll(topics);
    throw stuckError(study, [...caller.stuck.values()], giveUp);
  };
  await probe(study, probesDue(study, unfrozenCrowds(study)), caller, parts.progress.notify);
  freeze(study, parts);
  takeReplies(study, olds, parts);
  if (limit === 0) return;
  await debateAll(pilotTopics(study));
  const decision = study.record.decision ? undefined : pilotDecision(study);
  if (decision) {
    parts.writer.append({ type: "pilot", decision });
    takeReplies(study, olds, parts);
  }
  if (until === "test") await debateAll(testTopics(study, testQuestions(study).slice(0, limit)));
}

async function runLocked(study: Study, goal: Goal, lock: Lock, listener: Listener): Promise<void> {
  if (study.record.shared)
    throw new CrowdsError(
      "This is a shared copy, so no call was made. Run the original, or start a new study from it with `crowds init`.",
    );
  const olds = sourcesToReuse(study);
  const { unfrozen, calls } = workLeft(withReused(study, olds).study, goal);
  const { folder, budget: ownBudget } = setupOf(study);
  const seats = unfrozen.flatMap((crowd) => crowd.minds.map((mind) => ({ crowd, mind })));
  const needs = unmetNeeds(study, [...seats, ...calls], goal.budget ?? ownBudget);
  if (needs.length > 0) throw new CrowdsError(`No call was made. This study needs:\n${firstFew(needs)}`);
  const progress = new Progress(calls.length, listener);
  const { reader } = study.plan;
  if (reader !== READER)
    progress.notify(
      `Warning: this study began with reader ${reader}, and its new replies are read by reader ${READER}.`,
    );
  for (const notice of study.notices) progress.notify(`Warning: ${notice}`);
  const stop = new Stop(progress.notify);
  const writer = new RecordWriter(folder, study.record, formatOf(study), progress.notify, (reason) =>
    stop.because(reason),
  );
  const budget = new Budget(goal.budget ?? ownBudget, (inFlight) => lock.note(inFlight));
  const parts = { ...goal, writer, budget, stop, progress };
  const caller = new Caller(study, parts);
  stop.signal.addEventListener("abort", () => budget.wake());
  stop.listen();
  try {
    lock.inherit(({ calls, usd }) =>
      writer.append({ type: "loss", cause: "a run ended with calls in flight", calls, atMost: usd }),
    );
    budget.settle(0, spentOf(study.record));
    await makeCalls(study, olds, goal, caller, parts);
  } catch (error) {
    stop.because(error);
  } finally {
    await caller.settled();
    stop.close();
    progress.close();
    writer.close();
  }
  stop.signal.throwIfAborted();
}

function requireOptions({ concurrency = 1, budget = 0, limit = 0 }: RunOptions): void {
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > 1000)
    throw new CrowdsError("concurrency must be a whole number from 1 to 1000.");
  if (!Number.isFinite(budget) || budget < 0) throw new CrowdsError("budget must be a number of dollars, 0 or more.");
  if (!Number.isInteger(limit) || limit < 0) throw new CrowdsError("limit must be a whole number, 0 or more.");
}

/** Takes up what has been recorded since the study was opened. */
export function refresh(study: Study): void {
  Object.assign(study, { fingerprint: undefined }, openStudy(setupOf(study).folder));
}

/** Brings `study` up to date as it goes. Where nothing is left to ask, it needs no key, no calibration and no lock. */
export async function advance(study: Study, goal: Goal, listener: Listener): Promise<void> {
  requireOptions(goal);
  const { folder } = setupOf(study);
  const lock = workLeft(study, goal).isDone ? undefined : await lockFolder(folder);
  try {
    if (lock) {
      refresh(study);
      await runLocked(study, goal, lock, listener);
    }
    // With no lock, this is for a run that died between its last reply and its seal.
    if (workLeft(study, { until: "test" }).isDone) seal(folder, study.record);
  } finally {
    lock?.release();
  }
}
