// Shows the prompt that a mind would be sent, after any answers that a cell gives.
import { checkArgument, QUESTION, STUDY } from "../arguments.js";
import { promptOf } from "../debate/prompts.js";
import type { Heard } from "../debate/protocol.js";
import type { Question } from "../questions/question.js";
import type { Study } from "./study.js";

/** The prompt that a study sends to the mind in a seat, after the answers of the round `before`. With none, it is round 0's. */
export function promptFor(study: Study, question: Question, seat = 1, before: Heard[] = []): string {
  checkArgument("promptFor takes", STUDY, study);
  checkArgument("After its study, promptFor takes", QUESTION, question);
  return promptOf(study.plan, question, seat, before);
}
