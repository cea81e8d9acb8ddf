// Checks settings and options, from a file or a cell, against a strict zod schema. So a misspelt one is never ignored.
import * as z from "zod";
import { checkArgument, SETTINGS } from "./arguments.js";
import { CrowdsError } from "./errors.js";
import { isObject, mapValues, texts } from "./lists.js";
import { either } from "./phrases.js";

/** An object whose error for a misspelt key lists the keys that it does take. */
export function settingsObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const error = (issue: z.core.$ZodRawIssue): string | undefined =>
    issue.code === "unrecognized_keys"
      ? `there is no such setting. Allowed here: ${Object.keys(shape).join(", ")}`
      : undefined;
  return z.strictObject(shape, { error });
}

export function integer(least: number, most: number): z.ZodInt {
  return z
    .int({ error: `must be a whole number from ${least} to ${most}` })
    .min(least)
    .max(most);
}

export function between(least: number, most: number): z.ZodNumber {
  return z
    .number({ error: `must be a number from ${least} to ${most}` })
    .min(least)
    .max(most);
}

export function oneOf<const Names extends readonly string[]>(names: Names): z.ZodEnum<z.util.ToEnum<Names[number]>> {
  return z.enum(names, { error: () => `must be ${either(names)}` });
}

/** If a number is given where text is wanted, `respelt` turns it into text first. */
export const textOrEmpty = z.string({ error: "must be text" }).trim();
export const text = textOrEmpty.min(1, "must not be empty");
export const usd = between(0, 1_000_000);
export const flag = z.boolean({ error: "must be true or false" });
export const fraction = z
  .number({ error: "must be a fraction of 1, from -1 to 1, so that 5 points is 0.05" })
  .min(-1)
  .max(1);
export const share = between(0, 1);
export const seed = integer(0, Number.MAX_SAFE_INTEGER);
export const anySeed = z.union([z.number(), z.string()], { error: "must be a number or a text" });

/** A number in a YAML file, which may have been meant as a name, such as 3.10 or 0731. */
export class TypedNumber {
  constructor(
    readonly value: number,
    readonly typed: string,
  ) {}
}

function spelling(typed: string, allowed: readonly string[]): string {
  return allowed.find((name) => name.toLowerCase() === typed.trim().toLowerCase()) ?? typed;
}

/**
 * Corrects the letter case of settings and of their fixed choices. Anything that the schema doesn't know is left for it
 * to refuse.
 */
function respelt(value: unknown, schema: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return respelt(value, schema.unwrap());
  if (schema instanceof z.ZodPipe) return respelt(value, schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  if (schema instanceof z.ZodArray && !Array.isArray(value)) return respelt(value, schema.element);
  if (value instanceof TypedNumber) return schema instanceof z.ZodString ? value.typed : value.value;
  if (schema instanceof z.ZodString && typeof value === "number") return String(value);
  if (schema instanceof z.ZodEnum && typeof value === "string") return spelling(value, schema.options as string[]);
  if (Array.isArray(value)) {
    const items = schema instanceof z.ZodTuple ? schema.def.items : [];
    return value.map((item, index) => respelt(item, schema instanceof z.ZodArray ? schema.element : items[index]));
  }
  if (!isObject(value)) return value;
  if (!(schema instanceof z.ZodObject))
    return mapValues(value, (item) => respelt(item, schema instanceof z.ZodRecord ? schema.valueType : undefined));
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const known = entries.map(([key, item]) => ({ key, item, name: spelling(key, Object.keys(schema.shape)) }));
  // If a setting is given twice in two spellings, we keep both, so that the schema refuses one and neither is silently
  // lost.
  const isTwice = (name: string): boolean => known.filter((other) => other.name === name).length > 1;
  return Object.fromEntries(
    known.map(({ key, item, name }) => [isTwice(name) ? key : name, respelt(item, schema.shape[name])]),
  );
}

export type Path = (string | number)[];

/** Puts into words a problem with the field at this path. */
export type Describe = (path: Path, problem: string) => string;

/** Throws an error that names the field at this path. */
export type Refuse = (path: Path, problem: string) => never;

export function fieldName(path: Path): string {
  return path.map((part, index) => (typeof part === "number" ? `[${part}]` : index === 0 ? part : `.${part}`)).join("");
}

/** Gives the value as the schema reads it, or throws an error that lists its problems. */
export function checked<T>(given: unknown, schema: z.ZodType<T>, describe: Describe): T {
  const parsed = schema.safeParse(respelt(given, schema));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) => {
    const field = issue.path as Path;
    return issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => describe([...field, key], issue.message))
      : describe(field, issue.message);
  });
  throw new CrowdsError(problems.slice(0, 10).join("\n"));
}

export function refusing(describe: Describe): Refuse {
  return (path, problem) => {
    throw new CrowdsError(describe(path, problem));
  };
}

/** Describes problems with a value that a function was given. `place` names that function or value. */
export function inPlace(place: string): Describe {
  return (path, problem) => `${texts(place, fieldName(path), problem).join(": ")}.`;
}

export function readGiven<T>(place: string, given: unknown, schema: z.ZodType<T>): T {
  checkArgument(`${place} must be`, SETTINGS, given);
  return checked(given, schema, inPlace(place));
}
