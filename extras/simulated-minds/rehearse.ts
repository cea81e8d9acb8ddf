// Runs a study's debates on simulated minds, in memory. Nothing is called, paid for or recorded.
import { SIMULATED } from "../../lib/ask/providers/dialects.js";
import type { Reply } from "../../lib/ask/record/entries.js";
import { slotOf, type DebateTask } from "../../lib/debate/calls.js";
import type { Crowd, Mind, Talk } from "../../lib/debate/design.js";
import type { Protocol } from "../../lib/debate/protocol.js";
import { readingOf } from "../../lib/debate/reading/reply.js";
import type { Debate } from "../../lib/debate/state.js";
import { fingerprint } from "../../lib/hash.js";
import { readGiven } from "../../lib/schemas.js";
import type { Plan } from "../../lib/study/plan.js";
import { debatesOf, parsedReply, replyTo } from "../../lib/study/replay.js";
import { runPhases, type Answerer, type Goal } from "../../lib/study/run-debates.js";
import { testTasks } from "../../lib/study/tasks.js";
import { FREE_TEXT_READER } from "../free-text/reader.js";
import { requireSound } from "../protocols/guarded.js";
import { keepTranscript, requireFunctions, startDebates, withProtocol } from "../protocols/run-debates.js";
import { tryProtocols } from "../protocols/trials.js";
import { SAMPLE_DIGITS, type Entry } from "../record/entries.js";
import { recordOf } from "../record/record.js";
import { Study } from "../study.js";
import { DEFAULT_TRAITS, givenTraits, simulatedReply, type Traits } from "./simulated.js";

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
    record.add({ ...entry, time: new Date().toISOString(), hash });
  };
  const answer: Answerer = (call) => {
    requireSound(call);
    const said = { text: simulatedReply(call, call.mind.simulate as Traits), finish: "stop" };
    const { model } = call.mind;
    const reply: Reply = { ...UNPAID, ...slotOf(call), ...said, ...readingOf(FREE_TEXT_READER, call, said), model };
    if (!replyTo(copy, call)) append(reply);
    return parsedReply(copy, call, reply);
  };
  const runAll = (tasks: DebateTask[]): Promise<unknown> =>
    Promise.all(startDebates(copy, tasks, answer).map(async (state) => keepTranscript(copy, await state, append)));
  append({ type: "plan", plan });
  await runPhases(copy, goal, runAll, append);
  return copy;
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
  return debatesOf(copy, testTasks(copy));
}
