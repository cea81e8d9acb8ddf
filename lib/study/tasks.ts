// The debates that a study's plan calls for. Each task is one crowd and one question, in the pilot or in the test set.
import type { DebateTask } from "../debate/calls.js";
import type { Crowd } from "../debate/design.js";
import { drawQuestions, testQuestions, type PlanAndRecord } from "./study.js";

export function pilotTasks({ plan }: PlanAndRecord): DebateTask[] {
  const { pilot } = plan;
  if (!pilot) return [];
  const crowds = plan.crowds.filter(({ name }) => pilot.crowds.includes(name));
  return drawQuestions(plan, pilot.seed, pilot.count, pilot).flatMap((question) =>
    crowds.map((crowd) => ({ phase: "pilot" as const, crowd, question })),
  );
}

export function testTasks(study: PlanAndRecord, questions = testQuestions(study)): DebateTask[] {
  return questions.flatMap((question) =>
    study.plan.crowds.map((crowd) => ({ phase: "test" as const, crowd, question })),
  );
}

/** One crowd's part of the test set. */
export function crowdTasks(study: PlanAndRecord, crowd: Crowd, questions = testQuestions(study)): DebateTask[] {
  return questions.map((question) => ({ phase: "test", crowd, question }));
}

/** The pilot and the test set together. Before the pilot decides, the test set is taken at the starting sizes. */
export function allTasks(study: PlanAndRecord, limit?: number): DebateTask[] {
  return [...pilotTasks(study), ...testTasks(study, testQuestions(study, study.plan.pilot).slice(0, limit))];
}
