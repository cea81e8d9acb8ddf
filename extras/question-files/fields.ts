// A user's own names for the fields of a question file, so that any shape can be read.
import { isObject } from "../../lib/lists.js";
import { columnName } from "./table.js";

export const PARTS = ["question", "answer", "options", "id", "kind"] as const;
export type Part = (typeof PARTS)[number];
export type FieldNames = Partial<Record<Part, string[]>>;

/** How a refusal tells of the setting. */
export function howToName(part: Part): string {
  return `set \`questions.fields: { ${part}: NAME }\` in study.yaml, or pass --fields ${part}=NAME`;
}

/** A field by its name in any letter case, or one inside another, as "meta.topic". */
export function fieldNamed(fields: Map<string, unknown>, name: string): unknown {
  if (fields.has(columnName(name))) return fields.get(columnName(name));
  const [outer = "", ...path] = name.split(".");
  return path.reduce(
    (value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    fields.get(columnName(outer)),
  );
}
