// What a study still lacks. This only counts empty slots, so it is quick even for a large study.
import type { DebateTask } from "../debate/calls.js";
import { distinct, groupBy, sumOf, texts } from "../lists.js";
import { counted, listed, whole } from "../phrases.js";
import { replayed } from "./replay.js";
import { isAmendment, studyOf, type Study, type StudyOrVotes } from "./study.js";
import { allTasks, testTasks } from "./tasks.js";

export function unfinishedIn(study: Study, tasks: DebateTask[]): DebateTask[] {
  return tasks.filter((task) => !study.hasFinished(task));
}

/** The amendments that still lack replies. They are left out of a score, and hold up no other crowd's. */
export function pendingAmendments(study: Study): string[] {
  const added = testTasks(study).filter(({ crowd }) => isAmendment(study, crowd));
  return distinct(unfinishedIn(study, added).map(({ crowd }) => crowd.name));
}

/** What the record lacks, by crowd, in words. Empty where it lacks nothing. How many calls a function will make is not known. */
export function describeLack(study: Study): string {
  const tasks = unfinishedIn(study, allTasks(study));
  const inWords = (what: string, sizeOf: (task: DebateTask) => number): string => {
    const counts = [...groupBy(tasks, ({ crowd }) => crowd.name)].map(([name, own]) => ({
      name,
      count: sumOf(own, sizeOf),
    }));
    const total = sumOf(counts, ({ count }) => count);
    const parts = counts.flatMap(({ name, count }) => (count > 0 ? `${whole(count)} in crowd ${name}` : []));
    return total > 0 ? `${counted(total, what)}: ${listed(parts)}` : "";
  };
  const calls = inWords("call", (task) => study.callsLeft(task) ?? 0);
  const debates = inWords("debate", (task) => Number(study.callsLeft(task) === undefined));
  return texts(calls, debates).join("; and ");
}

/** What an unfinished study lacks. */
export function whyUnfinished(studyOrVotes: StudyOrVotes): string | undefined {
  const study = studyOf(studyOrVotes);
  if (!study) return undefined;
  const planned = allTasks(study).filter(({ crowd }) => !isAmendment(study, crowd));
  if (study.questions.length > 0 && planned.every((task) => replayed(study, task).debate)) return undefined;
  const { size } = study.record.replies;
  const state = size === 0 ? "has not been run" : `is unfinished, with ${counted(size, "reply", "replies")} recorded`;
  return `This study ${state}, so there is no verdict. It lacks ${describeLack(study) || "its pilot's decision"}.`;
}
