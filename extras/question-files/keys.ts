// Decides, for a whole file, what its answer keys mean. Where two readings fit and disagree, it asks.
import { CrowdsError, quoted } from "../../lib/errors.js";
import { at, countOf, distinct } from "../../lib/lists.js";
import { either } from "../../lib/phrases.js";
import { spelledNumber } from "../../lib/questions/number.js";
import { LETTERS } from "../../lib/questions/question.js";
import { BOX, boxContents, plainBox, soleNumber } from "../free-text/maths.js";
import { howToName } from "./fields.js";
import { withoutLetter } from "./options.js";

export const KEY_FORMS = ["letter", "text", "index0", "index1"] as const;
export type KeyForm = (typeof KEY_FORMS)[number];

export interface Keyed {
  place: string;
  key: string;
  options: string[];
}

const MEANINGS: Record<KeyForm, string> = {
  letter: "an option's letter",
  text: "an option's text",
  index0: "an index that starts at 0",
  index1: "an index that starts at 1",
};

function textPlace({ key, options }: Keyed): number {
  const spellings = [String, (text: string) => text.toLowerCase(), (text: string) => spelledNumber(text) ?? text];
  const same = spellings
    .map((spell) => options.filter((option) => spell(option) === spell(key)))
    .find(({ length }) => length > 0);
  return same && distinct(same).length === 1 ? options.indexOf(at(same, 0)) : -1;
}

function letterPlace({ key, options }: Keyed): number {
  const letter = /^[([]?([a-z])[).\]]?$/i.exec(key)?.[1];
  return letter
    ? LETTERS.indexOf(letter.toUpperCase())
    : options.findIndex((option, place) => withoutLetter(key, place) === option);
}

/** The right option's place when the key is read in this form, or -1. */
function placeAs(form: KeyForm, row: Keyed): number {
  if (form === "text") return textPlace(row);
  const index = /^\d+(\.0+)?$/.test(row.key) ? Number(row.key) : -1;
  const place = form === "letter" ? letterPlace(row) : index - (form === "index1" ? 1 : 0);
  return place >= 0 && place < row.options.length ? place : -1;
}

/** Whether some reading of the key gives this place. */
export function canName(row: Keyed, place: number): boolean {
  return KEY_FORMS.some((form) => row.options[placeAs(form, row)] === row.options[place]);
}

/** A double holds about 16 digits, so the last of this many are a program's noise. */
const NOISY_DIGITS = 15;

/** 3.6000000000000005 is 3.6. A fraction that never ends keeps the 12 digits that a reply's 1/3 is read to. */
function withoutNoise(number: string): string | undefined {
  const [whole = "", fraction = ""] = number.replace("-", "").split(".");
  if (!fraction || (whole + fraction).replace(/^0+/, "").length < NOISY_DIGITS) return number;
  return spelledNumber(Number(number).toPrecision(Math.min(100, Math.max(12, whole.length + 2))));
}

/** What follows GSM8K's "####", or what each of MATH's boxes holds, or else the whole key. */
function statedIn(key: string): string[] {
  if (key.includes("####")) return key.split("####").slice(-1);
  const braced = key.replace(/\\boxed (\d+)(?=\$)/g, "\\boxed{$1}");
  const boxes = [...braced.matchAll(BOX)].map(({ 0: box, index }) => braced.slice(index + box.length, index + 500));
  return boxes.length > 0 ? boxes.map((after) => boxContents(after).held) : [key];
}

/** Accountants write -5 as "(5)" and as "5-", and others mean 5 by the first. */
const MAY_BE_NEGATIVE = /^\W?\(.*\)$|\d ?-$/;
/** ASDiv's "17 (plums)" */
const UNIT_IN_BRACKETS = / \(\p{L}{2}[\p{L} /]*\)$/u;
/** "25 000" */
const SPACED_THOUSANDS = /(?<=^-?\d{1,3}(?:\s\d{3})*)\s(?=\d{3}\b)/g;

function statedNumber(stated: string): string | undefined {
  if (stated.length > 200 || MAY_BE_NEGATIVE.test(stated)) return undefined;
  const bare = stated.replace(UNIT_IN_BRACKETS, "").replace(SPACED_THOUSANDS, "");
  return spelledNumber(bare) ?? soleNumber(plainBox(bare));
}

/** Where cells are parted by semicolons, "1.200,5" is 1200.5. */
export function withDecimalPoint(place: string, key: string): string {
  if (/^-?[1-9]\d{0,2}[.,]\d{3}$/.test(key))
    throw new CrowdsError(
      `${place}: in a file with semicolons, ${quoted(key)} could have thousands or decimals. Write it without either.`,
    );
  return /^-?\d+(?:[.\s]\d{3})*,\d+$|^-?\d{1,3}(?:\.\d{3}){2,}$/.test(key)
    ? key.replaceAll(".", "").replace(",", ".")
    : key;
}

/** The one number that a key gives, read whole as a reply's box is. */
export function numberKey(key: string): string | undefined {
  const [number, ...rivals] = distinct(statedIn(key).map((stated) => statedNumber(stated.trim())));
  return number === undefined || rivals.length > 0 ? undefined : withoutNoise(number);
}

/** Letters and texts may be mixed in a file, as long as no key reads both ways or could be an index. */
function mixedPlace(row: Keyed): number {
  const places = distinct(KEY_FORMS.map((form) => placeAs(form, row)).filter((place) => place >= 0));
  return places.length === 1 && [placeAs("letter", row), placeAs("text", row)].includes(at(places, 0))
    ? at(places, 0)
    : -1;
}

export function rightPlaces(rows: Keyed[], declared?: KeyForm): number[] {
  const readings = (declared ? [declared] : KEY_FORMS).map((form) => ({
    form,
    places: rows.map((row) => placeAs(form, row)),
  }));
  const fitting = readings.filter(({ places }) => !places.includes(-1));
  if (fitting.length > 0) {
    const { places } = at(fitting, 0);
    const textAt = (own: number[], index: number): string => at(at(rows, index).options, at(own, index));
    const disputed = rows.find((_, index) =>
      fitting.some((other) => textAt(other.places, index) !== textAt(places, index)),
    );
    if (!disputed) return places;
    const meanings = either(fitting.map(({ form }) => MEANINGS[form]));
    throw new CrowdsError(
      `${disputed.place}: the key ${quoted(disputed.key)} could be ${meanings}. Which is it? ` +
        `Set questions.answerIs in study.yaml, or pass --answer-is, to ${either(fitting.map(({ form }) => form))}.`,
    );
  }
  const mixed = rows.map(mixedPlace);
  if (!declared && !mixed.includes(-1)) return mixed;
  const misfits = ({ places }: { places: number[] }): number => countOf(places, (place) => place < 0);
  const best = readings.reduce((one, other) => (misfits(other) < misfits(one) ? other : one));
  const row = at(rows, best.places.indexOf(-1));
  const expected =
    declared || misfits(best) < rows.length ? MEANINGS[best.form] : "a letter, an index or an option's text";
  throw new CrowdsError(
    `${row.place}: the key ${quoted(row.key)} doesn't name one of the ${row.options.length} options as ${expected}. ` +
      `If the key is in another field, ${howToName("answer")}.`,
  );
}
