// The shapes in which benchmarks give a question's options. The first that fits a row is its shape.
import { CrowdsError } from "../../lib/errors.js";
import { countOf, isObject } from "../../lib/lists.js";
import type { KeyForm } from "./keys.js";
import { inLabelOrder, listedOptions, structured, textOf, type Labelled } from "./options.js";
import type { Row } from "./rows.js";

export interface Shaped extends Labelled {
  /** The question without its options, where the two came in one field. */
  text?: string;
  /** The right option's place, where the shape gives it and there is no key. */
  right?: number;
  /** The shape says nothing by its order, or would give the answer away by it. */
  shuffle?: true;
  keyForm?: KeyForm;
}

type Shape = (row: Row, text: string) => Shaped | undefined;

const OPTION_COLUMN = /^(?:(?:option|choice|answer|opt|op)?([a-z])|(?:option|choice|answer|opt)(\d+))$/;
const WRONG_COLUMN = /^(?:(?:incorrect|wrong)answers?|distractor)\d*$/;

/** An option's letter or number. A column such as "n" or "x" is an option only where the options run past J. */
function optionLabel(name: string, { fields }: Row): string | undefined {
  const [, letter, number] = OPTION_COLUMN.exec(name) ?? [];
  return letter && letter > "k" && !fields.has(`${name.slice(0, -1)}k`) ? undefined : (letter ?? number);
}

export function isOptionField(name: string, row: Row): boolean {
  return !!optionLabel(name, row) || WRONG_COLUMN.test(name) || ["choices", "options", "endings"].includes(name);
}

/** Options with a score each, as a map or as two lists. */
function scored({ place }: Row, given: unknown): Shaped | undefined {
  const map = structured(given);
  if (!isObject(map)) return undefined;
  const { choices, labels } = map;
  const all: unknown[][] =
    Array.isArray(choices) && Array.isArray(labels)
      ? choices.map((choice: unknown, index): unknown[] => [choice, labels[index]])
      : Object.entries(map);
  const pairs = all.filter(([option]) => textOf(option));
  const isRight = ([, score]: unknown[]): boolean => Number(score) === 1;
  if (countOf(pairs, isRight) !== 1) throw new CrowdsError(`${place}: exactly one option must have the score 1.`);
  return { options: pairs.map(([option]) => textOf(option)), right: pairs.findIndex(isRight) };
}

const SHAPES: Record<string, Shape> = {
  "a list (MMLU-Pro, ARC)": ({ place, fields }) => {
    const list = fields.get("choices") ?? fields.get("options");
    return list === undefined ? undefined : listedOptions(place, list);
  },
  "endings (HellaSwag)": ({ place, fields }) =>
    fields.has("endings") ? { ...listedOptions(place, fields.get("endings")), keyForm: "index0" } : undefined,
  "targets (TruthfulQA)": (row) => {
    const targets = scored(row, row.fields.get("mc1targets"));
    return targets && { ...targets, shuffle: true };
  },
  "scores (BIG-bench)": (row) => scored(row, row.fields.get("targetscores")),
  "the right answer, then wrong ones (GPQA, TruthfulQA, SciQ)": ({ fields }) => {
    const wrong = [...fields]
      .filter(([name]) => WRONG_COLUMN.test(name))
      .flatMap(([name, value]) => (name.endsWith("s") ? textOf(value).split(";") : [value]));
    const right = textOf(fields.get("bestanswer") ?? fields.get("correctanswer"));
    const options = [right, ...wrong.map(textOf).filter(Boolean)];
    return wrong.length > 0 ? { options, right: 0, shuffle: true } : undefined;
  },
  "a column each (MMLU)": (row) => {
    const columns = [...row.fields].flatMap(([name, value]): [unknown, unknown][] => {
      const label = optionLabel(name, row);
      return label ? [[label, value]] : [];
    });
    return columns.length > 0 ? { options: inLabelOrder(row.place, columns).options } : undefined;
  },
  "lines that end the question (BBH)": (_, whole) => {
    const start = whole.lastIndexOf("\nOptions:\n");
    const lines = whole.slice(start).trim().split("\n").slice(1);
    const isList = start > 0 && lines.every((line) => /^(?:\([A-Z]\)|-) /.test(line));
    if (!isList) return undefined;
    return { text: whole.slice(0, start).trim(), options: lines.map((line) => line.replace(/^- /, "").trim()) };
  },
};

export function shapeOf(row: Row, text: string): Shaped {
  for (const shape of Object.values(SHAPES)) {
    const shaped = shape(row, text);
    if (shaped) return shaped;
  }
  return { options: [] };
}
