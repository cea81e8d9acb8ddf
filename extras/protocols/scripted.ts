// Scripted minds, which show what a protocol asks before any real mind is paid. Some always agree, some never do, and
// some vote at random from a seed.
import { capOf } from "../../lib/ask/providers/request.js";
import type { Call, DebateTask } from "../../lib/debate/calls.js";
import type { Talk } from "../../lib/debate/design.js";
import { ANSWER_KINDS } from "../../lib/debate/reading/kinds.js";
import { ProtocolFault } from "../../lib/debate/run-protocol.js";
import type { DebateState, ParsedReply } from "../../lib/debate/state.js";
import { bytesIn } from "../../lib/hash.js";
import { at, distinct } from "../../lib/lists.js";
import type { Question } from "../../lib/questions/question.js";
import { below, pick, seeded } from "../../lib/random.js";
import { REGISTERED } from "../../lib/registered.js";
import { drawQuestions } from "../../lib/study/study.js";
import type { Study } from "../study.js";
import { hasOwnProtocol } from "./frozen.js";
import { fieldsOf, startDebates } from "./run-debates.js";

export const SCRIPTS = ["agree", "disagree"] as const;
export type Script = (typeof SCRIPTS)[number];

/** Lists of numbers take more tokens than prose does. */
export const BYTES_PER_TOKEN = 3;

export function assumedTokens({ prompts, peersSee, maxTokens = Infinity }: Talk): number {
  return Math.min(maxTokens, prompts || peersSee ? 200 : 50);
}

/** Frozen trials depend on these very words, and on `assumedTokens`. */
export function scriptedAnswer(call: Call, script: Script, tokens = assumedTokens(call.talk)): ParsedReply {
  const { question, mind, talk, retoldFor = talk, step } = call;
  const kind = ANSWER_KINDS[talk.answerWith];
  const votes = kind.votes(question);
  const vote = at(votes, script === "agree" ? 0 : (mind.seat - 1) % votes.length);
  const text = `ANSWER: ${kind.written(question, vote)}\nReason: `.padEnd(BYTES_PER_TOKEN * tokens, "word ");
  return { vote, text, reason: (retoldFor.peersSee ?? step) ? text : "word ".repeat(REGISTERED.reasonWords).trim() };
}

/** A few questions, with the longest first. They are the same before and after a pilot, and as long as it may make them. */
export function trialQuestions(study: Study): Question[] {
  const { plan } = study;
  const { questions, pilot = REGISTERED.pilot } = plan;
  const doubled = { words: 2 * pilot.words, numbers: 2 * pilot.numbers };
  const all = "items" in questions ? questions.items : drawQuestions(plan, "trial", 2, questions.sizes ?? doubled);
  const sizeOf = ({ text, options }: Question): number => bytesIn(text + options.join());
  return distinct([all.reduce((longest, one) => (sizeOf(one) > sizeOf(longest) ? one : longest)), ...all.slice(0, 2)]);
}

/** Words that protocols commonly look for in a reply. */
const PHRASES = [
  ...["Yes.", "No.", "I agree.", "I disagree.", "I am sure.", "I am not sure.", "I am certain.", "I am uncertain."],
  ...["That is correct.", "That is wrong.", "I changed my mind.", "I keep my answer.", "Maybe.", "I don't know."],
];
/** In tokens. */
const LONGEST_SEEDED_REPLY = 1000;

/**
 * Minds that vote at random, from a seed. In each round some share of them favour one answer, so that every size of
 * majority comes up, and so do ties and missing votes. Frozen protocols depend on every draw here.
 */
export function seededAnswer(call: Call, repeat: number): ParsedReply {
  const { question, mind, talk, retoldFor = talk, round = "", step = "" } = call;
  const kind = ANSWER_KINDS[talk.answerWith];
  const votes = kind.votes(question);
  const ofDebate = seeded("seeded debate", question.id, repeat);
  const ofRound = seeded("seeded round", question.id, repeat, round);
  const own = seeded("seeded mind", question.id, repeat, round, step, mind.seat);
  const [usual, rival, missing] = [pick(votes, ofDebate), pick(votes, ofDebate), pick([0, 0, 0.1, 0.4], ofDebate)];
  const [favourite, share] = [pick([usual, usual, rival], ofRound), ofRound()];
  const choice = own() < share ? favourite : pick([usual, rival, pick(votes, own)], own);
  const vote = own() < missing ? null : choice;
  const reason = `${pick(PHRASES, own)} Scripted reason ${below(1000, own)}.`;
  // Protocols often look at a reply's length, at a number in it, or at how likely its tokens were.
  const working = "word ".repeat(Math.floor(own() * own() * own() * 2 * Math.min(capOf(mind), LONGEST_SEEDED_REPLY)));
  const answer = vote === null ? "" : `ANSWER: ${kind.written(question, vote)}\n`;
  const text = `${answer}Reason: ${reason}\nConfidence: ${below(101, own)}\n${working}`.trim();
  const logprob = -below(3000, own) * pick([0.0001, 0.001], own);
  const tokens = ["ANSWER", ":", ` ${vote}`].map((token) => ({ token, logprob, top_logprobs: [{ token, logprob }] }));
  const logprobs = mind.request.logprobs ? { content: tokens } : undefined;
  return { vote, text, logprobs, reason: retoldFor.peersSee || step ? text : vote === null ? "" : reason };
}

/** One debate of a function, with scripted minds. */
export interface Tried {
  task: DebateTask;
  calls: Call[];
  /** Absent where the protocol threw, as one may that looks for words in a reply. */
  state?: DebateState;
}

export interface Trial extends Tried {
  script: Script;
}

/** Holds these debates, which must be functions', with answers that are at hand. */
export async function tryEach(
  study: Study,
  tasks: DebateTask[],
  answerOf: (call: Call) => ParsedReply,
  fields = fieldsOf,
): Promise<Tried[]> {
  const tried = tasks.map((task): Tried => ({ task, calls: [] }));
  const answer = (call: Call, rank: number): ParsedReply => {
    at(tried, rank).calls.push(call);
    return answerOf(call);
  };
  const results = await Promise.allSettled(startDebates(study, tasks, answer, fields));
  results.forEach((result, rank) => {
    if (result.status === "fulfilled") at(tried, rank).state = result.value;
    else if (!(result.reason instanceof ProtocolFault && at(tried, rank).calls.length > 0)) throw result.reason;
  });
  return tried;
}

/** Holds the debates that are functions' under each script. `answerOf` may give a recorded answer in place of the script's. */
export async function tryOut(
  study: Study,
  all: DebateTask[],
  answerOf: (call: Call, script: Script) => ParsedReply = scriptedAnswer,
  fields = fieldsOf,
): Promise<Trial[]> {
  const tasks = all.filter(hasOwnProtocol);
  const trials: Trial[] = [];
  for (const script of SCRIPTS) {
    const tried = await tryEach(study, tasks, (call) => answerOf(call, script), fields);
    for (const one of tried) trials.push({ ...one, script });
  }
  return trials;
}
