// The steps of a run that makes calls. run.ts puts them in order, and so does extras/run.ts, with more steps between them.
import type { Asker } from "../ask/asker.js";
import type { ReplyCache } from "../ask/cache.js";
import { throwWhenRecorded } from "../ask/in-flight.js";
import { needsOf, type Job } from "../ask/job.js";
import { describeSlot, slotKey, type Reply } from "../ask/record/entries.js";
import { seal } from "../ask/record/seal.js";
import { StuckCall } from "../ask/retry.js";
import { slotOf, type Call, type DebateTask } from "../debate/calls.js";
import { seatsOf, type Crowd } from "../debate/design.js";
import { calibrationOf, publicRequest } from "../debate/messages.js";
import { readingOf } from "../debate/reading/reply.js";
import { CrowdsError } from "../errors.js";
import { at, groupBy } from "../lists.js";
import { counted, firstFew } from "../phrases.js";
import { Secret } from "../secret.js";
import { probeKey } from "./probe.js";
import type { StudyRecord } from "./record.js";
import { parsedReply, replyTo } from "./replay.js";
import { runPhases, startPlannedDebates, type Answerer, type Goal } from "./run-debates.js";
import type { RunOptions } from "./run-options.js";
import { accessOf, cacheOf, routeOf, unfrozenCrowds, type Study } from "./study.js";
import { allTasks } from "./tasks.js";
import { unfinishedIn } from "./unfinished.js";

/** The parts of a run that an extra may replace. */
export interface RunParts {
  /** Looks for a call's reply before it is paid for. */
  findReply: (call: Call) => Reply | undefined;
  /** Says what to send for a call, and how to read the reply. */
  jobFor: (call: Call, rank?: number) => Job;
  /** Starts some debates, which get their replies from `answer`. */
  startDebates: (tasks: DebateTask[], answer: Answerer) => Promise<unknown>[];
}

export function registeredParts(study: Study, { budget = study.setup?.budget, concurrency }: RunOptions): RunParts {
  const jobFor = (call: Call, rank = 0): Job => {
    const { plan, reader } = study;
    const { crowd, mind, phase } = call;
    const route = routeOf(study, crowd, mind);
    const calibration = calibrationOf(call);
    return {
      slot: slotOf(call),
      mind,
      route: concurrency ? { ...route, provider: { ...route.provider, concurrency } } : route,
      request: publicRequest(call),
      calibration: calibration && { ...calibration, text: accessOf(study, crowd).calibration?.text ?? new Secret("") },
      budget,
      rank,
      read: (made) => ({
        ...readingOf(reader, call, made),
        reader: plan.reader === reader.version ? undefined : reader.version,
        probed: phase === "probe" ? probeKey(study, call) : undefined,
      }),
    };
  };
  return {
    findReply: (call) => replyTo(study, call),
    jobFor,
    startDebates: (tasks, answer) => startPlannedDebates(study, tasks, answer),
  };
}

/** The debates that must still be run to reach a goal. */
export function tasksLeft(study: Study, { until, limit }: Goal): DebateTask[] {
  return unfinishedIn(study, limit === 0 ? [] : allTasks(study, until === "pilot" ? 0 : limit));
}

/** Whether the record has every reply that a goal needs, and the pilot's decision. */
export function hasReached(study: Study, goal: Goal): boolean {
  const { plan, record } = study;
  const isUndecided = goal.limit !== 0 && plan.pilot !== undefined && !record.decision;
  return !isUndecided && tasksLeft(study, goal).length === 0;
}

/** What these crowds' minds lack before they can be called, such as a key or a price. */
export function needsOfCrowds(study: Study, crowds: Crowd[], budget = study.setup?.budget): string[] {
  return crowds.flatMap((crowd) =>
    seatsOf(crowd).flatMap((mind) => needsOf({ mind, route: routeOf(study, crowd, mind), budget })),
  );
}

/** Does some work with a folder locked. Any error stops the run, and is thrown only once every call in flight is recorded. */
export async function whileLocked(
  cache: ReplyCache<StudyRecord>,
  work: (asker: Asker) => Promise<void>,
): Promise<void> {
  const stopped = await cache.withLock(async (asker) => {
    await work(asker).catch((error: unknown) => asker.stop.because(error));
    return asker.stop.signal;
  });
  if (stopped.aborted) await throwWhenRecorded(stopped.reason);
}

/** Records the plan. From now on, any change to it is refused. */
export function freezePlan(study: Study, asker: Asker): void {
  asker.append({ type: "plan", plan: study.plan });
  study.fingerprint = study.record.planFingerprint;
  asker.progress.notify(`The plan is frozen. Its fingerprint is ${study.fingerprint}`);
}

/** Runs the debates, and pays for the replies that aren't cached. Gives the calls that are stuck, whose debates are unfinished. */
export async function makeCalls(study: Study, goal: Goal, asker: Asker, parts: RunParts): Promise<StuckCall[]> {
  const cache = cacheOf(study);
  const stuck = new Map<string, StuckCall>();
  const failed = (error: unknown): void =>
    error instanceof StuckCall ? void stuck.set(slotKey(error.job.slot), error) : asker.stop.because(error);
  const answer: Answerer = async (call, rank) => {
    try {
      const { reply } = await cache.ask(
        () => parts.findReply(call),
        () => parts.jobFor(call, rank),
      );
      return parsedReply(study, call, reply);
    } catch (error) {
      // The debate itself fails only once its other calls have come back, and the run must stop sooner than that.
      failed(error);
      throw error;
    }
  };
  const runAll = (tasks: DebateTask[]): Promise<unknown> =>
    Promise.all(parts.startDebates(tasks, answer).map((debate) => debate.catch(failed)));
  await runPhases(study, goal, runAll, (entry) => asker.append(entry));
  asker.stop.signal.throwIfAborted();
  return [...stuck.values()];
}

/** Lists the stuck calls by their cause. `advice` is the last line. */
export function stuckError(stuck: StuckCall[], advice: string): CrowdsError {
  const lines = [...groupBy(stuck, ({ job, failure }) => `${job.mind.model} ${failure.cause}`).values()].map((own) => {
    const slots = own.map(({ job: { slot } }) => describeSlot(slot));
    return `${at(own, 0).message}\n${firstFew(slots)}`;
  });
  const rest = stuck.some(({ job }) => job.slot.phase === "pilot")
    ? "Every other reply is kept, but the test set can't start until the pilot is complete."
    : "Every other debate is done and kept.";
  const lead = `${counted(stuck.length, "call is", "calls are")} stuck. ${rest}`;
  return new CrowdsError([lead, ...lines, advice].join("\n"));
}

export function sealIfFinished(study: Study): void {
  const isFinished = !study.plan.draft && unfrozenCrowds(study).length === 0 && hasReached(study, { until: "test" });
  if (isFinished) seal(cacheOf(study).folder, study.record);
}
