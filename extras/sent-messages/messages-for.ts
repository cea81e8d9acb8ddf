// Rebuilds the messages that were sent in one recorded call. The record holds only their hash.
import * as z from "zod";
import { checkArgument, STUDY } from "../../lib/arguments.js";
import type { Message } from "../../lib/ask/providers/request.js";
import { describeTurn } from "../../lib/debate/calls.js";
import { messagesOf } from "../../lib/debate/messages.js";
import { CrowdsError, quoted } from "../../lib/errors.js";
import { readGiven, settingsObject, text } from "../../lib/schemas.js";
import { parsedReply, replyTo } from "../../lib/study/replay.js";
import { requireStudyCrowd, testQuestions } from "../../lib/study/study.js";
import { hearsUnrecorded, type Study } from "../study.js";

const whichCall = settingsObject({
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
  checkArgument("messagesFor takes", STUDY, study);
  const { crowd: name, question: id, round, step, seat } = readGiven("messagesFor's call", which, whichCall);
  const crowd = requireStudyCrowd(study, name);
  const question = testQuestions(study).find((one) => one.id === id);
  if (!question) throw new CrowdsError(`There is no question with the id ${quoted(id)}.`);
  const state = study.rebuild({ phase: "test", crowd, question }, (call) =>
    parsedReply(study, call, replyTo(study, call)),
  );
  const call = state?.asked
    .map((asked) => asked.call)
    .find((one) => one.round === round && one.step === step && one.mind.seat === seat);
  if (!state || (call && hearsUnrecorded(call)))
    throw new CrowdsError("What leads up to that call has not been recorded yet.");
  if (!call) throw new CrowdsError(`On question ${id}, crowd ${name} has no call to ${describeTurn(seat, which)}.`);
  return messagesOf(call, "(the crowd's calibration)");
}
