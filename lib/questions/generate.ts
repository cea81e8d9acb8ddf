// Generates the two kinds of counting question. We choose the options first, then the true count's place among them,
// and only then a text that has that count. So the options say nothing about which is true. A seed's questions must
// never change.
import * as z from "zod";
import { at, countOf, mapValues, range, sumOf } from "../lists.js";
import { below, pick, seeded, shuffled, type Random } from "../random.js";
import { REGISTERED } from "../registered.js";
import { anySeed, integer, readGiven, settingsObject } from "../schemas.js";
import { decideSizes } from "./pilot.js";
import { letterAt, MOST_QUESTIONS, questionId, type Question, type Sizes } from "./question.js";
import { WORDS } from "./words.js";

export const GENERATOR = 1;
/** The allowed sizes of a question: N words, or M numbers. */
export const sizes = integer(4, 2000);

/** Common letters that can't be taken for an option's letter. */
const COUNTED_LETTERS = ["e", "h", "i", "n", "o", "r", "s", "t"];

/** `words` and `numbers` are the pre-registration's N and M. */
export interface QuestionSettings extends Sizes {
  seed: number | string;
  count: number;
}

const questionSettings = settingsObject({
  // A caller may pass the pilot's rule or its decision as it is, so their other keys are allowed and ignored.
  ...mapValues({ ...REGISTERED.pilot, ...decideSizes(0, 1) }, () => z.unknown().optional()),
  seed: anySeed,
  count: integer(1, MOST_QUESTIONS),
  words: sizes,
  numbers: sizes,
});

function countLetter(letter: string, words: readonly string[]): number {
  return sumOf(words, (word) => word.split(letter).length - 1);
}

function countSevens(numbers: readonly number[]): number {
  return countOf(numbers, (number) => number % 7 === 0);
}

function drawNumber(random: Random): number {
  return 100 + below(9900, random);
}

/**
 * A list of places from 0 to 3 for the true count. It repeats one shuffled order, so any stretch of it is balanced to
 * within one.
 */
export function placeDeck(count: number, random: Random): number[] {
  const order = shuffled(range(4), random);
  return range(count).map((index) => at(order, index % 4));
}

/** Four consecutive counts from 0 to `most`, which include a count that came up by chance. */
function drawOptions(chanceCount: number, most: number, random: Random): number[] {
  const lowest = Math.max(0, Math.min(chanceCount - below(4, random), most - 3));
  return range(4).map((step) => lowest + step);
}

function keyed(options: number[], recount: number): Pick<Question, "options" | "answer"> {
  if (!options.includes(recount)) throw new Error(`The true count, ${recount}, is not among ${options.join(", ")}.`);
  return { options: options.map(String), answer: letterAt(options.indexOf(recount)) };
}

function lettersQuestion(id: string, size: number, place: number, random: Random): Question {
  const drawWords = (): string[] => range(size).map(() => pick(WORDS, random));
  const letter = pick(COUNTED_LETTERS, random);
  // Each letter stands twice in some word, so any count up to twice the size can be reached.
  const options = drawOptions(countLetter(letter, drawWords()), 2 * size, random);
  const words = drawWords();
  let gap = at(options, place) - countLetter(letter, words);
  while (gap !== 0) {
    const index = below(size, random);
    const word = pick(WORDS, random);
    const newGap = gap - countLetter(letter, [word]) + countLetter(letter, [at(words, index)]);
    if (Math.abs(newGap) > Math.abs(gap)) continue;
    words[index] = word;
    gap = newGap;
  }
  const text = `How many times does the letter "${letter}" appear in this passage?\n\n${words.join(" ")}`;
  return { id, kind: "letters", text, ...keyed(options, countLetter(letter, words)), letter, words };
}

function sevensQuestion(id: string, size: number, place: number, random: Random): Question {
  const options = drawOptions(countSevens(range(size).map(() => drawNumber(random))), size, random);
  const chosen = new Set<number>();
  while (chosen.size < size) {
    const number = drawNumber(random);
    const wantsSeven = chosen.size < at(options, place);
    if ((number % 7 === 0) === wantsSeven) chosen.add(number);
  }
  const numbers = shuffled([...chosen], random);
  const text = `How many numbers in this list are divisible by 7?\n\n${numbers.join(", ")}`;
  return { id, kind: "sevens", text, ...keyed(options, countSevens(numbers)), numbers };
}

/** The counting questions of a seed. The two kinds alternate, so that even the first few include both. */
export function generateQuestions(settings: QuestionSettings): Question[] {
  const { seed, count, words, numbers } = readGiven("The questions' settings", settings, questionSettings);
  const dealer = seeded("places", String(seed));
  const deck = placeDeck(count, dealer);
  const half = Math.ceil(count / 2);
  const hands = [shuffled(deck.slice(0, half), dealer), shuffled(deck.slice(half), dealer)];
  return range(count).map((index) => {
    const place = at(at(hands, index % 2), Math.floor(index / 2));
    const random = seeded("question", String(seed), index);
    return index % 2 === 0
      ? lettersQuestion(questionId(index), words, place, random)
      : sevensQuestion(questionId(index), numbers, place, random);
  });
}
