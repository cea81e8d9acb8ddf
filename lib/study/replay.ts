// What the record says happened, and what is still to be asked. Nothing here makes a call, or runs a study's code.
import { isRefusal } from "../ask/providers/outcome.js";
import { GIVEN_UP, slotKey, type Reply, type Stamped } from "../ask/record/entries.js";
import { slotOf, type Call, type DebateTask } from "../debate/calls.js";
import { readingOf } from "../debate/reading/reply.js";
import { rebuildFromSlots, rebuildFromTranscript } from "../debate/rebuild.js";
import type { Debate, DebateState, ParsedReply, ReplyLookup } from "../debate/state.js";
import { at, countOf, ensure } from "../lists.js";
import { decideSizes, type PilotDecision } from "../questions/pilot.js";
import { debateKey } from "./entries.js";
import type { StudyRecord } from "./record.js";
import type { PlanAndRecord, Study } from "./study.js";
import { hasOwnProtocol, pilotTasks } from "./tasks.js";

/** What is heard of a reply that isn't there. */
const GAP: ParsedReply = { vote: null, reason: "", text: "\0" };

export function hearsAGap({ heard }: Call): boolean {
  return heard.some((one) => "text" in one && one.text === GAP.text);
}

export function replyTo({ record }: Study, call: Call): Stamped<Reply> | undefined {
  return record.replies.get(slotKey(slotOf(call)));
}

/** What peers see of a reply in a crowd that takes it over, and shows another part of it than the first crowd did. */
export function retold({ reader }: Study, call: Call, reply: Reply): string {
  return reply.gist ? reply.text : readingOf(reader, { ...call, talk: call.retoldFor ?? call.talk }, reply).reason;
}

/** A reply, as the crowd that asked for it hears it. */
export function parsedReply(study: Study, call: Call, reply: Reply | undefined): ParsedReply {
  if (!reply) return GAP;
  const { vote, text, logprobs, finish } = reply;
  const reason = call.retoldFor
    ? (study.record.retellings.get(slotKey(reply)) ?? retold(study, call, reply))
    : reply.reason;
  return { vote, reason, text, logprobs, isVoid: finish === GIVEN_UP || isRefusal(finish) };
}

/** Rebuilds a debate from the given replies. Undefined where it has its own protocol, and no transcript is recorded yet. */
export function rebuildDebate(
  { plan, record }: PlanAndRecord,
  task: DebateTask,
  lookUp: ReplyLookup,
): DebateState | undefined {
  if (!hasOwnProtocol(task)) return rebuildFromSlots(plan, task, lookUp);
  const transcript = record.debates.get(debateKey(task.crowd.name, task.question.id));
  return transcript && rebuildFromTranscript(plan, task, transcript, lookUp);
}

export interface Replayed {
  /** Absent until it is whole. */
  debate?: Debate;
  /** Every recorded reply that it rests on, a borrowed round 0 included, in the order of its turns. */
  behind: { call: Call; reply: Stamped<Reply> }[];
}

function replayAfresh(study: Study, task: DebateTask): Replayed {
  const replayed: Replayed = { behind: [] };
  const state = rebuildDebate(study, task, (call) => {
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
  const size = record.entries.length + record.replies.size + record.debates.size;
  const known = kept.get(record);
  const byTask = known?.size === size ? known.byTask : new Map<string, Replayed>();
  if (known?.size !== size) kept.set(record, { size, byTask });
  return ensure(byTask, `${task.phase}/${debateKey(task.crowd.name, task.question.id)}`, () =>
    replayAfresh(study, task),
  );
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
