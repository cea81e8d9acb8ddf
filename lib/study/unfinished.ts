// What a study still lacks. This only counts empty slots, so it is quick even for a large study.
import { slotKey } from "../ask/record/entries.js";
import type { DebateTask } from "../debate/calls.js";
import type { Mind } from "../debate/design.js";
import { roundsOfTalk } from "../debate/registered.js";
import { countOf, distinct, groupBy, range, sumOf, texts } from "../lists.js";
import { counted, listed, whole } from "../phrases.js";
import { replayed } from "./replay.js";
import { isAmendment, studyOf, type Study, type StudyOrVotes } from "./study.js";
import { allTasks, hasOwnProtocol, testTasks } from "./tasks.js";

/** How many calls in a debate of the registered rounds have no reply. It leaves out those of round 0, if another crowd makes them. */
export function callsLacking({ plan, record }: Study, task: DebateTask): number {
  const { phase, crowd, question } = task;
  const rounds = range(roundsOfTalk(plan, task) + 1).slice(crowd.startFrom === undefined ? 0 : 1);
  const isEmpty = (round: number, { seat }: Mind): boolean =>
    !record.replies.has(slotKey({ phase, crowd: crowd.name, question: question.id, round, mind: seat }));
  return sumOf(rounds, (round) => countOf(crowd.minds, (mind) => isEmpty(round, mind)));
}

function isFinished(study: Study, task: DebateTask): boolean {
  const usesOnlyOwnSlots = !hasOwnProtocol(task) && task.crowd.startFrom === undefined;
  return usesOnlyOwnSlots ? callsLacking(study, task) === 0 : replayed(study, task).debate !== undefined;
}

export function unfinishedIn(study: Study, tasks: DebateTask[]): DebateTask[] {
  return tasks.filter((task) => !isFinished(study, task));
}

/** The amendments that still lack replies. They are left out of a score, and hold up no other crowd's. */
export function pendingAmendments(study: Study): string[] {
  const added = testTasks(study).filter(({ crowd }) => isAmendment(study, crowd));
  return distinct(unfinishedIn(study, added).map(({ crowd }) => crowd.name));
}

/** What the record lacks, by crowd, in words. Empty where it lacks nothing. How many calls a function will make is not known. */
export function describeLack(study: Study): string {
  const tasks = unfinishedIn(study, allTasks(study));
  const inWords = (some: DebateTask[], what: string, sizeOf: (task: DebateTask) => number): string => {
    const counts = [...groupBy(some, ({ crowd }) => crowd.name)].map(([name, own]) => ({
      name,
      count: sumOf(own, sizeOf),
    }));
    const total = sumOf(counts, ({ count }) => count);
    const parts = counts.flatMap(({ name, count }) => (count > 0 ? `${whole(count)} in crowd ${name}` : []));
    return total > 0 ? `${counted(total, what)}: ${listed(parts)}` : "";
  };
  const calls = inWords(
    tasks.filter((task) => !hasOwnProtocol(task)),
    "call",
    (task) => callsLacking(study, task),
  );
  return texts(
    calls,
    inWords(tasks.filter(hasOwnProtocol), "debate", () => 1),
  ).join("; and ");
}

/** What an unfinished study lacks. */
export function whyUnfinished(studyOrVotes: StudyOrVotes): string | undefined {
  const study = studyOf(studyOrVotes);
  if (!study) return undefined;
  const planned = allTasks(study).filter(({ crowd }) => !isAmendment(study, crowd));
  if (study.questions.length > 0 && unfinishedIn(study, planned).length === 0) return undefined;
  const { size } = study.record.replies;
  const state = size === 0 ? "has not been run" : `is unfinished, with ${counted(size, "reply", "replies")} recorded`;
  return `This study ${state}, so there is no verdict. It lacks ${describeLack(study) || "its pilot's decision"}.`;
}
