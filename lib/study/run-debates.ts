// Runs a study's debates: the pilot, its decision, and then the test set. Whoever calls this says who answers.
import type { Call, DebateTask } from "../debate/calls.js";
import { registeredProtocol, roundsOfTalk } from "../debate/registered.js";
import { runProtocol } from "../debate/run-protocol.js";
import type { Debate, DebateState, ParsedReply } from "../debate/state.js";
import type { StudyEntry } from "./record.js";
import { debatesOf, pilotDecision } from "./replay.js";
import { testQuestions, type Study } from "./study.js";
import { pilotTasks, testTasks } from "./tasks.js";

/** Gives the reply to a call. `rank` is its debate's place in line, and lower ranks are sent first. */
export type Answerer = (call: Call, rank: number) => ParsedReply | Promise<ParsedReply>;

/** How far a run should go. */
export interface Goal {
  until: "pilot" | "test";
  /** Stop after this many test questions. */
  limit?: number;
}

/** Starts all the debates at once, so that none waits for another's round. */
export function startPlannedDebates(study: Study, tasks: DebateTask[], answer: Answerer): Promise<DebateState>[] {
  return tasks.map((task, rank) =>
    runProtocol(study.startDebate(task), registeredProtocol(roundsOfTalk(study.plan, task)), (call) =>
      answer(call, rank),
    ),
  );
}

/** `runAll` runs some debates to their end, and `append` adds an entry to the study's record. */
export async function runPhases(
  study: Study,
  { until, limit }: Goal,
  runAll: (tasks: DebateTask[]) => Promise<unknown>,
  append: (entry: StudyEntry) => void,
): Promise<void> {
  const { record } = study;
  await runAll(pilotTasks(study));
  const decision = record.decision ? undefined : pilotDecision(study);
  // An edit to a draft may change what its pilot decides, so a draft works that out each time and never records it.
  if (decision && study.plan.draft) record.decision = decision;
  else if (decision) append({ type: "pilot", decision });
  if (until === "test") await runAll(testTasks(study, testQuestions(study).slice(0, limit)));
}

/** Like `Promise.all`, but it waits for every debate, and throws the error of the first in the list that failed. */
export async function allDebates(started: Promise<DebateState>[]): Promise<Debate[]> {
  return (await Promise.allSettled(started)).map((result) => {
    if (result.status === "rejected") throw result.reason;
    return result.value.debate();
  });
}

/** The finished debates of the pilot, or of the test set. */
export function debatesUpTo(study: Study, until: Goal["until"]): Debate[] {
  return debatesOf(study, until === "pilot" ? pilotTasks(study) : testTasks(study));
}
