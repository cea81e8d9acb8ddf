// One debate, for a user who brings their own way of asking.
import * as z from "zod";
import type { Debate } from "../../debate/debate.js";
import { hold } from "../../debate/hold.js";
import { messagesOf } from "../../debate/messages.js";
import type { Crowd, Design } from "../../debate/plan.js";
import { NEUTRAL_INSTRUCTION, templatesFor, type Heard } from "../../debate/prompts.js";
import { inTurn, type Protocol } from "../../debate/protocol.js";
import { inRounds } from "../../debate/rounds.js";
import { Sitting } from "../../debate/sitting.js";
import { CrowdsError, quoted } from "../../errors.js";
import { at, range } from "../../lists.js";
import { FUNCTION, QUESTION, requireKind } from "../../options.js";
import type { Question } from "../../questions/question.js";
import { REGISTERED } from "../../registered.js";
import { flag, integer, map, readGiven, text } from "../../schemas.js";
import { readingOf } from "../replay.js";
import { MOST_SEATS } from "../file/schema.js";

/** One mind's turn to answer. `heard` is the round before, and is empty in round 0. */
export interface Turn {
  question: Question;
  /** It is -1 for a step that is in no round. */
  round: number;
  step?: string;
  seat: number;
  heard: Heard[];
  system: string;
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

/** Holds one debate, with no study folder and no cache. `ask` gives each reply's text. */
export async function debate(
  question: Question,
  ask: (turn: Turn) => string | Promise<string>,
  options: DebateOptions = {},
): Promise<Debate> {
  requireKind("debate takes", QUESTION, question);
  requireKind("After its question, debate takes", FUNCTION, ask);
  const {
    crowd: name,
    minds,
    rounds = REGISTERED.rounds,
    protocol,
    simulated,
  } = readGiven("debate's options", options, debateOptions);
  const answerWith = question.options.length > 0 ? "letter" : "number";
  const seats = range(minds + 1).map((index) => ({ seat: index + 1, model: "own", request: {} }));
  const crowd: Crowd = { name, hears: "everyone", minds: seats.slice(0, -1), judge: at(seats, -1) };
  const design: Design = {
    rounds,
    answerWith,
    instruction: NEUTRAL_INSTRUCTION,
    templates: templatesFor({ answerWith }),
    crowds: [crowd],
  };
  const topic = { phase: "test" as const, crowd, question };
  const registered: Protocol = (table) => inTurn(inRounds(design, topic), table.ask);
  const sitting = await hold(new Sitting(design, topic), protocol ?? registered, async (call) => {
    const {
      round = -1,
      step,
      mind: { seat },
    } = call;
    const messages = messagesOf(call, "");
    const heard = call.heard.map(({ seat, vote, reason }) => ({ seat, vote, reason }));
    const said: unknown = await ask({
      question,
      round,
      step,
      seat,
      heard,
      system: at(messages, 0).content,
      prompt: at(messages, -1).content,
    });
    if (typeof said === "string") return { ...readingOf(call, { text: said, finish: "stop" }), text: said };
    throw new CrowdsError(
      `ask must give the reply's text. For mind ${seat} in round ${round}, it gave ${quoted(said)}.`,
    );
  });
  const held = sitting.debate();
  return { ...held, minds: held.minds.map((mind) => ({ ...mind, simulated })) };
}
