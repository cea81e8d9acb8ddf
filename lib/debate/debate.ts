// One crowd's debate of one question. Running, replaying, estimating and verifying all walk it the same way.
import { at } from "../lists.js";
import type { Question } from "../questions/question.js";
import type { Answer } from "../reading/reply.js";
import type { Vote } from "../scoring/polls.js";
import { hears, plantedAnswer } from "./controls.js";
import { ordered } from "./order.js";
import { talkOf, type Crowd, type Design, type Mind, type Talk } from "./plan.js";
import type { Heard } from "./prompts.js";

export type Phase = "probe" | "pilot" | "test";

/** What a crowd is to debate. Only the test set has rounds of talk. */
export interface Topic {
  phase: Phase;
  crowd: Crowd;
  question: Question;
}

/** One mind's turn to answer. */
export interface Call extends Topic {
  round: number;
  mind: Mind;
  talk: Talk;
  /** In the order in which the mind hears them. */
  heard: Heard[];
  /** Under `memory: chat`: the same mind's call in the round before, and its reply. */
  earlier?: { call: Call; text: string };
  /** The talk of the crowd that takes this answer over, where its peers see another part of a reply. */
  retoldFor?: Talk;
}

/** An answer, with the reply that it was read from. */
export interface Said extends Answer {
  text: string;
}

export const SILENCE: Said = { vote: null, reason: "", text: "" };

/** One crowd's debate of one question. */
export interface Debate {
  crowd: string;
  question: Question;
  /** Who sits in each seat, in order. A planted mind has no model. */
  minds: { seat: number; role: "member" | "planted"; model?: string; simulated: boolean }[];
  /** By round, and then by seat. */
  answers: Heard[][];
}

/** What the mind in a seat hears of the round before, in the order in which it hears it. */
export function heardBy(
  design: Design,
  { crowd, question }: Topic,
  round: number,
  seat: number,
  before: Heard[],
): Heard[] {
  const audible = before.filter((speaker) => hears(crowd.hears, seat, speaker.seat, before.length));
  return ordered(audible, talkOf(design, crowd).order, { question, round, seat });
}

/** The call behind a member's answer. A control's round 0 is a call of the crowd that it starts from. */
export function callFor(design: Design, topic: Topic, round: number, mind: Mind, before: Heard[] = []): Call {
  const { phase, crowd, question } = topic;
  const talk = talkOf(design, crowd);
  const origin = round === 0 ? design.crowds.find(({ name }) => name === crowd.startFrom) : undefined;
  if (!origin)
    return { phase, crowd, question, round, mind, talk, heard: heardBy(design, topic, round, mind.seat, before) };
  const borrowed = callFor(design, { phase, crowd: origin, question }, 0, at(origin.minds, mind.seat - 1));
  return borrowed.talk.peersSee === talk.peersSee ? borrowed : { ...borrowed, retoldFor: talk };
}

/** A mind that hears nothing makes a fresh try in each round, so it keeps no chat. */
export function keepsChat(design: Design, crowd: Crowd): boolean {
  return talkOf(design, crowd).memory === "chat" && crowd.hears !== "nothing";
}

/**
 * Yields each round's calls, and is handed their answers. Rounds are simultaneous: every mind hears the round before,
 * and nothing older. Planted minds sit after the members.
 */
function* rounds(design: Design, topic: Topic): Generator<Call[], Debate, Said[]> {
  const { phase, crowd, question } = topic;
  const { minds, planted } = crowd;
  const talk = talkOf(design, crowd);
  const plants = planted?.seats.map((seat) => ({ seat, ...plantedAnswer(talk, planted, question, seat) })) ?? [];
  const answers: Heard[][] = [];
  let chats: Call["earlier"][] = [];
  for (let round = 0; round <= (phase === "test" ? design.rounds : 0); round++) {
    const calls = minds.map((mind) => callFor(design, topic, round, mind, answers.at(-1)));
    chats.forEach((earlier, index) => (at(calls, index).earlier = earlier));
    const given = yield calls;
    answers.push([...given.map(({ vote, reason }, index) => ({ seat: index + 1, vote, reason })), ...plants]);
    if (keepsChat(design, crowd)) chats = given.map(({ text }, index) => ({ call: at(calls, index), text }));
  }
  const seats = [
    ...minds.map(({ seat, model, simulate }) => ({ seat, role: "member" as const, model, simulated: !!simulate })),
    ...plants.map(({ seat }) => ({ seat, role: "planted" as const, simulated: false })),
  ];
  return { crowd: crowd.name, question, minds: seats, answers };
}

export async function holdDebate(design: Design, topic: Topic, ask: (call: Call) => Promise<Said>): Promise<Debate> {
  const debate = rounds(design, topic);
  let step = debate.next();
  while (!step.done) step = debate.next(await Promise.all(step.value.map(ask)));
  return step.value;
}

/** The same, for answers that are at hand. */
export function walkDebate(design: Design, topic: Topic, answerOf: (call: Call) => Said): Debate {
  const debate = rounds(design, topic);
  let step = debate.next();
  while (!step.done) step = debate.next(step.value.map(answerOf));
  return step.value;
}

/** One row for each answer, by crowd, question, round and mind. */
export function votesIn(debates: readonly Debate[]): Vote[] {
  const order = [...new Set(debates.map(({ crowd }) => crowd))];
  const sorted = debates.toSorted((one, other) => order.indexOf(one.crowd) - order.indexOf(other.crowd));
  return sorted.flatMap(({ crowd, question: { id, answer: truth, options }, minds, answers }) =>
    answers.flatMap((heard, round) =>
      heard.map(({ seat, vote }, index) => {
        const { role, simulated, model } = at(minds, index);
        const about = { role, simulated, model, options: options.length || undefined };
        return { crowd, question: id, round, mind: seat, answer: vote, truth, ...about };
      }),
    ),
  );
}
