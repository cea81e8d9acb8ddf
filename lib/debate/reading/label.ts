// Reads the line "ANSWER: B", which models decorate in many ways.
import { at } from "../../lists.js";
import { oneLine } from "../../phrases.js";
import { spelledNumber } from "../../questions/number.js";
import { lettersOf } from "../../questions/question.js";
import type { AnswerWith } from "../design.js";

/** An answer, and where it starts and ends in the reply. */
export interface Statement {
  vote: string | null;
  start: number;
  end: number;
  /** True where nothing marks it as the answer except its place at the end of the reply. */
  isImplied?: boolean;
}

/** What may stand before a label on its line: "> **", "1. ", "\text{". */
const LINE_START = String.raw`^(?:[ >#*_\x60"$([{<•+-]|\d\.|\\\w{4,6}\{|\\[([]){0,20}`;

/** "Answer", "final_answer", "答案" */
const NAME = String.raw`(?:(?:(?:final|correct|revised|updated)[ _]){0,2}answer(?![a-z])|(?:最终)?答案)`;

/** "**:", " -", " is" */
const JOINT = String.raw`[ *_\x60"}\]>]{0,9}(?:[:：=是]|[–—-](?=\s)|is\b:?)?(?: ?\})?`;

/** The second half of "Final answer: The answer is". */
const PHRASE = String.raw`(?:[\s*_]{0,9}(?:the |my )?${NAME}[ *_]{0,5}(?:[:：]|is\b:?))?`;

/** The label at the start of a line such as "ANSWER: B", with any decoration around it. */
export const LABEL = new RegExp(LINE_START + NAME + JOINT + PHRASE, "gim");

/** The option that some words name: by its letter, by its whole text, or by both, as in "B) 12". */
function optionNamed(words: string, options: readonly string[], hasLetters: boolean): string | undefined {
  const named = (forms: (letter: string, text: string) => string[]): string[] =>
    lettersOf(options).filter((letter, place) =>
      forms(letter, oneLine(at(options, place))).some((form) => form.toLowerCase() === words.toLowerCase()),
    );
  const byLetter = hasLetters ? named((letter, text) => [letter, `${letter}) ${text}`]) : [];
  const [only, twin] = byLetter.length > 0 ? byLetter : named((_, text) => [text]);
  return twin === undefined ? only : undefined;
}

/** A line that starts like "Mind 2:", or a quotation. The answers in such a reply may be copied from other minds. */
const QUOTES_OTHERS = /^\W{0,9}(?:mind|agent) \d|^ ?>/im;
/** The rest of a label's line, up to any reason that follows on it. */
const ANSWER_WORDS = /^.{0,1000}?(?=[ *_]{0,9}\breason[ *_]{0,9}:|$)/im;

/** The answer on the last "ANSWER:" line. Unless that line holds exactly one answer, the vote is missing. */
export function lastLabelledAnswer(
  text: string,
  options: readonly string[],
  answerWith: AnswerWith,
  isCutOff: boolean,
): Statement | undefined {
  const label = [...text.matchAll(LABEL)].at(-1);
  if (!label || QUOTES_OTHERS.test(text)) return undefined;
  const from = label.index + label[0].length;
  const [line = ""] = ANSWER_WORDS.exec(text.slice(from, from + 1000)) ?? [];
  const end = from + line.length;
  // A later answer in the middle of a line may correct this one, and a reply that was cut off here may have said more.
  if (text.includes("ANSWER:", end) || (isCutOff && end === text.length)) return undefined;
  const words = line.replace(/^[ *_(]+|[ *_).]{1,20}$/g, "");
  const vote = answerWith === "number" ? spelledNumber(words) : optionNamed(words, options, answerWith === "letter");
  return { vote: vote ?? null, start: label.index, end };
}
