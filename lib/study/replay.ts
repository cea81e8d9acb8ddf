// Rebuilds a study's debates from its record. Nothing here makes a call, or runs a protocol.
import { isRefusal } from "../ask/providers/outcome.js";
import { GIVEN_UP, slotKey, type Reply, type Stamped } from "../ask/record/entries.js";
import { slotOf, type Call, type DebateTask } from "../debate/calls.js";
import type { Debate, ParsedReply } from "../debate/state.js";
import { at, countOf, ensure } from "../lists.js";
import { decideSizes, type PilotDecision } from "../questions/pilot.js";
import type { StudyRecord } from "./record.js";
import type { PlanAndRecord, Study } from "./study.js";
import { pilotTasks } from "./tasks.js";

/** Stands for a reply that is not recorded yet. */
export const NOT_RECORDED: ParsedReply = { vote: null, reason: "", text: "\0" };

export function replyTo({ record }: PlanAndRecord, call: Call): Stamped<Reply> | undefined {
  return record.replies.get(slotKey(slotOf(call)));
}

/** A recorded reply, in the form that a debate uses. */
export function parsedReply(study: Study, call: Call, reply: Reply | undefined): ParsedReply {
  if (!reply) return NOT_RECORDED;
  const { vote, text, logprobs, finish } = reply;
  const reason = study.reasonHeard(call, reply);
  return { vote, reason, text, logprobs, isVoid: finish === GIVEN_UP || isRefusal(finish) };
}

export interface Replayed {
  /** Absent until every reply of the debate is recorded. */
  debate?: Debate;
  /** The recorded replies that the debate is made of, each with its call, in the order of its turns. */
  replies: { call: Call; reply: Stamped<Reply> }[];
}

function replayAfresh(study: Study, task: DebateTask): Replayed {
  const replayed: Replayed = { replies: [] };
  const state = study.rebuild(task, (call) => {
    const reply = replyTo(study, call);
    if (reply) replayed.replies.push({ call, reply });
    return parsedReply(study, call, reply);
  });
  if (state?.asked.length === replayed.replies.length) replayed.debate = state.debate();
  return replayed;
}

/** A score looks at each debate many times, so we keep the rebuilt debates until the record grows. */
const kept = new WeakMap<StudyRecord, { size: number; byTask: Map<string, Replayed> }>();

export function replayed(study: Study, task: DebateTask): Replayed {
  const { record } = study;
  // Drafts and reuse can add a reply in memory, with no new entry.
  const size = record.entries.length + record.replies.size;
  const known = kept.get(record);
  const byTask = known?.size === size ? known.byTask : new Map<string, Replayed>();
  if (known?.size !== size) kept.set(record, { size, byTask });
  return ensure(byTask, `${task.phase}/${task.crowd.name}/${task.question.id}`, () => replayAfresh(study, task));
}

/** The debates that are finished. Each is built anew, so a cell may change it. */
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
