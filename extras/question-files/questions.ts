// A user's own questions, from a file's text.
import type { Fields } from "../../lib/ask/providers/request.js";
import type { AnswerWith } from "../../lib/debate/design.js";
import { CrowdsError, quoted } from "../../lib/errors.js";
import { at, countOf, distinct, ensure, groupBy, range } from "../../lib/lists.js";
import { counted } from "../../lib/phrases.js";
import { letterAt, LETTERS, optionAt, questionId, type Question } from "../../lib/questions/question.js";
import { seeded, shuffled } from "../../lib/random.js";
import { REGISTERED } from "../../lib/registered.js";
import { fieldNamed, howToName, type FieldNames, type Part } from "./fields.js";
import { canName, numberKey, rightPlaces, withDecimalPoint, type KeyForm } from "./keys.js";
import { listedOptions, structured, textOf, withoutLetter } from "./options.js";
import * as names from "./rows.js";
import { isOptionField, shapeOf, type Shaped } from "./shapes.js";
import { columnName } from "./table.js";

export const QUESTION_FILE_MIB = 64;

const PASSAGE_FIELDS = ["preface", "instruction", "passage", "context", "article", "paragraph", "story", "body"];
/** Fields that hold prose, and that are either read or rightly kept from the minds. */
const KNOWN_PROSE =
  /answer|question|target|explanation|rationale|solution|cot|support|source|canary|feedback|comment|ctx|subject|category|^code$|equation|formula/;

export interface FileSettings {
  answerIs?: KeyForm;
  answerWith?: AnswerWith;
  fields?: FieldNames;
  /** Leave out the rows whose key is no number, before any sample. */
  numbersOnly?: boolean;
  /** A sample of this many, in the file's order. */
  count?: number;
  seed?: number;
  shuffleOptions?: boolean;
  /** A protocol may read the other fields, so there is no need to warn that minds won't see them. */
  hasProtocol?: boolean;
}

/** A row, with the names that the user gave its fields. */
type NamedRow = names.Row & { named: FieldNames };
type RawQuestion = Shaped & Omit<Question, "answer" | "fields"> & { row: NamedRow; place: string; others: Fields };
type Warn = (kind: string, place: string) => void;

/** Where each part is looked for, unless the user names its fields: in the first group of which the row has any. */
const USUAL_FIELDS = {
  question: [names.TEXT_FIELDS, names.OTHER_TEXT_FIELDS],
  answer: [names.KEY_FIELDS, names.INDEX_FIELDS, names.OTHER_KEY_FIELDS, names.SOLUTION_FIELDS],
};
const WORDS = { question: "question", answer: "key" };
const ID_FIELDS = ["id", "questionid"];
const KIND_FIELDS = ["kind", "subject", "category"];
/** As SVAMP, MATH, ASDiv and GSM-Plus have it. Files with options use `type` for other things. */
const NUMBER_KIND_FIELDS = [...KIND_FIELDS, "type", "solutiontype", "perturbationtype"];

/** A list of one, such as MultiArith's [60.0], is its item. */
function textIn(value: unknown): string {
  return Array.isArray(value) ? value.map(textOf).join(", ") : textOf(value);
}

function valuesOf({ fields }: NamedRow, wanted: string[]): string[] {
  const valueOf = (name: string): string =>
    name === "lsolutions" ? textIn(structured(fields.get(name))) : textOf(fields.get(name));
  return distinct(wanted.map(valueOf).filter(Boolean));
}

function fieldList({ fields }: NamedRow): string {
  return `Its fields are ${quoted([...fields.keys()].filter(Boolean).join(", "))}`;
}

/** The values of the fields that the user named for a part. */
function namedValues(row: NamedRow, part: Part): unknown[] | undefined {
  return row.named[part]?.map((name) => {
    const value = fieldNamed(row.fields, name);
    if (value !== undefined) return value;
    throw new CrowdsError(
      `${row.place}: there is no field ${quoted(name)}, which questions.fields or --fields names. ${fieldList(row)}.`,
    );
  });
}

