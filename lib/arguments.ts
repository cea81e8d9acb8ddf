// Checks the arguments of public functions. Their types say the same, but a page and a plain script check no types.
import * as z from "zod";
import { CrowdsError, quoted } from "./errors.js";
import { isObject } from "./lists.js";

/** An object that has these keys. `words` name it in an error. */
export function objectWith(words: string, ...keys: string[]): z.ZodType {
  return z.custom((value) => isObject(value) && keys.every((key) => key in value)).describe(words);
}

export function anyOf(...schemas: z.ZodType[]): z.ZodType {
  return z.union(schemas).describe(schemas.map(({ description }) => description).join(", or "));
}

export const TEXT = z.string().describe("text");
export const PATH = z.string().describe("a path");
/** Unlike `z.number`, this takes NaN, which is the mean of no cases. */
export const NUMBER = z.custom((value) => typeof value === "number").describe("a number");
export const FUNCTION = z.function().describe("a function");
export const SETTINGS = z
  .custom((value) => isObject(value) && !(value instanceof Promise))
  .describe("an object of settings");
export const STUDY = objectWith("a study from openStudy", "plan", "record");
export const STUDY_OR_VOTES = anyOf(STUDY, z.custom(Array.isArray).describe("a list of votes"));
export const QUESTION = objectWith("a question", "text", "options", "answer");
export const DEBATE = objectWith("a debate", "question", "minds", "answers");
export const SCORE = objectWith("a score", "crowds", "rules");

function described(value: unknown): string {
  if (value instanceof Promise) return "a promise. Write await before the call that makes it";
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return `a list that starts with ${described(value[0])}`;
  if (!isObject(value)) return typeof value === "string" ? `the text ${quoted(value)}` : String(value);
  const known = [STUDY, DEBATE, SCORE, QUESTION].find((schema) => schema.safeParse(value).success);
  return known?.description ?? `an object with the keys ${quoted(Object.keys(value))}`;
}

/** Throws an error that says what was wanted and what was given. `takes` opens the message, as in "score takes". */
export function checkArgument(takes: string, schema: z.ZodType, value: unknown): void {
  if (!schema.safeParse(value).success)
    throw new CrowdsError(`${takes} ${schema.description}, not ${described(value)}.`);
}
