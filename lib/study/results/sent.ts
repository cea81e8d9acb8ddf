// What a mind is sent: rebuilt from the record, or after any answers that a cell makes up.
import * as z from "zod";
import { describeTurn } from "../../debate/debate.js";
import { messagesOf, type Message } from "../../debate/messages.js";
import { talkOf } from "../../debate/plan.js";
import { promptOf, type Heard } from "../../debate/prompts.js";
import { heardBy } from "../../debate/rounds.js";
import { CrowdsError, quoted } from "../../errors.js";
import { at } from "../../lists.js";
import { QUESTION, requireKind, STUDY } from "../../options.js";
import type { Question } from "../../questions/question.js";
import { map, readGiven, text } from "../../schemas.js";
import { heardAs, hearsAGap, replyTo, walk } from "../replay.js";
import { requireStudyCrowd, testQuestions, type Study } from "../study.js";

const whichCall = map({
  crowd: text,
  question: z.string(),
  round: z.int().optional(),
  step: z.string().optional(),
  seat: z.int(),
});

/** The messages of one call of the test set, with their roles. `question` is an id. A calibration's text is left out. */
export function messagesFor(
  study: Study,
  which: { crowd: string; question: string; round?: number; step?: string; seat: number },
): Message[] {
  requireKind("messagesFor takes", STUDY, study);
  const { crowd: name, question: id, round, step, seat } = readGiven("messagesFor's call", which, whichCall);
  const crowd = requireStudyCrowd(study, name);
  const question = testQuestions(study).find((one) => one.id === id);
  if (!question) throw new CrowdsError(`There is no question with the id ${quoted(id)}.`);
  const sitting = walk(study, { phase: "test", crowd, question }, (call) => heardAs(study, call, replyTo(study, call)));
  const call = sitting?.taken
    .map((taken) => taken.call)
    .find((one) => one.round === round && one.step === step && one.mind.seat === seat);
  if (!sitting || (call && hearsAGap(call)))
    throw new CrowdsError("What leads up to that call has not been recorded yet.");
  if (!call) throw new CrowdsError(`On question ${id}, crowd ${name} has no call to ${describeTurn(seat, which)}.`);
  return messagesOf(call, "(the crowd's calibration)");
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
  options: { crowd?: string; round?: number } = {},
): string {
  requireKind("promptFor takes", STUDY, study);
  requireKind("After its study, promptFor takes", QUESTION, question);
  const { crowd: name, round = 1 } = readGiven(
    "promptFor's options",
    options,
    whichCall.pick({ crowd: true, round: true }).partial(),
  );
  const { plan } = study;
  const crowd =
    name === undefined ? { ...at(plan.crowds, 0), hears: "everyone" as const } : requireStudyCrowd(study, name);
  if (name !== undefined && crowd.protocol)
    throw new CrowdsError(`Crowd ${name}'s prompts are up to its protocol. messagesFor gives what it sent.`);
  const heard = heardBy(plan, { phase: "test", crowd, question }, round, seat, before);
  return promptOf(talkOf(plan, crowd), question, seat, heard);
}
