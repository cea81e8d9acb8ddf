// What a study's calls will look like, before any is made.
import type { Message } from "../../lib/ask/providers/request.js";
import type { Call } from "../../lib/debate/calls.js";
import type { Crowd } from "../../lib/debate/design.js";
import { messagesOf } from "../../lib/debate/messages.js";
import { ANSWER_KINDS } from "../../lib/debate/reading/kinds.js";
import { at, groupBy } from "../../lib/lists.js";
import { probeQuestion } from "../../lib/study/probe.js";
import { testQuestions } from "../../lib/study/study.js";
import type { Trial } from "../protocols/scripted.js";
import type { Study } from "../study.js";

/** A first call and a later one, with made-up answers, and the crowds whose calls are just like them. */
export interface Example {
  crowds: string[];
  alone: Message[];
  talk: Message[];
}

/** Mind 1's, in rounds 0 and 1. A test set that the pilot has yet to size stays unseen, so the probe's question stands in. */
function firstCalls(study: Study, crowd: Crowd): Call[] {
  const question = testQuestions(study)[0] ?? probeQuestion(study.plan);
  const others = ANSWER_KINDS[study.plan.answerWith].votes(question).filter((vote) => vote !== question.answer);
  const state = study.rebuild({ phase: "test", crowd, question }, ({ mind: { seat }, talk, retoldFor = talk }) => {
    const text = `(mind ${seat}'s whole reply)`;
    // The right answer goes to the middle of three, so that each order shows.
    const vote = seat === 2 ? question.answer : at(others, seat % others.length);
    return { vote, reason: retoldFor.peersSee ? text : `(mind ${seat}'s reason)`, text };
  });
  return (state?.asked ?? []).flatMap(({ call }) => (call.mind.seat === 1 ? call : [])).slice(0, 2);
}

export function examplesOf(study: Study, trials: Trial[]): Example[] {
  const shown = (call: Call): Message[] => messagesOf(call, "(the calibration)");
  const all = study.plan.crowds.flatMap((crowd) => {
    // Minds that agree may never come to talk.
    const tried = trials.findLast(({ task, calls }) => task.crowd === crowd && calls.length > 0)?.calls ?? [];
    const calls = crowd.protocol ? tried : firstCalls(study, crowd);
    return calls.length > 0
      ? { name: crowd.name, example: { alone: shown(at(calls, 0)), talk: shown(at(calls, -1)) } }
      : [];
  });
  return [...groupBy(all, ({ example }) => JSON.stringify(example)).values()].map((alike) => ({
    crowds: alike.map(({ name }) => name),
    ...at(alike, 0).example,
  }));
}
