// What the record says happened, and what is still to be asked. Nothing here makes a call.
import { decideSizes, type PilotDecision } from "../debate/pilot.js";
import { walk, type Call, type Debate, type Topic } from "../debate/talk.js";
import { at, countOf } from "../lists.js";
import { generateQuestions } from "../questions/generate.js";
import type { Question, Sizes } from "../questions/question.js";
import { slotKey, slotOf, type Reply } from "./entries.js";
import type { Study } from "./study.js";

export interface Replay {
  /** The debates that are complete. */
  debates: Debate[];
  /** The calls with no reply yet. What they will hear is not known, so a reason of full length stands in. */
  unasked: Call[];
}

const UNKNOWN_ANSWER = { vote: "A", reason: "word ".repeat(25).trim() };

export function pilotQuestions({ plan: { pilot } }: Study): Question[] {
  return pilot ? generateQuestions(pilot) : [];
}

/** N and M for the test set: given in the study file, or decided by the pilot. */
export function sizesOf({ plan: { questions }, record: { decision } }: Study): Sizes | undefined {
  if ("items" in questions) return undefined;
  return questions.sizes ?? (decision && { words: decision.words, numbers: decision.numbers });
}

/** None until the pilot has decided, unless sizes are assumed. */
export function testQuestions(study: Study, assumed?: Sizes): Question[] {
  const { questions } = study.plan;
  if ("items" in questions) return questions.items;
  const sizes = sizesOf(study) ?? assumed;
  return sizes
    ? generateQuestions({ seed: questions.seed, count: questions.count, words: sizes.words, numbers: sizes.numbers })
    : [];
}

export function pilotTopics(study: Study): Topic[] {
  const crowds = study.plan.crowds.filter(({ name }) => study.plan.pilot?.crowds.includes(name));
  return pilotQuestions(study).flatMap((question) =>
    crowds.map((crowd) => ({ phase: "pilot" as const, crowd, question, rounds: 0 })),
  );
}

export function testTopics(study: Study, questions = testQuestions(study)): Topic[] {
  const { crowds, rounds } = study.plan;
  return questions.flatMap((question) => crowds.map((crowd) => ({ phase: "test" as const, crowd, question, rounds })));
}

export function replyTo({ record }: Study, call: Call): Reply | undefined {
  return record.replies.get(slotKey(slotOf(call)));
}

export function replay(study: Study, topics: Topic[]): Replay {
  const unasked = new Map<string, Call>();
  const debates = topics.flatMap((topic) => {
    const gaps: Call[] = [];
    const debate = walk(study.plan, topic, (call) => {
      const reply = replyTo(study, call);
      if (!reply) gaps.push(call);
      return reply ?? UNKNOWN_ANSWER;
    });
    for (const call of gaps) unasked.set(slotKey(slotOf(call)), call);
    return gaps.length === 0 ? [debate] : [];
  });
  return { debates, unasked: [...unasked.values()] };
}

/** The pilot and the test set together. Before the pilot decides, the test set is taken at the starting sizes. */
export function unaskedCalls(study: Study, limit = Infinity): Call[] {
  const questions = testQuestions(study, study.plan.pilot).slice(0, limit);
  return replay(study, [...pilotTopics(study), ...testTopics(study, questions)]).unasked;
}

/** What the pilot's answers decide, once they are all in. */
export function pilotDecision(study: Study): PilotDecision | undefined {
  const { debates, unasked } = replay(study, pilotTopics(study));
  if (!study.plan.pilot || unasked.length > 0) return undefined;
  const marks = debates.flatMap(({ question, answers }) => at(answers, 0).map(({ vote }) => vote === question.answer));
  return decideSizes(countOf(marks, Boolean), marks.length, study.plan.pilot);
}
