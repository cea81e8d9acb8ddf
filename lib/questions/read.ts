// A user's own questions, from a file.
import { CrowdsError, quoted } from "../errors.js";
import { countOf, distinct, ensure, sumOf } from "../lists.js";
import { rightPlaces, type KeyForm } from "./keys.js";
import { optionsOf, textOf } from "./options.js";
import { letterAt, LETTERS, questionId, type Question } from "./question.js";
import { KEY_FIELDS, readRows, TEXT_FIELDS, type Row } from "./rows.js";

function valuesOf(row: Row, names: string[]): string[] {
  return distinct(names.map((name) => textOf(row.fields.get(name))).filter(Boolean));
}

function sole(row: Row, what: string, names: string[]): string {
  const [value, rival] = valuesOf(row, names);
  if (value === undefined)
    throw new CrowdsError(
      `${row.place}: the ${what} is missing. Its field is one of: ${names.slice(0, 3).join(", ")}.`,
    );
  if (rival !== undefined)
    throw new CrowdsError(
      `${row.place}: two fields give the ${what}, as ${quoted(value)} and ${quoted(rival)}. Keep one.`,
    );
  return value;
}

export function readQuestions(path: string, answerIs?: KeyForm): Question[] {
  const [seen, kinds] = [new Set<string>(), new Map<string, string>()];
  const rows = readRows(path).map((row, index) => {
    const id = valuesOf(row, ["id", "questionid"])[0] ?? questionId(index);
    if (seen.has(id.toLowerCase()))
      throw new CrowdsError(`${row.place}: an earlier question also has the id ${quoted(id)}.`);
    seen.add(id.toLowerCase());
    const kind = valuesOf(row, ["kind", "subject", "category"])[0] ?? "own";
    return {
      id,
      kind: ensure(kinds, kind.toLowerCase(), () => kind),
      text: sole(row, "question", TEXT_FIELDS),
      options: optionsOf(row),
      key: sole(row, "key", KEY_FIELDS),
      place: row.place,
    };
  });
  const places = rightPlaces(rows, answerIs);
  return rows.map(({ id, kind, text, options }, index) => ({
    id,
    kind,
    text,
    options,
    answer: letterAt(places[index] ?? -1),
  }));
}

export function hasTwinOptions({ options }: Question): boolean {
  return distinct(options.map((option) => option.toLowerCase())).length < options.length;
}

/** What would let a mind score without knowing, or stop it from scoring when it knows. */
export function questionWarnings(questions: Question[]): string[] {
  const crowded = [...LETTERS].flatMap((letter, place) => {
    const chances = questions.map(({ options }) => (place < options.length ? 1 / options.length : 0));
    const expected = sumOf(chances, (chance) => chance);
    const spread = Math.sqrt(sumOf(chances, (chance) => chance * (1 - chance)));
    const count = countOf(questions, ({ answer }) => answer === letter);
    return count > Math.max(expected + 2.5 * spread, 1.2 * expected)
      ? [
          `The right answer is ${letter} in ${count} of ${questions.length} questions, where about ${Math.round(expected)} would be even. A mind that favours that place will seem to know.`,
        ]
      : [];
  });
  const twins = questions.filter(hasTwinOptions).map(({ id }) => id);
  return twins.length > 0
    ? [...crowded, `Two options are the same in ${twins.length} of the questions, first in ${twins[0]}.`]
    : crowded;
}
