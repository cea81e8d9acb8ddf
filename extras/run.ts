// Runs a study with every extra plugged in. The steps are those of lib/study/live-run.ts.
import { checkArgument, STUDY } from "../lib/arguments.js";
import type { Asker } from "../lib/ask/asker.js";
import { mayCall, requireNoNeeds } from "../lib/ask/job.js";
import { serverOf } from "../lib/ask/providers/route.js";
import { slotKey } from "../lib/ask/record/entries.js";
import { slotOf } from "../lib/debate/calls.js";
import { READER } from "../lib/debate/reading/reply.js";
import type { Debate } from "../lib/debate/state.js";
import { CrowdsError } from "../lib/errors.js";
import { distinct, sumOf } from "../lib/lists.js";
import {
  hasReached,
  makeCalls,
  registeredParts,
  sealIfFinished,
  stuckError,
  tasksLeft,
  whileLocked,
  type RunParts,
} from "../lib/study/live-run.js";
import { replyTo } from "../lib/study/replay.js";
import { debatesUpTo, type Answerer, type Goal } from "../lib/study/run-debates.js";
import { crowdOf, unfrozenCrowds } from "../lib/study/study.js";
import { lookAhead, ReplyFinder } from "./drafts-and-reuse/finder.js";
import { recordTaken, sourcesToReuse, takeReused } from "./drafts-and-reuse/reuse.js";
import { longCallsOfFunctions, probesDue, runProbes } from "./long-probes/probes.js";
import { debatesWithoutCalls, readRunOptions, type AllRunOptions } from "./offline.js";
import { keepPrivateCrowdsOutOfGit } from "./privacy/git.js";
import { saveDeclared } from "./protocols/declare-study.js";
import { requireSound } from "./protocols/guarded.js";
import { keepTranscript, replayProtocols, requireFunctions, startDebates } from "./protocols/run-debates.js";
import { tryProtocols } from "./protocols/trials.js";
import type { Entry } from "./record/entries.js";
import { recordOf } from "./record/record.js";
import { withReplyChecks } from "./reply-checks/unusable.js";
import { simulatedReply } from "./simulated-minds/simulated.js";
import { adviceOnStuck, giveUpOn } from "./stuck-calls/give-up.js";
import { freeze } from "./study-file/freeze.js";
import { inspectStudy } from "./study-file/inspect.js";
import { unmetNeeds } from "./study-file/needs.js";
import { extendedCache, refresh } from "./study-file/open.js";
import { setupOf, type Study } from "./study.js";
import { UnreadWatch } from "./unread-replies/watch.js";

/** The core's job for a call, with checks on its reply, simulated minds and the watch on unread replies added. */
function jobsFor(study: Study, options: AllRunOptions, watch: UnreadWatch): RunParts["jobFor"] {
  const { jobFor } = registeredParts(study, options);
  return (call, rank) => {
    requireSound(call);
    const job = withReplyChecks(jobFor(call, rank), call.earlier && replyTo(study, call.earlier.call));
    const { simulate } = call.mind;
    return {
      ...job,
      simulated: simulate && simulatedReply(call, simulate),
      guard: call.phase === "probe" ? undefined : watch.guard,
      read: (made) => ({ ...job.read(made), server: study.plan.draft && serverOf(job.route.provider) }),
    };
  };
}

/** The other two parts of a run: replies may come from drafts and reused studies, and crowds may have their own protocols. */
function debateParts(study: Study, asker: Asker, finder: ReplyFinder, watch: UnreadWatch): Omit<RunParts, "jobFor"> {
  const append = (entry: Entry): void => asker.append(entry);
  return {
    findReply(call) {
      const found = finder.find(call);
      recordTaken(finder, asker);
      return found;
    },
    startDebates(tasks, answer) {
      const watched: Answerer = async (call, rank) => {
        const reply = await answer(call, rank);
        // What peers heard is recorded, so that a later reader can't change the requests that followed.
        if (call.retoldFor && !study.record.isDraft && !study.record.retellings.has(slotKey(slotOf(call))))
          append({ type: "retelling", ...slotOf(call), reason: reply.reason });
        watch.count(call, reply);
        return reply;
      };
      return startDebates(study, tasks, watched).map(async (started) => {
        const state = await started;
        keepTranscript(study, state, append);
        if (state.decision) watch.countDecision(state.debate());
      });
    },
  };
}

