// Takes a study on from wherever its record ends: probes, freeze, pilot, debates.
import { Asker } from "../../ask/ask.js";
import { throwWhenLanded } from "../../ask/in-flight.js";
import type { Job } from "../../ask/job.js";
import type { Listener } from "../../ask/progress.js";
import { publicRequest } from "../../ask/providers/request.js";
import { serverOf } from "../../ask/providers/route.js";
import { slotKey, slotOf, type Offer } from "../../ask/record/entries.js";
import { planFingerprint, recordOf } from "../../ask/record/record.js";
import { Stuck } from "../../ask/retry.js";
import { seal } from "../../ask/writer.js";
import type { Call, Topic } from "../../debate/debate.js";
import { requireSound } from "../../debate/hold.js";
import { calibrationOf } from "../../debate/messages.js";
import type { Crowd, FrozenProtocol } from "../../debate/plan.js";
import { simulatedReply } from "../../debate/simulated.js";
import type { Sitting } from "../../debate/sitting.js";
import { CrowdsError } from "../../errors.js";
import { isSame } from "../../hash.js";
import { distinct, sumOf } from "../../lists.js";
import { counted, firstFew } from "../../phrases.js";
import { balanceWarnings } from "../../questions/files/balance.js";
import { READER } from "../../reading/reply.js";
import { Secret } from "../../secret.js";
import { keepPrivateCrowdsOutOfGit } from "../privacy.js";
import { unmetNeeds } from "./estimate.js";
import { refresh, saveDeclared, sourcesToReuse } from "../folder.js";
import { giveUpOn, stuckError } from "./give-up.js";
import { holdFromShelf, proceed, requireFunctions, type Answerer, type Goal } from "./holding.js";
import { inspectStudy } from "../inspect.js";
import type { RunOptions } from "./offline.js";
import { longCallsOfFunctions, probe, probed, probesDue } from "./probe.js";
import { allTopics, heardAs, readingOf, replayed, replyTo, retold } from "../replay.js";
import { tryProtocols } from "./trials.js";
import { lookAhead, Shelf, type Reusable } from "./shelf.js";
import { accessOf, crowdOf, formerText, routeOf, setupOf, unfrozenCrowds, type Study } from "../study.js";
import { unfinishedIn } from "../results/subject.js";
import { UnreadWatch } from "./watch.js";

type Run = Goal & RunOptions;

function unfinished(study: Study, { until, limit }: Goal): Topic[] {
  return unfinishedIn(study, limit === 0 ? [] : allTopics(study, until === "pilot" ? 0 : limit));
}

function isDone(study: Study, goal: Goal): boolean {
  const { plan, record } = study;
  const isUndecided = goal.limit !== 0 && plan.pilot !== undefined && !record.decision;
  return (record.isDraft ?? unfrozenCrowds(study).length === 0) && !isUndecided && unfinished(study, goal).length === 0;
}

function jobOf(study: Study, { budget = setupOf(study).budget, concurrency }: Run, call: Call, rank = 0): Job {
  const { crowd, mind, earlier, phase } = call;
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
    before: earlier && replyTo(study, earlier.call),
    simulated: mind.simulate && simulatedReply(call, mind.simulate),
    read: (made) => ({
      ...readingOf(call, made),
      reader: study.plan.reader === READER ? undefined : READER,
      server: study.plan.draft && serverOf(route.provider),
      probed: phase === "probe" ? probed(study, call) : undefined,
    }),
  };
}

/**
 * Records the plan, new crowds and changed protocols. A draft records only that it is one, and its protocols.
 * There a changed protocol outdates all its crowd's debates, so that no score mixes two versions of it.
 */
function freeze(study: Study, protocols: Map<string, FrozenProtocol>, edited: Set<string>, asker: Asker): void {
  const { plan, record } = study;
  const { notify } = asker.progress;
  const unfrozen = plan.draft ? [] : unfrozenCrowds(study);
  if (plan.draft && !record.isDraft) asker.append({ type: "draft" });
  for (const crowd of plan.crowds) {
    const protocol = protocols.get(crowd.name);
    if (!protocol) continue;
    const isChanged = plan.draft
      ? edited.has(crowd.name) || !isSame(protocol, record.protocols.get(crowd.name))
      : protocol.text !== crowd.protocol?.text;
    if (isChanged && !unfrozen.includes(crowd)) asker.append({ type: "protocol", crowd: crowd.name, protocol });
    crowd.protocol = protocol;
    if (formerText(study, crowd))
      notify(`Warning: crowd ${crowd.name}'s protocol is not the text that froze. Until it is, its verdicts say so.`);
  }
  for (const crowd of record.frozen ? unfrozen : []) {
    asker.append({ type: "amendment", crowd: structuredClone(crowd) });
    notify(`Crowd ${crowd.name} is added as an amendment, and is reported as exploratory.`);
  }
  if (record.frozen || plan.draft) return;
  if ("items" in plan.questions)
    for (const warning of balanceWarnings(plan.questions.items)) notify(`Warning: ${warning}`);
  asker.append({ type: "plan", plan });
  study.fingerprint = planFingerprint(record);
  notify(`The plan is frozen. Its fingerprint is ${study.fingerprint}`);
}

/** Records the replies that a shelf has found in other studies since it was last asked. */
function recordTaken({ taken }: Shelf, asker: Asker): void {
  for (const copy of taken.splice(0)) asker.append(copy);
}

