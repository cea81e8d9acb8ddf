// One crowd's debate of one question. Running, replaying, estimating and verifying all walk it the same way.
import { at, range } from "../lists.js";
import type { Question } from "../questions/question.js";
import { hears, plantedAnswer } from "./controls.js";
import { seatsOf, type Crowd, type Design, type Mind } from "./design.js";
import type { Heard } from "./prompts.js";
import type { Answer } from "./read-reply.js";

export type Phase = "probe" | "pilot" | "test";

/** What a crowd is to debate, and for how many rounds after round 0. */
export interface Topic {
  phase: Phase;
  crowd: Crowd;
  question: Question;
  rounds: number;
}

/** One mind's turn to answer. */
export interface Call {
  phase: Phase;
  crowd: Crowd;
  question: Question;
  round: number;
  mind: Mind;
  heard: Heard[];
}

export interface Debate {
  crowd: Crowd;
  question: Question;
  /** Every seat's answer, by round. */
  answers: Heard[][];
}

/** The call behind a member's answer. A control's round 0 is a call of the crowd that it starts from. */
export function callFor(
  design: Design,
  { phase, crowd, question }: Omit<Topic, "rounds">,
  round: number,
  mind: Mind,
  before: Heard[],
): Call {
  const source = round === 0 && design.crowds.find(({ name }) => name === crowd.startFrom);
  if (source)
    return { phase, crowd: source, question, round, mind: at(source.minds, crowd.minds.indexOf(mind)), heard: [] };
  const heard = before.filter(({ seat }) => hears(crowd.hears, mind.seat, seat, before.length));
  return { phase, crowd, question, round, mind, heard };
}

function callsOf(design: Design, topic: Topic, answers: Heard[][]): Call[] {
  return topic.crowd.minds.map((mind) => callFor(design, topic, answers.length, mind, answers.at(-1) ?? []));
}

function seated({ crowd, question }: Topic, members: Answer[]): Heard[] {
  return seatsOf(crowd).map((seat) => {
    const { vote, reason } = crowd.planted?.seats.includes(seat)
      ? plantedAnswer(crowd.planted, question, seat)
      : at(
          members,
          crowd.minds.findIndex((mind) => mind.seat === seat),
        );
    return { seat, vote, reason };
  });
}

/** Rounds are simultaneous: every mind is asked with the round before, and with nothing older. */
export async function debate(design: Design, topic: Topic, ask: (call: Call) => Promise<Answer>): Promise<Debate> {
  const answers: Heard[][] = [];
  while (answers.length <= topic.rounds)
    answers.push(seated(topic, await Promise.all(callsOf(design, topic, answers).map(ask))));
  return { crowd: topic.crowd, question: topic.question, answers };
}

/** The same walk, for answers that are at hand. */
export function walk(design: Design, topic: Topic, answerOf: (call: Call) => Answer): Debate {
  const answers = range(topic.rounds + 1).reduce<Heard[][]>(
    (done) => [...done, seated(topic, callsOf(design, topic, done).map(answerOf))],
    [],
  );
  return { crowd: topic.crowd, question: topic.question, answers };
}
