/** A question, with its right answer. */
export interface Question {
  id: string;
  /** "letters" or "sevens" for a generated question. A user's may have any kind. */
  kind: string;
  /** The question as minds see it, without the options. */
  text: string;
  /** None where the answer is a number. */
  options: string[];
  /** The right option's letter, or the right number. */
  answer: string;
  letter?: string;
  words?: string[];
  numbers?: number[];
}

/** The pre-registration's N, the words in a passage, and M, the numbers in a list. */
export interface Sizes {
  words: number;
  numbers: number;
}

export const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
export const MOST_QUESTIONS = 20_000;

export function letterAt(place: number): string {
  return LETTERS.charAt(place);
}

export function lettersOf(options: readonly string[]): string[] {
  return options.map((_, place) => letterAt(place));
}

/**
 * Whether these right answers are letters of options. Answers such as T and F, or Y and N, are letters too, but don't
 * name a place.
 */
export function areOptionLetters(keys: readonly string[]): boolean {
  return (
    keys.every((key) => /^[A-Z]$/.test(key)) && (keys.every((key) => key <= "J") || keys.some((key) => key <= "D"))
  );
}

export function optionAt(question: Question, letter: string): string {
  return question.options[LETTERS.indexOf(letter)] ?? letter;
}

export function questionId(index: number): string {
  return `q${String(index + 1).padStart(3, "0")}`;
}
