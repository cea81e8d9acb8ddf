// Settings and their fixed choices may be typed in any letter case. Names that are the user's own keep their spelling.
import * as z from "zod";
import { isObject } from "../lists.js";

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

/** The value, with each setting spelt as the schema spells it. What the schema doesn't know is left for it to refuse. */
export function respelt(value: unknown, schema: unknown): unknown {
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
  const entries = Object.entries(value);
  if (!(schema instanceof z.ZodObject)) {
    const itemSchema = schema instanceof z.ZodRecord ? schema.valueType : undefined;
    return Object.fromEntries(entries.map(([key, item]) => [key, respelt(item, itemSchema)]));
  }
  const known = entries.map(([key, item]) => ({ key, item, name: spelling(key, Object.keys(schema.shape)) }));
  // A setting given twice, in two spellings, keeps both, so that one is refused and neither is lost.
  const isTwice = (name: string): boolean => known.filter((other) => other.name === name).length > 1;
  return Object.fromEntries(
    known.map(({ key, item, name }) => [isTwice(name) ? key : name, respelt(item, schema.shape[name])]),
  );
}
