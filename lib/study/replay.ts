// What the record says happened, and what is still to be asked. Nothing here makes a call, or runs a study's code.
import { isRefusal } from "../ask/providers/outcome.js";
import { capOf } from "../ask/providers/request.js";
import { debateKey, GIVEN_UP, slotKey, slotOf, type Reply, type Slot, type Stamped } from "../ask/record/entries.js";
import type { StudyRecord } from "../ask/record/record.js";
import type { Call, Debate, Topic } from "../debate/debate.js";
import { inRounds } from "../debate/rounds.js";
import { Sitting, type Answered } from "../debate/sitting.js";
import { sitAgain } from "../debate/transcript.js";
import { at, countOf, ensure } from "../lists.js";
import { decideSizes, type PilotDecision } from "../questions/pilot.js";
import { readAnswer, type Read } from "../reading/reply.js";
import { drawQuestions, testQuestions, type Study } from "./study.js";

/** What is heard of a reply that isn't there. */
const GAP: Answered = { vote: null, reason: "", text: "\0" };

export function hearsAGap({ heard }: Call): boolean {
  return heard.some((one) => "text" in one && one.text === GAP.text);
}

export function pilotTopics({ plan }: Study): Topic[] {
  const { pilot } = plan;
  if (!pilot) return [];
  const crowds = plan.crowds.filter(({ name }) => pilot.crowds.includes(name));
  return drawQuestions(plan, pilot.seed, pilot.count, pilot).flatMap((question) =>
    crowds.map((crowd) => ({ phase: "pilot" as const, crowd, question })),
  );
}

export function testTopics(study: Study, questions = testQuestions(study)): Topic[] {
  return questions.flatMap((question) =>
    study.plan.crowds.map((crowd) => ({ phase: "test" as const, crowd, question })),
  );
}

/** The pilot and the test set together. Before the pilot decides, the test set is taken at the starting sizes. */
export function allTopics(study: Study, limit?: number): Topic[] {
  return [...pilotTopics(study), ...testTopics(study, testQuestions(study, study.plan.pilot).slice(0, limit))];
}

/** A pilot has no talk, so no function holds it. */
export function isByFunction({ phase, crowd }: Topic): boolean {
  return phase === "test" && crowd.protocol !== undefined;
}

export function replyTo({ record }: Study, call: Call): Stamped<Reply> | undefined {
  return record.replies.get(slotKey(slotOf(call)));
}

/** A step is no vote, unless its debate returned it as the decision. */
export function isVote({ record }: Study, { crowd, question, mind, round, step }: Slot): boolean {
  if (!step) return true;
  const { turns = [], decision } = record.debates.get(debateKey(crowd, question)) ?? {};
  const deciding = typeof decision === "number" ? turns[decision] : undefined;
  return deciding?.seat === mind && deciding.round === round && deciding.step === step;
}

/** What the present reading rules make of a reply. */
export function readingOf(
  { question, mind, talk, step }: Call,
  { text, finish }: Pick<Reply, "text" | "finish">,
): Read {
  const peersSee = step ? "reply" : talk.peersSee;
  const reading = { ...talk, peersSee, maxTokens: capOf(mind), isCutOff: finish === "length" };
  return readAnswer(isRefusal(finish) ? "" : text, question.options, reading);
}

/** By the present reading rules, what peers see of a reply in the crowd that takes it over. */
export function retold(call: Call, reply: Reply): string {
  return reply.gist ? reply.text : readingOf({ ...call, talk: call.retoldFor ?? call.talk }, reply).reason;
}

/** A reply, as the crowd that asked for it hears it. */
export function heardAs({ record }: Study, call: Call, reply: Reply | undefined): Answered {
  if (!reply) return GAP;
  const { vote, text, logprobs, finish } = reply;
  const reason = call.retoldFor ? (record.retellings.get(slotKey(reply)) ?? retold(call, reply)) : reply.reason;
  return { vote, reason, text, logprobs, isVoid: finish === GIVEN_UP || isRefusal(finish) };
}

/** Walks a debate with answers that are at hand. Undefined where it is a function's, and the record has no transcript of it. */
export function walk({ plan, record }: Study, topic: Topic, answerOf: (call: Call) => Answered): Sitting | undefined {
  if (!isByFunction(topic)) return new Sitting(plan, topic).walk(inRounds(plan, topic), answerOf);
  const transcript = record.debates.get(debateKey(topic.crowd.name, topic.question.id));
  return transcript && sitAgain(plan, topic, transcript, answerOf);
}

export interface Replayed {
  /** Absent until it is whole. */
  debate?: Debate;
  /** Every recorded reply that it rests on, a borrowed round 0 included, in the order of its turns. */
  behind: { call: Call; reply: Stamped<Reply> }[];
  /** How many of its own calls have no reply. Unknown, and so 0, for a debate that a function has yet to finish. */
  lacks: number;
}

function replayAfresh(study: Study, topic: Topic): Replayed {
  const replayed: Replayed = { behind: [], lacks: 0 };
  const sitting = walk(study, topic, (call) => {
    const reply = replyTo(study, call);
    if (reply) replayed.behind.push({ call, reply });
    else if (call.crowd === topic.crowd) replayed.lacks++;
    return heardAs(study, call, reply);
  });
  if (sitting?.taken.length === replayed.behind.length) replayed.debate = sitting.debate();
  return replayed;
}

/** A score asks for each debate many times. They are kept until the record grows. */
const kept = new WeakMap<StudyRecord, { size: number; byTopic: Map<string, Replayed> }>();

export function replayed(study: Study, topic: Topic): Replayed {
  const { record } = study;
  const size = record.entries.length + record.replies.size + record.debates.size;
  const known = kept.get(record);
  const byTopic = known?.size === size ? known.byTopic : new Map<string, Replayed>();
  if (known?.size !== size) kept.set(record, { size, byTopic });
  return ensure(byTopic, `${topic.phase}/${debateKey(topic.crowd.name, topic.question.id)}`, () =>
    replayAfresh(study, topic),
  );
}

/** The debates that are whole, as copies that a cell may change. */
export function debatesOf(study: Study, topics: Topic[]): Debate[] {
  return topics.flatMap((topic) => replayAfresh(study, topic).debate ?? []);
}

/** What the pilot's answers decide, once they are all in. */
export function pilotDecision(study: Study): PilotDecision | undefined {
  const topics = pilotTopics(study);
  const debates = debatesOf(study, topics);
  if (!study.plan.pilot || debates.length < topics.length) return undefined;
  const marks = debates.flatMap(({ question, answers }) => at(answers, 0).map(({ vote }) => vote === question.answer));
  return decideSizes(countOf(marks, Boolean), marks.length, study.plan.pilot);
}

/** The recorded replies that some debates rest on. */
export function repliesBehind(study: Study, topics: Topic[]): Replayed["behind"] {
  return topics.flatMap((topic) => replayed(study, topic).behind);
}