/** After this, a frozen study stands alone. It keeps as spares what an unfinished pilot, or a function, may yet ask for. */
function takeReused(study: Study, ahead: Shelf, sources: Reusable[], asker: Asker): void {
  const { plan, record } = study;
  const { decision } = ahead.study.record;
  const used = new Set(ahead.taken.map(({ hash }) => hash));
  recordTaken(ahead, asker);
  if (used.size > 0) asker.progress.notify(`${counted(used.size, "reply is", "replies are")} reused.`);
  if (plan.draft) return;
  if (decision && !record.decision) asker.append({ type: "pilot", decision });
  const isOpen = (crowd?: Crowd): unknown => crowd && (crowd.protocol ?? (plan.pilot && !decision));
  const mayServe = ({ reply }: Offer): unknown =>
    reply.phase === "test" && !used.has(reply.hash) && isOpen(crowdOf(study, reply.crowd));
  for (const { source, offers } of sources) asker.append({ type: "reuse", source, spares: offers.filter(mayServe) });
}

async function makeCalls(shelf: Shelf, run: Run, asker: Asker, watch: UnreadWatch): Promise<void> {
  const { study } = shelf;
  const { record } = study;
  const stuck = new Map<string, Stuck>();
  const failed = (error: unknown): void =>
    error instanceof Stuck ? void stuck.set(slotKey(error.job.slot), error) : asker.stop.because(error);
  const answer: Answerer = async (call, rank) => {
    const found = shelf.find(call);
    recordTaken(shelf, asker);
    if (!found) requireSound(call);
    const asked = found ? Promise.resolve(found) : asker.ask({ ...jobOf(study, run, call, rank), guard: watch.guard });
    // Its debate ends only once its other calls have landed, and a fault must stop the run before that.
    asked.catch(failed);
    const reply = await asked;
    // What peers heard is recorded, so that a later reader can't change the requests that followed.
    if (call.retoldFor && !record.isDraft && !record.retellings.has(slotKey(reply)))
      asker.append({ type: "retelling", ...slotOf(call), reason: retold(call, reply) });
    const answered = heardAs(study, call, reply);
    watch.count(call, answered);
    return answered;
  };
  const ended = (sitting: Sitting): void => sitting.decision && watch.countDecision(sitting.debate());
  await proceed(study, run, { answer, append: (entry) => asker.append(entry), failed, ended });
  asker.stop.signal.throwIfAborted();
  if (stuck.size === 0) return;
  const hasAsked = run.giveUp && (await giveUpOn([...stuck.values()], study, asker, (call) => jobOf(study, run, call)));
  if (!hasAsked) throw stuckError([...stuck.values()], run.giveUp);
  return makeCalls(shelf, run, asker, watch);
}

async function runLocked(study: Study, run: Run, asker: Asker): Promise<void> {
  const { plan, notices } = study;
  const { progress } = asker;
  const protocols = await tryProtocols(study);
  const sources = sourcesToReuse(study);
  const ahead = lookAhead(study, sources);
  const edited = await holdFromShelf(ahead);
  const left = unfinished(ahead.study, run);
  const probes =
    plan.draft && left.length === 0 && run.limit !== 0 ? [] : probesDue(study, await longCallsOfFunctions(study));
  const crowds = [...probes.flatMap(({ calls }) => calls), ...left].map(
    ({ crowd }) => crowdOf(study, crowd.name) ?? crowd,
  );
  const needs = unmetNeeds(study, distinct([...crowds, ...(plan.draft ? [] : unfrozenCrowds(study))]), run.budget);
  if (needs.length > 0) throw new CrowdsError(`No call was made. This study needs:\n${firstFew(needs)}`);
  if (!left.some(({ crowd }) => crowd.protocol))
    progress.total = sumOf(left, (topic) => replayed(ahead.study, topic).lacks);
  if (plan.reader !== READER)
    progress.notify(
      `Warning: this study began with reader ${plan.reader}, and its new replies are read by reader ${READER}.`,
    );
  for (const notice of notices) progress.notify(`Warning: ${notice}`);
  const ignored = keepPrivateCrowdsOutOfGit(study);
  if (ignored) progress.notify(ignored);
  await probe(probes, (call) => asker.ask(jobOf(study, run, call)), progress.notify);
  freeze(study, protocols, edited, asker);
  takeReused(study, ahead, sources, asker);
  const offers = plan.draft ? sources.flatMap((source) => source.offers) : [];
  if (run.limit !== 0) await makeCalls(new Shelf(study, offers), run, asker, new UnreadWatch(study, ahead.study));
}

/** Brings `study` up to date as it goes. Where nothing is left to ask, it needs no key and no calibration. */
export async function advance(study: Study, run: Run, listener: Listener): Promise<void> {
  const { folder } = setupOf(study);
  // A function may have changed, and only running it shows that.
  if (study.protocols.size > 0 || !isDone(study, run)) {
    requireFunctions(study);
    if (study.record.shared)
      throw new CrowdsError(
        "This is a shared copy, so no call was made. Run the original, or start a new study from it with `crowds init`.",
      );
    const asker = await Asker.open(folder.path, { read: () => refresh(study), listener });
    try {
      saveDeclared(folder);
      await runLocked(study, run, asker);
    } catch (error) {
      asker.stop.because(error);
    } finally {
      await asker.close();
    }
    if (asker.stop.signal.aborted) await throwWhenLanded(asker.stop.signal.reason);
    // What stands in a draft, and what marks a function's crowd, is worked out from the whole record.
    if (study.protocols.size > 0 || study.plan.draft)
      Object.assign(study, inspectStudy(folder, recordOf(study.record.entries)).study);
  }
  if (!study.plan.draft && isDone(study, { until: "test" })) seal(folder.path, study.record);
}
