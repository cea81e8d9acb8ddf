// Settings and their fixed choices may be typed in any letter case. Names that are the user's own keep theirs.
import { z } from "zod";
import { isObject } from "../lists.js";

function spelling(typed: string, allowed: readonly string[]): string {
  return allowed.find((name) => name.toLowerCase() === typed.trim().toLowerCase()) ?? typed;
}

/** The value, with each setting spelt as the schema spells it. What the schema doesn't know is left for it to refuse. */
export function respelt(value: unknown, schema: unknown): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return respelt(value, schema.unwrap());
  if (schema instanceof z.ZodPipe) return respelt(respelt(value, schema.in), schema.out);
  if (schema instanceof z.ZodEnum && typeof value === "string") return spelling(value, schema.options as string[]);
  if (schema instanceof z.ZodArray && Array.isArray(value)) return value.map((item) => respelt(item, schema.element));
  if (!isObject(value)) return value;
  const entries = Object.entries(value);
  if (schema instanceof z.ZodRecord)
    return Object.fromEntries(entries.map(([key, item]) => [key, respelt(item, schema.valueType)]));
  if (!(schema instanceof z.ZodObject)) return value;
  const known = entries.map(([key, item]) => ({ key, item, name: spelling(key, Object.keys(schema.shape)) }));
  // A setting given twice, in two spellings, keeps both, so that one is refused and neither is lost.
  const isTwice = (name: string): boolean => known.filter((other) => other.name === name).length > 1;
  return Object.fromEntries(
    known.map(({ key, item, name }) => [isTwice(name) ? key : name, respelt(item, schema.shape[name])]),
  );
}