function namedText(row: NamedRow, part: Part): string | undefined {
  const texts = namedValues(row, part)?.map(textIn).filter(Boolean);
  return texts?.join(part === "question" ? "\n\n" : " ");
}

/** A `text` beside a `question` is its passage, as in LogiQA, unless it repeats the question, and so may hold the key. */
function hasTextAsPassage(row: NamedRow): boolean {
  const [question] = valuesOf(row, ["question"]);
  return question !== undefined && !textOf(row.fields.get("text")).includes(question);
}

/** Empty where the row has none. Two fields of a group must agree. */
function partOf(row: NamedRow, part: "question" | "answer"): string {
  const named = namedText(row, part);
  if (named !== undefined) return named;
  const isPart = (name: string): boolean => name !== "text" || !hasTextAsPassage(row);
  const found = USUAL_FIELDS[part].map((group) => valuesOf(row, group.filter(isPart))).find(({ length }) => length > 0);
  const [value = "", rival] = found ?? [];
  if (rival === undefined) return value;
  throw new CrowdsError(
    `${row.place}: two fields give the ${WORDS[part]}, as ${quoted(value)} and ${quoted(rival)}. To choose one, ${howToName(part)}.`,
  );
}

function required(row: NamedRow, part: "question" | "answer"): string {
  const value = partOf(row, part);
  if (value) return value;
  throw new CrowdsError(
    `${row.place}: the ${WORDS[part]} is missing. ${fieldList(row)}. If it is one of those, ${howToName(part)}.`,
  );
}

function keyOf(row: NamedRow): string {
  return required(row, "answer");
}

/** A key of true or false, as in StrategyQA and BoolQ, brings its own two options. */
function yesOrNo(row: NamedRow, asked: string): Shaped | undefined {
  const key = partOf(row, "answer");
  if (!/^(?:true|false|yes|no)$/i.test(key)) return undefined;
  // JSON's own true is in lower case. A "True" that someone wrote may judge a statement.
  const isStatement = /^[TF]/.test(key) && !asked.includes("?");
  return { options: isStatement ? ["True", "False"] : ["Yes", "No"], right: /^[ty]/i.test(key) ? 0 : 1 };
}

/** One named field holds a list of options, and several hold one each. A named key outweighs a shape's own. */
function optionsOf(row: NamedRow, asked: string): Shaped {
  const values = namedValues(row, "options");
  if (values) return values.length === 1 ? listedOptions(row.place, values[0]) : { options: values.map(textOf) };
  const shaped = shapeOf(row, asked);
  if (shaped.options.length === 0) return yesOrNo(row, asked) ?? shaped;
  return row.named.answer ? { ...shaped, right: undefined } : shaped;
}

/** The fields that give no part of the question. Whatever is usually a key is never among them. */
function otherFields(row: NamedRow, read: string[]): Fields {
  const { given, named } = row;
  const parts = [
    ...read,
    ...Object.values(named).flatMap((own) => own.map((name) => columnName(name))),
    ...(named.question ? [] : [...PASSAGE_FIELDS, ...USUAL_FIELDS.question.flat()]),
    ...USUAL_FIELDS.answer.flat(),
  ];
  const isPart = (name: string): boolean => !name || parts.includes(name) || isOptionField(name, row);
  return Object.fromEntries(Object.entries(given).filter(([name]) => !isPart(columnName(name))));
}

function warnOfUnseenProse(fields: Fields, place: string, warn: Warn): void {
  for (const [name, value] of Object.entries(fields)) {
    const isProse = textOf(value).split(/\s+/, 6).length > 5;
    if (isProse && !KNOWN_PROSE.test(columnName(name)))
      warn(`Minds won't see the field "${name}". If they need it, list it under questions.fields.question`, place);
  }
}

