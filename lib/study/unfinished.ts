// Says what a study still lacks before it can be scored.
import type { DebateTask } from "../debate/calls.js";
import { distinct, groupBy, sumOf, texts } from "../lists.js";
import { counted, listed, whole } from "../phrases.js";
import { replayed } from "./replay.js";
import { isAmendment, studyOf, type Study, type StudyOrVotes } from "./study.js";
import { allTasks, testTasks } from "./tasks.js";

export function unfinishedIn(study: Study, tasks: DebateTask[]): DebateTask[] {
  return tasks.filter((task) => !study.hasFinished(task));
}

/**
 * The crowds that were added later and still lack replies. A score leaves them out, so that they don't hold up the
 * others.
 */
export function pendingAmendments(study: Study): string[] {
  const added = testTasks(study).filter(({ crowd }) => isAmendment(study, crowd));
  return distinct(unfinishedIn(study, added).map(({ crowd }) => crowd.name));
}

/**
 * Says in words how many calls the record lacks, by crowd. For a crowd with its own protocol, it counts debates
 * instead.
 */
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

/** Why a study can't be scored yet. Undefined where it can. */
export function whyUnfinished(studyOrVotes: StudyOrVotes): string | undefined {
  const study = studyOf(studyOrVotes);
  if (!study) return undefined;
  const planned = allTasks(study).filter(({ crowd }) => !isAmendment(study, crowd));
  if (study.questions.length > 0 && planned.every((task) => replayed(study, task).debate)) return undefined;
  const { size } = study.record.replies;
  const state = size === 0 ? "has not been run" : `is unfinished, with ${counted(size, "reply", "replies")} recorded`;
  return `This study ${state}, so there is no verdict. It lacks ${describeLack(study) || "its pilot's decision"}.`;
}
