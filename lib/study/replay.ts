// What the record says happened, and what is still to be asked. Nothing here makes a call.
import { isRefusal } from "../ask/providers/outcome.js";
import { capOf } from "../ask/providers/request.js";
import { slotKey, slotOf, type Reply, type Stamped } from "../ask/record/entries.js";
import { callFor, walkDebate, type Call, type Debate, type Said, type Topic } from "../debate/debate.js";
import { at, countOf } from "../lists.js";
import { decideSizes, type PilotDecision } from "../questions/pilot.js";
import { readAnswer, type Answer } from "../reading/reply.js";
import { REGISTERED } from "../registered.js";
import { drawQuestions, testQuestions, type Study } from "./study.js";

export interface Replay {
  /** The debates that are complete. */
  debates: Debate[];
  /** The calls with no reply yet. */
  unasked: Call[];
}

/** What is heard of a reply that isn't there yet: a reason of full length. */
const UNKNOWN_REASON = "word ".repeat(REGISTERED.reasonWords).trim();
export const UNKNOWN_ANSWER: Said = { vote: "A", reason: UNKNOWN_REASON, text: UNKNOWN_REASON };

type StandIn = (call: Call) => Said;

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

export function replyTo({ record }: Study, call: Call): Stamped<Reply> | undefined {
  return record.replies.get(slotKey(slotOf(call)));
}

/** Whether the call would hear a member whose reply is not there. */
export function hearsAGap(study: Study, call: Call): boolean {
  return call.heard.some(({ seat }) => {
    const speaker = call.crowd.minds[seat - 1];
    return speaker && !replyTo(study, callFor(study.plan, call, call.round - 1, speaker));
  });
}

/** Every recorded reply that a topic's debate rests on, a borrowed round 0 included. The calls have heard nothing. */
export function repliesBehind(study: Study, topic: Topic): { call: Call; reply: Stamped<Reply> }[] {
  const found = [];
  for (let round = 0; round <= (topic.phase === "test" ? study.plan.rounds : 0); round++)
    for (const mind of topic.crowd.minds) {
      const call = callFor(study.plan, topic, round, mind);
      const reply = replyTo(study, call);
      if (reply) found.push({ call, reply });
    }
  return found;
}

/** What today's reader makes of a reply. */
export function readingOf(
  { question, mind, talk }: Call,
  { text, finish }: Pick<Reply, "text" | "finish">,
): Answer & { cut: boolean } {
  const reading = { ...talk, maxTokens: capOf(mind), isCutOff: finish === "length" };
  return readAnswer(isRefusal(finish) ? "" : text, question.options, reading);
}

/** By today's reader, what peers see of a reply in the crowd that takes it over. */
export function retold(call: Call, reply: Reply): string {
  return reply.gist ? reply.text : readingOf({ ...call, talk: call.retoldFor ?? call.talk }, reply).reason;
}

/** A call's recorded answer, as the crowd that asks for it hears it. */
export function saidTo(study: Study, call: Call): Said | undefined {
  const reply = replyTo(study, call);
  if (!reply || !call.retoldFor) return reply;
  return { ...reply, reason: study.record.retellings.get(slotKey(reply)) ?? retold(call, reply) };
}

export function replay(study: Study, topics: Topic[], standIn: StandIn = () => UNKNOWN_ANSWER): Replay {
  const unasked = new Map<string, Call>();
  const debates = topics.flatMap((topic) => {
    const gaps: Call[] = [];
    const debate = walkDebate(study.plan, topic, (call) => {
      const said = saidTo(study, call);
      if (!said) gaps.push(call);
      return said ?? standIn(call);
    });
    for (const call of gaps) unasked.set(slotKey(slotOf(call)), call);
    return gaps.length === 0 ? [debate] : [];
  });
  return { debates, unasked: [...unasked.values()] };
}

/** The pilot and the test set together. Before the pilot decides, the test set is taken at the starting sizes. */
export function unaskedCalls(study: Study, limit = Infinity, standIn?: StandIn): Call[] {
  const questions = testQuestions(study, study.plan.pilot).slice(0, limit);
  return replay(study, [...pilotTopics(study), ...testTopics(study, questions)], standIn).unasked;
}

/** What the pilot's answers decide, once they are all in. */
export function pilotDecision(study: Study): PilotDecision | undefined {
  const { debates, unasked } = replay(study, pilotTopics(study));
  if (!study.plan.pilot || unasked.length > 0) return undefined;
  const marks = debates.flatMap(({ question, answers }) => at(answers, 0).map(({ vote }) => vote === question.answer));
  return decideSizes(countOf(marks, Boolean), marks.length, study.plan.pilot);
}
