// What a study's calls will look like, before any is made.
import { walkDebate, type Call } from "../debate/debate.js";
import { messagesOf, type Message } from "../debate/messages.js";
import type { Crowd, Plan } from "../debate/plan.js";
import { at, groupBy } from "../lists.js";
import type { Question } from "../questions/question.js";
import { ANSWER_KINDS } from "../reading/kinds.js";
import { probeQuestion } from "./probe.js";
import { testQuestions, type Study } from "./study.js";

/** Mind 1's calls in rounds 0 and 1, with made-up answers, and the crowds whose calls are just like them. */
export interface Example {
  crowds: string[];
  alone: Message[];
  talk: Message[];
}

function exampleFor(plan: Plan, crowd: Crowd, question: Question): Omit<Example, "crowds"> {
  const votes = ANSWER_KINDS[plan.answerWith].votes(question);
  const calls: Call[] = [];
  walkDebate({ ...plan, rounds: 1 }, { phase: "test", crowd, question }, (call) => {
    const { seat } = call.mind;
    const text = `(mind ${seat}'s whole reply)`;
    if (seat === 1) calls.push(call);
    const reason = (call.retoldFor ?? call.talk).peersSee ? text : `(mind ${seat}'s reason)`;
    // The right answer goes to the middle of three, so that each order shows.
    const others = votes.filter((vote) => vote !== question.answer);
    return { vote: seat === 2 ? question.answer : at(others, seat % others.length), reason, text };
  });
  const shown = (round: number): Message[] => messagesOf(at(calls, round), crowd.calibration && "(the calibration)");
  return { alone: shown(0), talk: shown(1) };
}

/** A test set that the pilot has yet to size stays unseen, so the probe's question stands in. */
export function examplesOf(study: Study): Example[] {
  const { plan } = study;
  const question = testQuestions(study)[0] ?? probeQuestion(plan);
  const all = plan.crowds.map((crowd) => ({ name: crowd.name, example: exampleFor(plan, crowd, question) }));
  return [...groupBy(all, ({ example }) => JSON.stringify(example)).values()].map((alike) => ({
    crowds: alike.map(({ name }) => name),
    ...at(alike, 0).example,
  }));
}
