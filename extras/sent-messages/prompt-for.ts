// The package's `promptFor`, which also follows a crowd's own wording and controls.
import * as z from "zod";
import { checkArgument, QUESTION, STUDY } from "../../lib/arguments.js";
import { talkOf } from "../../lib/debate/design.js";
import { promptOf } from "../../lib/debate/prompts.js";
import type { Heard } from "../../lib/debate/protocol.js";
import { CrowdsError } from "../../lib/errors.js";
import { at } from "../../lib/lists.js";
import type { Question } from "../../lib/questions/question.js";
import { readGiven, settingsObject, text } from "../../lib/schemas.js";
import { requireStudyCrowd } from "../../lib/study/study.js";
import { heardBy } from "../controls/hearing.js";
import type { Study } from "../study.js";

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
  checkArgument("promptFor takes", STUDY, study);
  checkArgument("After its study, promptFor takes", QUESTION, question);
  const { crowd: name, round = 1 } = readGiven(
    "promptFor's options",
    options,
    settingsObject({ crowd: text, round: z.int() }).partial(),
  );
  const { plan } = study;
  const crowd =
    name === undefined ? { ...at(plan.crowds, 0), hears: "everyone" as const } : requireStudyCrowd(study, name);
  if (name !== undefined && crowd.protocol)
    throw new CrowdsError(`Crowd ${name}'s prompts are up to its protocol. messagesFor gives what it sent.`);
  const heard = heardBy(plan, { phase: "test", crowd, question }, round, seat, before);
  return promptOf(talkOf(plan, crowd), question, seat, heard);
}
