// A user's own names for the fields of a question file, so that any shape can be read.
import { CrowdsError, quoted } from "../../errors.js";
import { isObject } from "../../lists.js";
import { columnName } from "./table.js";

export const PARTS = ["question", "answer", "options", "id", "kind"] as const;
export type Part = (typeof PARTS)[number];
export type FieldNames = Partial<Record<Part, string[]>>;

/** How a refusal tells of the setting. */
export function howToName(part: Part): string {
  return `set \`questions.fields: { ${part}: NAME }\` in study.yaml, or pass --fields ${part}=NAME`;
}

/** From the command line's "question=setup+ask,answer=golden". */
export function parseFieldNames(text: string): FieldNames {
  const names: FieldNames = {};
  for (const pair of text.split(",")) {
    const [written = "", given = "", extra] = pair.split("=");
    const part = PARTS.find((known) => known === written.trim().toLowerCase());
    const fields = given.split("+").map((name) => name.trim());
    if (!part || names[part] || fields.includes("") || extra !== undefined)
      throw new CrowdsError(
        `--fields can't take ${quoted(pair)}. Name each of ${PARTS.join(", ")} once at most, as in question=setup+ask,answer=golden.`,
      );
    names[part] = fields;
  }
  return names;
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
