// Takes a study on from wherever its record ends: probes, freeze, pilot, debates.
import type { Crowd } from "../debate/design.js";
import { READER } from "../debate/read-reply.js";
import { debate, type Call, type Topic } from "../debate/talk.js";
import { CrowdsError } from "../errors.js";
import { fingerprint } from "../hash.js";
import { questionWarnings } from "../questions/read.js";
import { spentOf } from "../study/cost.js";
import { pilotDecision, pilotTopics, testQuestions, testTopics, unaskedCalls } from "../study/replay.js";
import { seal, sealProblem } from "../study/seal.js";
import { firstFew, openStudy, unfrozenCrowds, type Study } from "../study/study.js";
import { RecordWriter } from "../study/writer.js";
import { tell } from "../terminal.js";
import { Budget } from "./budget.js";
import { Caller } from "./caller.js";
import { lockFolder, type Lock } from "./lock.js";
import { lacking } from "./needs.js";
import { probe, probesDue } from "./probe.js";
import { Progress } from "./progress.js";
import { Stop } from "./stop.js";

export interface RunOptions {
  /** Calls in flight at once, for each provider. */
  concurrency?: number;
  /** Dollars for the whole study, in place of the study file's. */
  budget?: number;
  /** Stop after this many test questions. 0 only probes and freezes the plan. */
  limit?: number;
}

export type Stage = "pilot" | "test";

interface Work {
  unfrozen: Crowd[];
  probes: Call[];
  calls: Call[];
  isDone: boolean;
}

function workLeft(study: Study, until: Stage, limit: number | undefined): Work {
  const unfrozen = unfrozenCrowds(study);
  const calls = limit === 0 ? [] : unaskedCalls(study, until === "pilot" ? 0 : limit);
  const isUndecided = limit !== 0 && study.plan.pilot !== undefined && !study.record.decision;
  return {
    unfrozen,
    probes: probesDue(study, unfrozen),
    calls,
    isDone: unfrozen.length + calls.length === 0 && !isUndecided,
  };
}

function requireMeans(study: Study, { unfrozen, calls }: Work, budget: number | undefined): void {
  const seats = unfrozen.flatMap((crowd) => crowd.minds.map((mind) => ({ crowd, mind })));
  const needs = lacking(study, [...seats, ...calls], budget);
  if (needs.length > 0) throw new CrowdsError(`No call was made. This study needs:\n${firstFew(needs)}`);
  if (study.plan.reader !== READER)
    tell(
      `Warning: this study began with reader ${study.plan.reader}, and its new replies are read by reader ${READER}.`,
    );
}

function freeze(study: Study, unfrozen: Crowd[], writer: RecordWriter): void {
  if (study.record.frozen) {
    for (const crowd of unfrozen) {
      writer.append({ type: "amendment", crowd });
      tell(`Crowd ${crowd.name} is added as an amendment, and is reported as exploratory.`);
    }
    return;
  }
  if ("items" in study.plan.questions)
    for (const warning of questionWarnings(study.plan.questions.items)) tell(`Warning: ${warning}`);
  writer.append({ type: "plan", plan: study.plan });
  tell(`The plan is frozen. Its fingerprint is ${fingerprint(study.plan)}`);
}

async function makeCalls(
  study: Study,
  until: Stage,
  options: RunOptions,
  work: Work,
  lock: Lock,
  writer: RecordWriter,
): Promise<void> {
  const progress = new Progress(work.calls.length);
  const notify = (notice: string): void => progress.tell(notice);
  const stop = new Stop(notify);
  const budget = new Budget(options.budget ?? study.budget, spentOf(study.record), (inFlight) => lock.note(inFlight));
  stop.signal.addEventListener("abort", () => budget.wake());
  const caller = new Caller(study, { writer, budget, stop, progress, concurrency: options.concurrency });
  // All debates start at once, so none waits for another's round. Earlier ones go first, so a question's calls stay together.
  const debateAll = (topics: Topic[]): Promise<unknown> =>
    Promise.all(topics.map((topic, rank) => debate(study.plan, topic, (call) => caller.ask(call, rank))));
  try {
    await probe(work.probes, caller, notify);
    freeze(study, work.unfrozen, writer);
    if (options.limit === 0) return;
    await debateAll(pilotTopics(study));
    const decision = study.record.decision ? undefined : pilotDecision(study);
    if (decision) writer.append({ type: "pilot", decision });
    if (until === "test") await debateAll(testTopics(study, testQuestions(study).slice(0, options.limit)));
  } catch (error) {
    stop.with(error);
  } finally {
    await caller.settled();
    stop.close();
    progress.close();
  }
}

function requireOptions({ concurrency = 1, budget = 0, limit = 0 }: RunOptions): void {
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > 1000)
    throw new CrowdsError("concurrency must be a whole number from 1 to 1000.");
  if (!Number.isFinite(budget) || budget < 0) throw new CrowdsError("budget must be a number of dollars, 0 or more.");
  if (!Number.isInteger(limit) || limit < 0) throw new CrowdsError("limit must be a whole number, 0 or more.");
}

/** Brings `study` up to date as it goes. Where nothing is left to ask, it needs no key, no calibration and no lock. */
export async function advance(study: Study, until: Stage, options: RunOptions): Promise<void> {
  requireOptions(options);
  if (!workLeft(study, until, options.limit).isDone) {
    const lock = await lockFolder(study.folder);
    try {
      // Another run may have added to the record since this study was opened.
      Object.assign(study, openStudy(study.folder));
      const work = workLeft(study, until, options.limit);
      requireMeans(study, work, options.budget ?? study.budget);
      const cut = sealProblem(study.record);
      if (cut) tell(`Warning: ${cut} The missing calls are asked again.`);
      const writer = new RecordWriter(study.record);
      try {
        lock.inherit(({ calls, usd }) =>
          writer.append({ type: "loss", cause: "a run ended with calls in flight", calls, atMost: usd }),
        );
        await makeCalls(study, until, options, work, lock, writer);
      } finally {
        writer.close();
      }
    } finally {
      lock.release();
    }
    if (workLeft(study, "test", undefined).isDone) seal(study.record);
  } else if (!sealProblem(study.record) && workLeft(study, "test", undefined).isDone) {
    seal(study.record); // for a run that died between its last reply and its seal
  }
}