function rawQuestionOf(row: NamedRow, index: number, kindFields: string[]): RawQuestion {
  const { place } = row;
  const asked = required(row, "question");
  if (/^(?:grand )?totals?:?$/i.test(asked)) throw new CrowdsError(`${place}: this is a row of totals. Remove it.`);
  const shaped = optionsOf(row, asked);
  const passageFields = hasTextAsPassage(row) ? [...PASSAGE_FIELDS, "text"] : PASSAGE_FIELDS;
  const passages = row.named.question ? [] : valuesOf(row, passageFields).filter((one) => !asked.includes(one));
  const kindField = kindFields.filter((name) => textOf(row.fields.get(name))).slice(0, 1);
  return {
    ...shaped,
    id: (namedText(row, "id") ?? valuesOf(row, ID_FIELDS)[0]) || questionId(index),
    kind: (namedText(row, "kind") ?? valuesOf(row, kindField)[0]) || "own",
    text: [...passages, shaped.text ?? asked].join("\n\n"),
    others: otherFields(row, [...ID_FIELDS, ...kindField]),
    row,
    place,
  };
}

/** Questions on one passage often share its id. The second is "7-2". A row that is given twice is refused. */
function withOwnIds(rawQuestions: RawQuestion[], warn: Warn): void {
  const taken = new Set(rawQuestions.map(({ id }) => id.toLowerCase()));
  for (const sharing of groupBy(rawQuestions, ({ id }) => id.toLowerCase()).values()) {
    const seen = new Set<string>();
    let number = 2;
    for (const raw of sharing) {
      const { id, text, options, place } = raw;
      const whole = JSON.stringify([text, options]);
      if (seen.has(whole))
        throw new CrowdsError(`${place}: an earlier row has the same id, ${quoted(id)}, and the same question.`);
      if (seen.add(whole).size === 1) continue;
      while (taken.has(`${id.toLowerCase()}-${number}`)) number++;
      raw.id = `${id}-${number++}`;
      warn("An id that an earlier question has is given a number, as in 7-2", place);
    }
  }
}

function rawQuestionsOf(rows: NamedRow[], settings: FileSettings, warn: Warn): RawQuestion[] {
  const { answerWith } = settings;
  const kinds = new Map<string, string>();
  const rawQuestions = rows.map((row, index) =>
    rawQuestionOf(row, index, answerWith === "number" ? NUMBER_KIND_FIELDS : KIND_FIELDS),
  );
  for (const raw of rawQuestions) {
    raw.kind = ensure(kinds, raw.kind.toLowerCase(), () => raw.kind);
    if (!settings.hasProtocol) warnOfUnseenProse(raw.others, raw.place, warn);
  }
  withOwnIds(rawQuestions, warn);
  return rawQuestions;
}

function checkedOptions({ options: cells, place, right, shuffle, row }: RawQuestion, warn: Warn): string[] {
  const isPadding = (cell: string): boolean => /^(?:NA|NaN|nan|<NA>)?$/.test(cell) && cell !== keyOf(row);
  let options = right === undefined ? cells.slice(0, cells.findLastIndex((cell) => !isPadding(cell)) + 1) : cells;
  if (cells.slice(options.length).some(Boolean)) warn("A last option of NA is taken for an empty cell", place);
  if (shuffle && right === 0 && options.length > LETTERS.length) {
    warn(`Only the right option and the first ${LETTERS.length - 1} wrong ones are kept`, place);
    options = options.slice(0, LETTERS.length);
  }
  if (options.length < 2 || options.length > LETTERS.length)
    throw new CrowdsError(
      `${place}: found ${options.length} options, and a question needs 2 to ${LETTERS.length}. Give a \`choices\` or \`options\` list, ` +
        `or columns named A, B, C and so on. Where they have other names, ${howToName("options")}. ` +
        "Where the answer is a number, set `answerWith: number`, or pass --answer-with number.",
    );
  if (options.includes("")) throw new CrowdsError(`${place}: option ${letterAt(options.indexOf(""))} is empty.`);
  return options;
}

