// Debates that cost nothing: replayed from the record, or held by simulated minds. All of this runs in a page too.
import { SIMULATED } from "../../ask/providers/dialects.js";
import { SAMPLE_DIGITS, slotOf, type Entry, type Reply } from "../../ask/record/entries.js";
import { addEntry, recordOf } from "../../ask/record/record.js";
import type { Debate } from "../../debate/debate.js";
import { requireSound } from "../../debate/hold.js";
import type { Crowd, Mind, Plan, Talk, Traits } from "../../debate/plan.js";
import type { Protocol } from "../../debate/protocol.js";
import { DEFAULT_TRAITS, givenTraits, simulatedReply } from "../../debate/simulated.js";
import { fingerprint } from "../../hash.js";
import { FUNCTION, requireKind, STUDY } from "../../options.js";
import { MOST_QUESTIONS } from "../../questions/question.js";
import { flag, integer, map, readGiven, usd } from "../../schemas.js";
import { fromShelf, holdEach, holdFromShelf, proceed, requireFunctions, type Answerer, type Goal } from "./holding.js";
import { debatesOf, heardAs, pilotTopics, readingOf, replyTo, testTopics } from "../replay.js";
import { tryProtocols } from "./trials.js";
import { lookAhead } from "./shelf.js";
import { requireStudyCrowd, Study } from "../study.js";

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

const runOptions = map({
  live: flag,
  rehearse: flag,
  concurrency: integer(1, 1000),
  budget: usd,
  limit: integer(0, MOST_QUESTIONS),
  giveUp: flag,
}).partial();

export function readRunOptions(options: RunOptions): RunOptions {
  return readGiven("A run's options", options, runOptions);
}

/** Simulated minds answer in the registered form, whatever they are asked. So the study's own pattern is set aside. */
function simulatedPlan(plan: Plan, traits?: Traits): Plan {
  const simulated = (mind: Mind): Mind => ({ ...mind, simulate: traits ?? mind.simulate ?? DEFAULT_TRAITS });
  const readable = <T extends Talk>(talk: T): T => ({ ...talk, answerPattern: undefined });
  const crowds = plan.crowds.map((crowd): Crowd => ({
    ...crowd,
    minds: crowd.minds.map(simulated),
    judge: crowd.judge && simulated(crowd.judge),
    talk: crowd.talk && readable(crowd.talk),
  }));
  return { ...readable(plan), crowds };
}

const UNPAID = { type: "reply", host: SIMULATED, reasoning: false, sent: 0, usage: null, usd: 0, request: "" } as const;

/** A copy of the study, in memory, that simulated minds have run. */
export async function rehearsed(study: Study, goal: Goal, traits?: Traits): Promise<Study> {
  requireFunctions(study);
  await tryProtocols(study, true);
  const plan = simulatedPlan(study.plan, traits);
  const record = recordOf([]);
  const copy = new Study({ ...study, plan, record, fingerprint: plan.draft ? undefined : fingerprint(plan) });
  const append = (entry: Entry): void => {
    const hash = String(record.entries.length).padStart(SAMPLE_DIGITS, "0");
    addEntry(record, { ...entry, time: new Date().toISOString(), hash });
  };
  const answer: Answerer = (call) => {
    requireSound(call);
    const said = { text: simulatedReply(call, call.mind.simulate as Traits), finish: "stop" };
    const { model } = call.mind;
    const reply: Reply = { ...UNPAID, ...slotOf(call), ...said, ...readingOf(call, said), model };
    if (!replyTo(copy, call)) append(reply);
    return heardAs(copy, call, reply);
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
    const ahead = lookAhead(study);
    await holdFromShelf(ahead);
    study.record = ahead.study.record;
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
  const ahead = lookAhead(own.study);
  const topics = testTopics(ahead.study).filter((topic) => topic.crowd === own.crowd);
  const results = await Promise.allSettled(holdEach(ahead.study, topics, fromShelf(ahead)));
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
  const given = readGiven("simulateDebates' traits", traits, givenTraits);
  const { plan, record } = study;
  const questions =
    "items" in plan.questions
      ? plan.questions
      : { ...plan.questions, sizes: plan.questions.sizes ?? record.decision ?? plan.pilot };
  const { minds, judge = { seat: minds.length + 1, model: "judge", request: {} } } = own.crowd;
  const crowds = [{ ...own.crowd, judge, startFrom: undefined, planted: undefined }];
  own.study.plan = { ...plan, questions, crowds, pilot: undefined, predictions: undefined };
  const copy = await rehearsed(own.study, { until: "test" }, { ...DEFAULT_TRAITS, ...given });
  return debatesOf(copy, testTopics(copy));
}
