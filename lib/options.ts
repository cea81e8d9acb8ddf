// The kinds of thing that a public function takes. Types say the same, but a page and a script check none.
import { CrowdsError, quoted } from "./errors.js";
import { isObject } from "./lists.js";

export interface Kind {
  words: string;
  fits: (value: unknown) => boolean;
}

export function objectWith(words: string, ...keys: string[]): Kind {
  return { words, fits: (value) => isObject(value) && keys.every((key) => key in value) };
}

export function listOf(words: string, fits: (item: unknown) => boolean): Kind {
  return { words, fits: (value) => Array.isArray(value) && value.every(fits) };
}

export function anyOf(...kinds: Kind[]): Kind {
  return {
    words: kinds.map(({ words }) => words).join(", or "),
    fits: (value) => kinds.some((kind) => kind.fits(value)),
  };
}

export const TEXT: Kind = { words: "text", fits: (value) => typeof value === "string" };
export const PATH: Kind = { ...TEXT, words: "a path" };
export const NUMBER: Kind = { words: "a number", fits: (value) => typeof value === "number" };
export const FUNCTION: Kind = { words: "a function", fits: (value) => typeof value === "function" };
export const SETTINGS: Kind = {
  words: "an object of settings",
  fits: (value) => isObject(value) && !(value instanceof Promise),
};
export const STUDY = objectWith("a study from openStudy", "plan", "record");
export const SUBJECT = anyOf(STUDY, { words: "a list of votes", fits: Array.isArray });
export const QUESTION = objectWith("a question", "text", "options", "answer");
export const DEBATE = objectWith("a debate", "question", "minds", "answers");
export const SCORE = objectWith("a score", "crowds", "rules");

function described(value: unknown): string {
  if (value instanceof Promise) return "a promise. Write await before the call that makes it";
  if (typeof value === "function") return FUNCTION.words;
  if (Array.isArray(value)) return `a list that starts with ${described(value[0])}`;
  if (!isObject(value)) return typeof value === "string" ? `the text ${quoted(value)}` : String(value);
  const known = [STUDY, DEBATE, SCORE, QUESTION].find((kind) => kind.fits(value));
  return known?.words ?? `an object with the keys ${quoted(Object.keys(value))}`;
}

/** `takes` opens the message: "score takes", or "After its question, debate takes". */
export function requireKind(takes: string, kind: Kind, value: unknown): void {
  if (!kind.fits(value)) throw new CrowdsError(`${takes} ${kind.words}, not ${described(value)}.`);
}