/** "A. baumannii, B. cereus" may be lettered options or initials. Other questions of the file tell which. */
function withoutLetters(rawQuestions: RawQuestion[], warn: Warn): void {
  const isLettered = ({ options }: RawQuestion): boolean => options.every(withoutLetter);
  const areAll = rawQuestions.length > 1 && rawQuestions.every(isLettered);
  for (const raw of rawQuestions.filter(isLettered)) {
    if (!areAll && raw.options.every((option) => /^[A-Z]\. \p{Ll}/u.test(option)))
      warn('Options that start as "A. x", "B. y" keep those letters, which may be initials', raw.place);
    else raw.options = raw.options.map((option, place) => withoutLetter(option, place) ?? option);
  }
}

/** Sets `right` where the shape did not. A key that is one of the row's own labels needs no guess. */
function findRightPlaces(rawQuestions: RawQuestion[], answerIs: KeyForm | undefined): void {
  for (const raw of rawQuestions.filter(({ labels, right }) => labels && right === undefined && !answerIs)) {
    const key = keyOf(raw.row);
    const place = raw.labels?.indexOf(key.toUpperCase()) ?? -1;
    if (place >= 0 && place < raw.options.length && !raw.options.includes(key)) raw.right = place;
  }
  const open = rawQuestions.filter(({ right }) => right === undefined);
  const keyed = open.map(({ place, options, row }) => ({ place, options, key: keyOf(row) }));
  rightPlaces(keyed, answerIs ?? open[0]?.keyForm).forEach((place, index) => (at(open, index).right = place));
  for (const { row, place, options, right = -1 } of rawQuestions.filter(({ row }) => !row.named.answer)) {
    const other = valuesOf(row, names.INDEX_FIELDS).find((key) => !canName({ place, options, key }, right));
    if (other !== undefined)
      throw new CrowdsError(
        `${place}: the key gives option ${letterAt(right)}, and its index, ${other}, gives another. To choose one, ${howToName("answer")}.`,
      );
  }
}

/** Twins would split one answer's votes. They stay only where another option names letters, which must not move. */
function withoutTwins(raw: RawQuestion, warn: Warn): void {
  const { options, right = -1, place } = raw;
  const once = distinct(options);
  if (once.length === options.length || options.some((option) => /\b[A-J] (?:and|or|&) [A-J]\b/i.test(option))) return;
  if (once.length < 2) throw new CrowdsError(`${place}: every option is ${quoted(options[0])}.`);
  warn("An option that is given twice is kept once", place);
  raw.options = once;
  raw.right = once.indexOf(at(options, right));
}

function withOptions(rawQuestions: RawQuestion[], settings: FileSettings, seed: number, warn: Warn): Question[] {
  for (const raw of rawQuestions) raw.options = checkedOptions(raw, warn);
  withoutLetters(rawQuestions, warn);
  const isAlwaysFirst = rawQuestions.length > 1 && rawQuestions.every(({ right }) => right === 0);
  findRightPlaces(rawQuestions, settings.answerIs);
  for (const raw of rawQuestions) withoutTwins(raw, warn);
  return rawQuestions.map(({ id, kind, text, options, right = -1, shuffle, place }) => {
    const isShuffled = shuffle ?? (isAlwaysFirst || settings.shuffleOptions);
    if (isShuffled && options.some((option) => /\bof the above\b|^(?:both )?[A-D] and [A-D]\b/i.test(option)))
      warn('A shuffled option such as "all of the above" may no longer make sense', place);
    const order = isShuffled ? shuffled(range(options.length), seeded("options", seed, id)) : range(options.length);
    return { id, kind, text, options: order.map((from) => at(options, from)), answer: letterAt(order.indexOf(right)) };
  });
}

