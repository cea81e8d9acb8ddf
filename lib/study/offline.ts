// Debates that cost nothing: replayed from the record, or held by simulated minds. All of this runs in a page too.
import { SAMPLE_DIGITS, slotOf, type Entry } from "../ask/record/entries.js";
import { addEntry, recordOf } from "../ask/record/record.js";
import type { Debate } from "../debate/debate.js";
import type { Crowd, Mind, Plan, Talk, Traits } from "../debate/plan.js";
import type { Protocol } from "../debate/protocol.js";
import { simulatedReply, traitsOf } from "../debate/simulated.js";
import { CrowdsError } from "../errors.js";
import { fingerprint } from "../hash.js";
import { FUNCTION, requireKind, requireOptions, STUDY } from "../options.js";
import { fromShelf, holdEach, holdFromShelf, proceed, requireFunctions, type Answerer, type Goal } from "./holding.js";
import { debatesOf, heardAs, pilotTopics, recordedReading, replyTo, testTopics } from "./replay.js";
import { tryProtocols } from "./scripted.js";
import { scratchOf, Shelf } from "./shelf.js";
import { requireStudyCrowd, Study } from "./study.js";

export interface RunOptions {
  /** Make the calls that the record lacks. Without this, nothing is called and nothing is spent. */
  live?: boolean;
  /** Hold the debates on simulated minds, and record nothing. */
  rehearse?: boolean;
  /** Calls in flight at once, for each provider. */
  concurrency?: number;
  /** Dollars for the whole study, in place of the study's own. */
  budget?: number;
  /** Stop after this many test questions. 0 only probes and freezes the plan. */
  limit?: number;
  /** Record the calls that fail for good as missing votes. */
  giveUp?: boolean;
}

export function requireRunOptions(options: RunOptions): void {
  requireOptions(options, ["live", "rehearse", "concurrency", "budget", "limit", "giveUp"]);
  const { concurrency = 1, budget = 0, limit = 0 } = options;
  if (!Number.isInteger(concurrency) || concurrency < 1 || concurrency > 1000)
    throw new CrowdsError("concurrency must be a whole number from 1 to 1000.");
  if (!Number.isFinite(budget) || budget < 0) throw new CrowdsError("budget must be a number of dollars, 0 or more.");
  if (!Number.isInteger(limit) || limit < 0) throw new CrowdsError("limit must be a whole number, 0 or more.");
  for (const name of ["live", "rehearse", "giveUp"] as const)
    if (typeof (options[name] ?? false) !== "boolean") throw new CrowdsError(`${name} must be true or false.`);
}

/** Simulated minds answer in the registered form, whatever they are asked. So the study's own pattern is set aside. */
function simulatedPlan(plan: Plan, traits?: Traits): Plan {
  const simulated = (mind: Mind): Mind => ({ ...mind, simulate: traits ?? mind.simulate ?? traitsOf({}) });
  const readable = <T extends Talk>(talk: T): T => ({ ...talk, answerPattern: undefined });
  const crowds = plan.crowds.map((crowd): Crowd => ({
    ...crowd,
    minds: crowd.minds.map(simulated),
    judge: crowd.judge && simulated(crowd.judge),
    talk: crowd.talk && readable(crowd.talk),
  }));
  return { ...readable(plan), crowds };
}

