// What in a set of questions would let a mind score without knowing, or stop it from scoring when it knows.
import { countOf, distinct, sumOf } from "../../lib/lists.js";
import { LETTERS, type Question } from "../../lib/questions/question.js";

export function hasTwinOptions({ options }: Question): boolean {
  return distinct(options.map((option) => option.toLowerCase())).length < options.length;
}

export function balanceWarnings(questions: Question[]): string[] {
  const crowded = [...LETTERS].flatMap((letter, place) => {
    const chances = questions.map(({ options }) => (place < options.length ? 1 / options.length : 0));
    const expected = sumOf(chances, (chance) => chance);
    const spread = Math.sqrt(sumOf(chances, (chance) => chance * (1 - chance)));
    const count = countOf(questions, ({ answer }) => answer === letter);
    if (count <= Math.max(expected + 2.5 * spread, 1.2 * expected)) return [];
    return `The right answer is ${letter} in ${count} of ${questions.length} questions, where about ${Math.round(expected)} would be even. A mind that favours that place will seem to know.`;
  });
  const twins = questions.filter(hasTwinOptions).map(({ id }) => id);
  if (twins.length === 0) return crowded;
  return [...crowded, `Two options are the same in ${twins.length} of the questions, first in ${twins[0]}.`];
}
