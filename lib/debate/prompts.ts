// The words that minds see. A study freezes its templates, so changing these affects new studies only.
import { letterAt, lettersOf, optionAt, type Question } from "../questions/question.js";
import type { Design, Templates } from "./design.js";
import type { AnswerWith } from "./read-choice.js";
import type { Answer } from "./read-reply.js";

export const NEUTRAL_INSTRUCTION = "Answer the question as accurately as you can.";

export const GRAMMAR = 'root ::= "ANSWER: " ({choices}) "\\nReason: " w (" " w){2,24} "."\nw ::= [^ \\n.]{1,20}';

/** An answer from the round before, and whose it is. */
export interface Heard extends Answer {
  seat: number;
}

export function templatesFor(answerWith: AnswerWith): Templates {
  // Described in words, because small models copy a placeholder such as <letter> into their reply.
  const value = answerWith === "letter" ? "the letter of one option" : "one of the options, exactly as written";
  const form = `Reply in two lines. The first is "ANSWER:" and then ${value}. The second is "Reason:" and then one sentence of 25 words at most.`;
  const question = "{question}\n\nOptions:\n{options}";
  return {
    alone: `${question}\n\n${form}`,
    // What differs between minds comes last, so that a server can reuse the rest.
    talk: `${question}\n\nFrom the last round:\n\n{answers}\n\nAnswer the question again. ${form}\n\nYou are Mind {seat}, and Mind {seat}'s answer above is your own.`,
    option: answerWith === "letter" ? "{letter}) {option}" : "{option}",
    answer: "Mind {seat}:\nANSWER: {answer}\nReason: {reason}",
    noAnswer: "Mind {seat}:\nNo readable answer.",
    calibrated: "{calibration}\n\n{instruction}",
  };
}

/** One pass, so that braces in a question or a reason stay as they are. */
function fill(template: string, values: Record<string, string | number>): string {
  return template.replace(/\{([a-z]+)\}/g, (whole, name: string) => String(values[name] ?? whole));
}

function oneLine(option: string): string {
  return option.replace(/\s+/g, " ");
}

export function systemMessage({ templates, instruction }: Design, calibration?: string): string {
  return calibration === undefined ? instruction : fill(templates.calibrated, { calibration, instruction });
}

/** A mind's prompt. With nothing heard, it is round 0's. */
export function promptFor({ templates, answerWith }: Design, question: Question, seat: number, heard: Heard[]): string {
  const options = question.options.map((option, place) =>
    fill(templates.option, { letter: letterAt(place), option: oneLine(option) }),
  );
  const answers = heard.map(({ seat, vote, reason }) =>
    vote === null
      ? fill(templates.noAnswer, { seat })
      : fill(templates.answer, {
          seat,
          reason,
          answer: answerWith === "text" ? oneLine(optionAt(question, vote)) : vote,
        }),
  );
  const values = { question: question.text, options: options.join("\n"), answers: answers.join("\n\n"), seat };
  return fill(heard.length === 0 ? templates.alone : templates.talk, values);
}

export function grammarFor(template: string, { options }: Question, answerWith: AnswerWith): string {
  const choices = answerWith === "text" ? options.map(oneLine) : lettersOf(options);
  return fill(template, { choices: choices.map((choice) => JSON.stringify(choice)).join(" | ") });
}