/** A copy of the study, in memory, that simulated minds have run. */
export async function rehearsed(study: Study, goal: Goal, traits?: Traits): Promise<Study> {
  requireFunctions(study);
  await tryProtocols(study);
  const plan = simulatedPlan(study.plan, traits);
  const record = recordOf([]);
  const copy = new Study({ ...study, plan, record, fingerprint: plan.draft ? undefined : fingerprint(plan) });
  const append = (entry: Entry): void =>
    addEntry(record, {
      ...entry,
      time: new Date().toISOString(),
      hash: String(record.entries.length).padStart(SAMPLE_DIGITS, "0"),
    });
  const answer: Answerer = (call) => {
    const said = { text: simulatedReply(call, call.mind.simulate as Traits), finish: "stop" };
    const rest = {
      model: call.mind.model,
      host: "simulated",
      reasoning: false,
      sent: 0,
      usage: null,
      usd: 0,
      request: "",
    };
    const reply = { type: "reply" as const, ...slotOf(call), ...said, ...recordedReading(call, said), ...rest };
    if (!replyTo(copy, call)) append(reply);
    return Promise.resolve(heardAs(copy, call, reply));
  };
  const failed = (error: unknown): never => {
    throw error;
  };
  append({ type: "plan", plan });
  await proceed(copy, goal, { answer, append, failed });
  return copy;
}

/** The debates that the record holds, or a rehearsal's. A declared study's functions are run against its replies. */
export async function debatesWithoutCalls(
  study: Study,
  until: Goal["until"],
  { rehearse, limit }: RunOptions,
): Promise<Debate[]> {
  const topicsOf = until === "pilot" ? pilotTopics : testTopics;
  if (rehearse) {
    const copy = await rehearsed(study, { until, limit });
    return debatesOf(copy, topicsOf(copy));
  }
  if (study.protocols.size > 0) {
    await tryProtocols(study);
    const scratch = scratchOf(study);
    await holdFromShelf(scratch, new Shelf(scratch, []), topicsOf(scratch));
    study.record = scratch.record;
  }
  return debatesOf(study, topicsOf(study));
}

/** The study with one crowd's protocol replaced. */
function withProtocol(name: string, study: Study, wanted: string, protocol: Protocol): { study: Study; crowd: Crowd } {
  requireKind(`${name} takes`, STUDY, study);
  const old = requireStudyCrowd(study, wanted);
  requireKind(`After its crowd, ${name} takes`, FUNCTION, protocol);
  const crowd = { ...old, protocol: { text: String(protocol), fields: old.protocol?.fields } };
  const crowds = study.plan.crowds.map((one) => (one === old ? crowd : one));
  return {
    study: new Study({ ...study, plan: { ...study.plan, crowds }, protocols: new Map([[wanted, protocol]]) }),
    crowd,
  };
}

/** Runs a protocol on one crowd's recorded replies, with no call. It stops at the first call that the record doesn't have, word for word. */
export async function replayDebates(study: Study, crowd: string, protocol: Protocol): Promise<Debate[]> {
  const own = withProtocol("replayDebates", study, crowd, protocol);
  const scratch = scratchOf(own.study);
  const topics = testTopics(scratch).filter((topic) => topic.crowd === own.crowd);
  const results = await Promise.allSettled(holdEach(scratch, topics, fromShelf(scratch, new Shelf(scratch, []))));
  return results.map((result) => {
    if (result.status === "rejected") throw result.reason;
    return result.value.debate();
  });
}

/** Runs a protocol on a study's questions, with simulated minds in one crowd's seats. They pay no heed to what they are told. */
export async function simulateDebates(
  study: Study,
  crowd: string,
  protocol: Protocol,
  traits: Partial<Traits> = {},
): Promise<Debate[]> {
  const own = withProtocol("simulateDebates", study, crowd, protocol);
  const { plan, record } = study;
  const questions =
    "items" in plan.questions
      ? plan.questions
      : { ...plan.questions, sizes: plan.questions.sizes ?? record.decision ?? plan.pilot };
  const alone = { ...own.crowd, startFrom: undefined, planted: undefined };
  own.study.plan = {
    ...plan,
    questions,
    pilot: undefined,
    predictions: undefined,
    crowds: [{ ...alone, judge: alone.judge ?? judgeLike(alone) }],
  };
  const copy = await rehearsed(own.study, { until: "test" }, traitsOf(traits));
  return debatesOf(copy, testTopics(copy));
}

function judgeLike({ minds }: Crowd): Mind {
  return { seat: minds.length + 1, model: "judge", request: {} };
}
