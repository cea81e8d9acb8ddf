// The prompts that minds see. A study freezes its templates, so changing these affects only new studies.
import { fill, oneLine } from "../phrases.js";
import { letterAt, type Question } from "../questions/question.js";
import { REGISTERED } from "../registered.js";
import type { AnswerWith, Talk, Templates } from "./design.js";
import type { Heard } from "./protocol.js";
import { ANSWER_KINDS } from "./reading/kinds.js";

export const NEUTRAL_INSTRUCTION = "Answer the question as accurately as you can.";

const NO_ANSWER = "No readable answer.";
const WHOLE_REPLY = "Mind {seat}:\n{reply}";
const WHO_YOU_ARE = "\n\nYou are Mind {seat}, and Mind {seat}'s answer above is your own.";

/** The templates for one kind of answer. Any in `own` replace ours. */
export function templatesFor(
  { answerWith, peersSee }: Pick<Talk, "answerWith" | "peersSee">,
  own: Partial<Templates> = {},
): Templates {
  const { asked, option } = ANSWER_KINDS[answerWith];
  const form = `Reply in two lines. The first is "ANSWER:" and then ${asked}. The second is "Reason:" and then one sentence of ${REGISTERED.reasonWords} words at most.`;
  const question = option ? "{question}\n\nOptions:\n{options}" : "{question}";
  const isNameless = own.answer !== undefined && !own.answer.includes("{seat}");
  const whoYouAre = isNameless ? "" : WHO_YOU_ARE;
  const ownNoAnswer = own.answer?.replace(/(?<!\{)\{(reply|answer|reason)\}/g, (_, word) =>
    word === "reply" ? NO_ANSWER : `(no readable ${word})`,
  );
  return {
    alone: `${question}\n\n${form}`,
    // The part that differs between minds comes last, so that a server can cache the rest.
    talk: `${question}\n\nFrom the last round:\n\n{answers}\n\nAnswer the question again. ${form}${whoYouAre}`,
    option,
    answer: peersSee ? WHOLE_REPLY : "Mind {seat}:\nANSWER: {answer}\nReason: {reason}",
    noAnswer: ownNoAnswer ?? `Mind {seat}:\n${NO_ANSWER}`,
    calibrated: "{calibration}\n\n{instruction}",
    ...own,
  };
}

function shown(
  { templates, answerWith, peersSee }: Talk,
  question: Question,
  { seat, vote, reason, step }: Heard,
): string {
  // Every line of a whole reply is quoted, so that none can pass for another mind's heading.
  if ((peersSee ?? step) && reason)
    return fill(peersSee ? templates.answer : WHOLE_REPLY, { seat, reply: reason.replace(/^/gm, "> ") });
  if (vote === null) return fill(templates.noAnswer, { seat });
  return fill(templates.answer, { seat, reason, answer: ANSWER_KINDS[answerWith].written(question, vote) });
}

/**
 * Rewords our prompt for a mind that hears only others, and not itself. Recorded requests depend on these exact words.
 */
function forListener(template: string): string {
  return template
    .replace("From the last round:", "Others have said:")
    .replace("Answer the question again.", "Answer the question.")
    .replace(WHO_YOU_ARE, "");
}

/** The prompt for the mind in a seat. If it has heard nothing, this is the prompt of round 0. */
export function promptOf(talk: Talk, question: Question, seat: number, heard: readonly Heard[]): string {
  const { templates } = talk;
  const options = question.options.map((option, place) =>
    fill(templates.option, { letter: letterAt(place), option: oneLine(option) }),
  );
  const list = (some: readonly Heard[]): string => some.map((answer) => shown(talk, question, answer)).join("\n\n");
  const isListener = !talk.prompts?.talk && heard.every((answer) => answer.seat !== seat);
  return fill(heard.length === 0 ? templates.alone : isListener ? forListener(templates.talk) : templates.talk, {
    question: question.text,
    options: options.join("\n"),
    seat,
    answers: list(heard),
    own: list(heard.filter((answer) => answer.seat === seat)),
    others: list(heard.filter((answer) => answer.seat !== seat)),
  });
}

/** The registered way to ask: one neutral instruction, and our own wording for everything else. */
export function registeredTalk(answerWith: AnswerWith): Talk {
  return { answerWith, instruction: NEUTRAL_INSTRUCTION, templates: templatesFor({ answerWith }) };
}
