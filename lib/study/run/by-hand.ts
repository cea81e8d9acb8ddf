// One debate, for a user who brings their own way of asking.
import * as z from "zod";
import { isRefusal } from "../../ask/providers/outcome.js";
import { sampleFor, withOwnSamples } from "../../debate/context.js";
import type { Call, Debate } from "../../debate/debate.js";
import { BrokenRule, hold, requireSound } from "../../debate/hold.js";
import { messagesOf, type Message } from "../../debate/messages.js";
import type { Crowd, Design } from "../../debate/plan.js";
import { NEUTRAL_INSTRUCTION, templatesFor, type Heard } from "../../debate/prompts.js";
import { inTurn, type Protocol } from "../../debate/protocol.js";
import { inRounds } from "../../debate/rounds.js";
import { Sitting, type Answered } from "../../debate/sitting.js";
import { CrowdsError, quoted } from "../../errors.js";
import { at, range } from "../../lists.js";
import { anyOf, FUNCTION, objectWith, QUESTION, requireKind } from "../../options.js";
import type { Question } from "../../questions/question.js";
import { REGISTERED } from "../../registered.js";
import { checked, flag, inPlace, integer, map, readGiven, text } from "../../schemas.js";
import { readingOf } from "../replay.js";
import { MOST_SEATS } from "../file/schema.js";
import type { Model } from "../model.js";
import { noSuchField, watched } from "./fields.js";

/** One mind's turn to answer. `heard` is the round before, and is empty in round 0. */
export interface Turn {
  question: Question;
  /** It is -1 for a step that is in no round. */
  round: number;
  step?: string;
  seat: number;
  heard: Heard[];
  /** The whole request. */
  messages: Message[];
  /** The system message, or an empty text where there is none. */
  system: string;
  /** The user's message. Where a protocol gives a whole conversation, it is all of that, with each speaker named. */
  prompt: string;
}

export interface DebateOptions {
  /** The crowd's name, and its number of minds. */
  crowd?: string;
  minds?: number;
  /** Rounds of talk, after round 0. */
  rounds?: number;
  /** In place of the registered one. It is given a judge too. */
  protocol?: Protocol;
  /** Say so if `ask` is no real model, and all that is made of the debate will say so too. */
  simulated?: boolean;
}

const debateOptions = map({
  crowd: text.default("A"),
  minds: integer(1, MOST_SEATS).default(REGISTERED.crowds.A.length),
  rounds: integer(0, 100).optional(),
  protocol: z.custom<Protocol>(FUNCTION.fits, "must be a function").optional(),
  simulated: flag.default(false),
}).refine(
  ({ rounds, protocol }) => rounds === undefined || !protocol,
  "a protocol sets its own rounds, so leave `rounds` out",
);

const givenQuestion = z.looseObject({
  id: z.string(),
  text: z.string().min(1),
  options: z.array(z.string()),
  answer: z.string(),
});

type Ask = (turn: Turn) => string | Promise<string>;

function turnOf(call: Call): Turn {
  const { question, round = -1, step, mind } = call;
  const messages = messagesOf(call, "");
  const moves = messages.filter(({ role }, place) => place > 0 || role !== "system");
  return {
    question,
    round,
    step,
    seat: mind.seat,
    heard: call.heard.map(({ seat, vote, reason }) => ({ seat, vote, reason })),
    messages,
    system: moves.length < messages.length ? at(messages, 0).content : "",
    prompt: moves.map(({ role, content }) => (moves.length > 1 ? `${role}: ${content}` : content)).join("\n\n"),
  };
}

/** `name` tells the turn from every other, so that it gets a sample of its own. */
async function replyOf(asker: Ask | Model, turn: Turn, name: string): Promise<{ text: string; finish: string }> {
  if (typeof asker !== "function") return asker.ask(turn.messages, { sample: sampleFor(name) });
  const text: unknown = await asker(turn);
  if (typeof text === "string") return { text, finish: "stop" };
  throw new CrowdsError(
    `ask must give the reply's text. For mind ${turn.seat} in round ${turn.round}, it gave ${quoted(text)}.`,
  );
}

/** Holds one debate, with no study folder. `asker` is a `model`, or a function that gives each reply's text. */
export async function debate(question: Question, asker: Ask | Model, options: DebateOptions = {}): Promise<Debate> {
  requireKind("debate takes", QUESTION, question);
  checked(question, givenQuestion, inPlace("debate's question"));
  requireKind("After its question, debate takes", anyOf(FUNCTION, objectWith("a model", "ask")), asker);
  const {
    crowd: name,
    minds,
    rounds = REGISTERED.rounds,
    protocol,
    simulated,
  } = readGiven("debate's options", options, debateOptions);
  const answerWith = question.options.length > 0 ? "letter" : "number";
  const { name: model = "own", instruction = NEUTRAL_INSTRUCTION } = typeof asker === "function" ? {} : asker;
  const seats = range(minds + 1).map((index) => ({ seat: index + 1, model, request: {} }));
  const crowd: Crowd = { name, hears: "everyone", minds: seats.slice(0, -1), judge: at(seats, -1) };
  const design: Design = {
    rounds,
    answerWith,
    instruction,
    templates: templatesFor({ answerWith }),
    crowds: [crowd],
  };
  const topic = { phase: "test" as const, crowd, question };
  const registered: Protocol = (table) => inTurn(inRounds(design, topic), table.ask);
  const answer = async (call: Call): Promise<Answered> => {
    requireSound(call);
    const turn = JSON.stringify([name, call.mind.seat, call.round, call.step]);
    const reply = await replyOf(asker, turnOf(call), turn);
    return { ...reply, ...readingOf(call, reply), isVoid: isRefusal(reply.finish) };
  };
  const fields = watched({}, (field) => {
    throw new BrokenRule(`${noSuchField(name, field, [])} Only a study's question file gives fields.`);
  });
  const run = (): Promise<Sitting> => hold(new Sitting(design, topic), protocol ?? registered, answer, { fields });
  const sitting = await (typeof asker === "function" ? withOwnSamples(question.text, run) : run());
  const held = sitting.debate();
  return { ...held, minds: held.minds.map((mind) => ({ ...mind, simulated })) };
}
