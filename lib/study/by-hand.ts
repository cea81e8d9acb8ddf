// One debate, and its prompts, for a user who brings their own way of asking.
import { heardBy, holdDebate, type Debate } from "../debate/debate.js";
import { talkOf, type Design } from "../debate/plan.js";
import { NEUTRAL_INSTRUCTION, promptOf, templatesFor, type Heard } from "../debate/prompts.js";
import { CrowdsError, quoted } from "../errors.js";
import { at, range } from "../lists.js";
import { FUNCTION, QUESTION, requireKind, STUDY } from "../options.js";
import type { Question } from "../questions/question.js";
import { readReply } from "../reading/reply.js";
import { REGISTERED } from "../registered.js";
import { requireStudyCrowd, type Study } from "./study.js";

/** One mind's turn to answer. `heard` is the round before, and is empty in round 0. */
export interface Turn {
  question: Question;
  round: number;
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
  /** Say so if `ask` is no real model, and all that is made of the debate will say so too. */
  simulated?: boolean;
}

/** Runs one debate by the registered protocol, with no study folder and no cache. `ask` gives each reply's text. */
export function debate(
  question: Question,
  ask: (turn: Turn) => string | Promise<string>,
  {
    crowd: name = "A",
    minds = REGISTERED.crowds.A.length,
    rounds = REGISTERED.rounds,
    simulated = false,
  }: DebateOptions = {},
): Promise<Debate> {
  requireKind("debate takes", QUESTION, question);
  requireKind("After its question, debate takes", FUNCTION, ask);
  const answerWith = question.options.length > 0 ? "letter" : "number";
  const crowd = {
    name,
    hears: "everyone" as const,
    minds: range(minds).map((index) => ({ seat: index + 1, model: "own", request: {} })),
  };
  const talk: Design = {
    rounds,
    answerWith,
    instruction: NEUTRAL_INSTRUCTION,
    templates: templatesFor({ answerWith }),
    crowds: [crowd],
  };
  return holdDebate(talk, { phase: "test", crowd, question }, async ({ round, mind: { seat }, heard }) => {
    const text: unknown = await ask({
      question,
      round,
      seat,
      heard,
      system: talk.instruction,
      prompt: promptOf(talk, question, seat, heard),
    });
    if (typeof text === "string") return { ...readReply(text, question.options, answerWith), text };
    throw new CrowdsError(
      `ask must give the reply's text. For mind ${seat} in round ${round}, it gave ${quoted(text)}.`,
    );
  }).then((held) => ({ ...held, minds: held.minds.map((mind) => ({ ...mind, simulated })) }));
}

/**
 * The prompt that a study sends to the mind in a seat, after the answers of the round `before`. With none, round 0's.
 * Name a `crowd` for its own wording and hearing. A shuffled order also depends on the `round`.
 */
export function promptFor(
  study: Study,
  question: Question,
  seat = 1,
  before: Heard[] = [],
  { crowd: name, round = 1 }: { crowd?: string; round?: number } = {},
): string {
  requireKind("promptFor takes", STUDY, study);
  requireKind("After its study, promptFor takes", QUESTION, question);
  const { plan } = study;
  const crowd =
    name === undefined ? { ...at(plan.crowds, 0), hears: "everyone" as const } : requireStudyCrowd(study, name);
  const heard = heardBy(plan, { phase: "test", crowd, question }, round, seat, before);
  return promptOf(talkOf(plan, crowd), question, seat, heard);
}
