// The words that minds see. A study freezes its templates, so changing these affects new studies only.
import { letterAt, type Question } from "../questions/question.js";
import { ANSWER_KINDS, oneLine } from "../reading/kinds.js";
import type { Answer } from "../reading/reply.js";
import { REGISTERED } from "../registered.js";
import type { Talk, Templates } from "./plan.js";

export const NEUTRAL_INSTRUCTION = "Answer the question as accurately as you can.";

export const GRAMMAR = `root ::= "ANSWER: " ({choices}) "\\nReason: " w (" " w){2,${REGISTERED.reasonWords - 1}} "."\nw ::= [^ \\n.]{1,20}`;

/** An answer in a debate, and the seat of the mind that gave it, from 1 up. */
export interface Heard extends Answer {
  seat: number;
  /** The step that it answered, where it is no member's vote. */
  step?: string;
}

const NO_ANSWER = "No readable answer.";
const WHOLE_REPLY = "Mind {seat}:\n{reply}";
const WHO_YOU_ARE = "\n\nYou are Mind {seat}, and Mind {seat}'s answer above is your own.";

/** Our wording, but where `own` has the user's. */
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
    // What differs between minds comes last, so that a server can reuse the rest.
    talk: `${question}\n\nFrom the last round:\n\n{answers}\n\nAnswer the question again. ${form}${whoYouAre}`,
    option,
    answer: peersSee ? WHOLE_REPLY : "Mind {seat}:\nANSWER: {answer}\nReason: {reason}",
    noAnswer: ownNoAnswer ?? `Mind {seat}:\n${NO_ANSWER}`,
    calibrated: "{calibration}\n\n{instruction}",
    ...own,
  };
}

/** One pass, so that braces in a question or a reason stay as they are. {{word}} gives {word}. */
export function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{(\{\w+\})\}|\{([a-z]+)\}/g, (whole, literal?: string, name: string = "") =>
    Object.hasOwn(values, name) ? String(values[name]) : (literal ?? whole),
  );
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

/** Our wording, for a mind that hears only others. Recorded requests depend on these very words. */
function forListener(template: string): string {
  return template
    .replace("From the last round:", "Others have said:")
    .replace("Answer the question again.", "Answer the question.")
    .replace(WHO_YOU_ARE, "");
}

/** A mind's prompt. With nothing heard, it is round 0's. */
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
