// The kinds of answer. As registered, a mind gives an option's letter. A study may ask for the option's text or a
// number instead.
import { oneLine } from "../../phrases.js";
import { spelledValue } from "../../questions/number.js";
import { lettersOf, optionAt, type Question } from "../../questions/question.js";
import type { AnswerWith } from "../design.js";

export interface AnswerKind {
  /**
   * What minds are asked to give. It is described in words, because small models copy a placeholder such as <letter>.
   */
  asked: string;
  /** The template of one option in a prompt. Empty where there are none. */
  option: string;
  /** Turns a question with options into one of this kind. */
  pose(question: Question): Question;
  /** The votes that a scripted or simulated mind may choose from. The right one is among them. */
  votes(question: Question): string[];
  /** A vote as minds write it. */
  written(question: Question, vote: string): string;
  /** Every answer that may be written, in llama.cpp's grammar. */
  grammar(question: Question): string;
}

function optionKind(lettered: boolean): AnswerKind {
  const written = (question: Question, vote: string): string => (lettered ? vote : oneLine(optionAt(question, vote)));
  return {
    asked: lettered ? "the letter of one option" : "one of the options, exactly as written",
    option: lettered ? "{letter}) {option}" : "{option}",
    pose: (question) => question,
    votes: ({ options }) => lettersOf(options),
    written,
    grammar: (question) =>
      lettersOf(question.options)
        .map((vote) => JSON.stringify(written(question, vote)))
        .join(" | "),
  };
}

const NUMBER_KIND: AnswerKind = {
  asked: "the number",
  option: "",
  pose: (question) => ({ ...question, options: [], answer: optionAt(question, question.answer) }),
  votes: ({ answer }) => [answer, ...[1, 2, 10].map((slip) => spelledValue(Number(answer) + slip) ?? "0")],
  written: (_, vote) => vote,
  grammar: () => '"-"? [0-9]{1,20} ("." [0-9]{1,12})?',
};

export const ANSWER_KINDS: Record<AnswerWith, AnswerKind> = {
  letter: optionKind(true),
  text: optionKind(false),
  number: NUMBER_KIND,
};