/** Makes the calls. If the user has asked to give up on stuck ones, it does so, and goes on with their debates. */
async function makeAllCalls(study: Study, options: Goal & AllRunOptions, asker: Asker, parts: RunParts): Promise<void> {
  for (;;) {
    const stuck = await makeCalls(study, options, asker, parts);
    if (stuck.length === 0) return;
    const hasAsked = options.giveUp && (await giveUpOn(stuck, study, asker, parts.jobFor));
    if (!hasAsked) throw stuckError(stuck, adviceOnStuck(stuck, options.giveUp));
  }
}

function tellOfStudy(study: Study, notify: (notice: string) => void): void {
  const { plan, notices } = study;
  if (plan.reader !== READER)
    notify(`Warning: this study began with reader ${plan.reader}, and its new replies are read by reader ${READER}.`);
  for (const notice of notices) notify(`Warning: ${notice}`);
}

async function runLocked(study: Study, options: Goal & AllRunOptions, asker: Asker): Promise<void> {
  const { plan } = study;
  const { progress } = asker;
  const protocols = await tryProtocols(study);
  const sources = sourcesToReuse(study);
  const ahead = lookAhead(study, sources);
  const edited = await replayProtocols(ahead);
  const left = tasksLeft(ahead.study, options);
  const needsNoProbe = plan.draft && left.length === 0 && options.limit !== 0;
  const probes = needsNoProbe ? [] : probesDue(study, await longCallsOfFunctions(study));
  const busy = [...probes.flatMap(({ calls }) => calls), ...left].map(
    ({ crowd }) => crowdOf(study, crowd.name) ?? crowd,
  );
  const crowds = distinct([...busy, ...(plan.draft ? [] : unfrozenCrowds(study))]);
  requireNoNeeds("This study", unmetNeeds(study, crowds, options.budget));
  if (!left.some(({ crowd }) => crowd.protocol))
    progress.total = sumOf(left, (task) => ahead.study.callsLeft(task) ?? 0);
  tellOfStudy(study, progress.notify);
  const ignored = keepPrivateCrowdsOutOfGit(study);
  if (ignored) progress.notify(ignored);

  const watch = new UnreadWatch(study, ahead.study);
  const jobFor = jobsFor(study, options, watch);
  await runProbes(probes, (call) => asker.ask(jobFor(call)), progress.notify);
  freeze(study, protocols, edited, asker);
  takeReused(study, ahead, sources, asker);
  if (options.limit === 0) return;
  const finder = new ReplyFinder(study, plan.draft ? sources.flatMap(({ offers }) => offers) : []);
  await makeAllCalls(study, options, asker, { jobFor, ...debateParts(study, asker, finder, watch) });
}

/** Makes the calls that a study lacks, and brings `study` up to date. Where it lacks none, no key or calibration is needed. */
export async function runStudy(study: Study, options: Goal & AllRunOptions): Promise<void> {
  const { folder } = setupOf(study);
  // A protocol in code may have changed, and only running it shows that.
  const isRecorded = study.record.isDraft ?? unfrozenCrowds(study).length === 0;
  if (study.protocols.size > 0 || !isRecorded || !hasReached(study, options)) {
    requireFunctions(study);
    if (study.record.shared)
      throw new CrowdsError(
        "This is a shared copy, so no call was made. Run the original, or start a new study from it with `crowds init`.",
      );
    // Drafts and reuse put replies in the record in memory. A new cache has only what is really on disk.
    const cache = extendedCache(folder.path);
    await whileLocked(cache, async (asker) => {
      refresh(study, cache);
      saveDeclared(folder);
      await runLocked(study, options, asker);
    });
    // Which of a draft's replies count, and whether a protocol used the key, depend on the whole record.
    if (study.protocols.size > 0 || study.plan.draft)
      Object.assign(study, inspectStudy(folder, recordOf(study.record.entries)).study, { cache: study.cache });
  }
  sealIfFinished(study);
}

async function run(caller: string, study: Study, until: Goal["until"], given: AllRunOptions): Promise<Debate[]> {
  checkArgument(`${caller} takes`, STUDY, study);
  const options = readRunOptions(given);
  refresh(study);
  if (!mayCall(options.live) || options.rehearse) return debatesWithoutCalls(study, until, options);
  await runStudy(study, { ...options, until });
  return debatesUpTo(study, until);
}

/** The pilot's answers, as one-round debates. They are replayed from the record, unless `live` is true. */
export function runPilot(study: Study, options: AllRunOptions = {}): Promise<Debate[]> {
  return run("runPilot", study, "pilot", options);
}

/** The test set's complete debates. They are replayed from the record, unless `live` is true, which runs the pilot first. */
export function runDebates(study: Study, options: AllRunOptions = {}): Promise<Debate[]> {
  return run("runDebates", study, "test", options);
}
