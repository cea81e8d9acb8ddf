// What the record says happened, and what is still to be asked. Nothing here makes a call, or runs a study's code.
import { isRefusal } from "../ask/providers/outcome.js";
import { GIVEN_UP, slotKey, type Reply, type Stamped } from "../ask/record/entries.js";
import { slotOf, type Call, type DebateTask } from "../debate/calls.js";
import type { Debate, ParsedReply } from "../debate/state.js";
import { at, countOf, ensure } from "../lists.js";
import { decideSizes, type PilotDecision } from "../questions/pilot.js";
import type { StudyRecord } from "./record.js";
import type { Study } from "./study.js";
import { pilotTasks } from "./tasks.js";

/** What is heard of a reply that isn't there. */
const GAP: ParsedReply = { vote: null, reason: "", text: "\0" };

export function hearsAGap({ heard }: Call): boolean {
  return heard.some((one) => "text" in one && one.text === GAP.text);
}

export function replyTo({ record }: Study, call: Call): Stamped<Reply> | undefined {
  return record.replies.get(slotKey(slotOf(call)));
}

/** A reply, as the crowd that asked for it hears it. */
export function parsedReply(study: Study, call: Call, reply: Reply | undefined): ParsedReply {
  if (!reply) return GAP;
  const { vote, text, logprobs, finish } = reply;
  const reason = study.reasonHeard(call, reply);
  return { vote, reason, text, logprobs, isVoid: finish === GIVEN_UP || isRefusal(finish) };
}

export interface Replayed {
  /** Absent until it is whole. */
  debate?: Debate;
  /** Every recorded reply that it rests on, a borrowed round 0 included, in the order of its turns. */
  behind: { call: Call; reply: Stamped<Reply> }[];
}

function replayAfresh(study: Study, task: DebateTask): Replayed {
  const replayed: Replayed = { behind: [] };
  const state = study.rebuild(task, (call) => {
    const reply = replyTo(study, call);
    if (reply) replayed.behind.push({ call, reply });
    return parsedReply(study, call, reply);
  });
  if (state?.taken.length === replayed.behind.length) replayed.debate = state.debate();
  return replayed;
}

/** A score asks for each debate many times. They are kept until the record grows. */
const kept = new WeakMap<StudyRecord, { size: number; byTask: Map<string, Replayed> }>();

export function replayed(study: Study, task: DebateTask): Replayed {
  const { record } = study;
  const size = record.entries.length + record.replies.size;
  const known = kept.get(record);
  const byTask = known?.size === size ? known.byTask : new Map<string, Replayed>();
  if (known?.size !== size) kept.set(record, { size, byTask });
  return ensure(byTask, `${task.phase}/${task.crowd.name}/${task.question.id}`, () => replayAfresh(study, task));
}

/** The debates that are whole, as copies that a cell may change. */
export function debatesOf(study: Study, tasks: DebateTask[]): Debate[] {
  return tasks.flatMap((task) => replayAfresh(study, task).debate ?? []);
}

/** What the pilot's answers decide, once they are all in. */
export function pilotDecision(study: Study): PilotDecision | undefined {
  const tasks = pilotTasks(study);
  const debates = debatesOf(study, tasks);
  if (!study.plan.pilot || debates.length < tasks.length) return undefined;
  const marks = debates.flatMap(({ question, answers }) => at(answers, 0).map(({ vote }) => vote === question.answer));
  return decideSizes(countOf(marks, Boolean), marks.length, study.plan.pilot);
}

/** The recorded replies that some debates rest on. */
export function repliesBehind(study: Study, tasks: DebateTask[]): Replayed["behind"] {
  return tasks.flatMap((task) => replayed(study, task).behind);
}