/** In a file that has options, the right option's text is the number. */
function withNumbers(rawQuestions: RawQuestion[], settings: FileSettings, warn: Warn): Question[] {
  const lettered = rawQuestions.some(({ options }) => options.length > 0)
    ? withOptions(rawQuestions, settings, 0, warn)
    : [];
  const keys = rawQuestions.map(({ row }, index) => {
    const question = lettered[index];
    const key = question ? optionAt(question, question.answer) : partOf(row, "answer");
    return row.hasDecimalCommas ? withDecimalPoint(row.place, key) : key;
  });
  const numbers = keys.map(numberKey);
  const others = countOf(numbers, (number) => number === undefined);
  if (others === rawQuestions.length || (others > 0 && !settings.numbersOnly)) {
    const first = numbers.indexOf(undefined);
    const { row, place } = at(rawQuestions, first);
    const key = others === rawQuestions.length ? at(keys, first) || keyOf(row) : at(keys, first);
    const ending = key.length > 70 ? `…${key.slice(-60)}` : key;
    const cure =
      others === rawQuestions.length
        ? `No key of this file is. If they are in another field, ${howToName("answer")}`
        : `To leave out ${counted(others, "such question")}, set \`questions.numbersOnly: true\` in study.yaml, or pass --numbers-only`;
    const header = first === 0 && others === 1 ? ` If this row is a header, ${howToName("answer")}.` : "";
    throw new CrowdsError(
      `${place}: the key ${quoted(ending)} is not a number, such as 1200, -38, 2.5 or 3/4. ${cure}.${header}`,
    );
  }
  return rawQuestions.flatMap(({ id, kind, text, place }, index) => {
    const answer = numbers[index];
    if (answer && /\.\d{7}/.test(answer))
      warn("A key has more than 6 decimals, so a reply that rounds it counts as wrong", place);
    return answer === undefined ? [] : [{ id, kind, text, options: [], answer }];
  });
}

export interface Parsed {
  questions: Question[];
  /** By a question's id, where it has any. */
  fields: Map<string, Fields>;
  /** Each kind is given once, with its first place. */
  warnings: string[];
  /** How many rows `numbersOnly` left out. */
  leftOut: number;
}

/** `path` is for messages. */
export function parseQuestions(path: string, text: string, settings: FileSettings = {}): Parsed {
  const { seed = REGISTERED.questions.seed, answerWith, fields: named = {} } = settings;
  if (settings.numbersOnly && answerWith !== "number")
    throw new CrowdsError(
      "questions.numbersOnly needs `answerWith: number`, and --numbers-only needs --answer-with number.",
    );
  const places = new Map<string, string[]>();
  const warn: Warn = (kind, place) => void ensure(places, kind, () => []).push(place);
  const rows = names.parseRows(path, text, named).map((row) => ({ ...row, named }));
  const rawQuestions = rawQuestionsOf(rows, settings, warn);
  const all =
    answerWith === "number"
      ? withNumbers(rawQuestions, settings, warn)
      : withOptions(rawQuestions, settings, seed, warn);
  const leftOut = rawQuestions.length - all.length;
  const { count = all.length } = settings;
  if (count < 1 || count > all.length)
    throw new CrowdsError(
      `${path} has ${counted(all.length, "question")}${leftOut ? " with a number for a key" : ""}, so the count must be from 1 to that.`,
    );
  const chosen = new Set(shuffled(all, seeded("sample", seed)).slice(0, count));
  return {
    questions: all.filter((question) => chosen.has(question)),
    fields: new Map(rawQuestions.flatMap(({ id, others }) => (Object.keys(others).length > 0 ? [[id, others]] : []))),
    warnings: [...places].map(
      ([kind, where]) =>
        `${kind} (${counted(where.length, "question")}, first at ${where[0]?.slice(path.length + 2)}).`,
    ),
    leftOut,
  };
}
