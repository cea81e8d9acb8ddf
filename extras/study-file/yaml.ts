// Reads a YAML file against a schema, and names the line and the field of anything wrong in it.
import { isMap, isNode, isScalar, LineCounter, parseDocument, visit, type Document } from "yaml";
import type * as z from "zod";
import { CrowdsError, messageOf } from "../../lib/errors.js";
import { checked, fieldName, refusing, TypedNumber, type Describe, type Path, type Refuse } from "../../lib/schemas.js";

/** Where the field starts, or else the nearest one above it. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const wanted = String(path.at(-1)).toLowerCase();
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && String(key.value).toLowerCase() === wanted)?.key
    : document.getIn(path, true);
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}

/** YAML reads `3.10` as 3.1. With this, a number that was meant as a name keeps its spelling. */
function keepSpellings(document: Document): void {
  visit(document, {
    Scalar(place, node) {
      if (typeof node.value !== "number" || node.source === undefined) return;
      node.value = place === "key" ? node.source : new TypedNumber(node.value, node.source);
    },
  });
}

/** `path` is for messages. Without `keepsSpellings`, a number where text is wanted is spelt as JavaScript spells it. */
export function readYaml<T>(
  path: string,
  yaml: string,
  schema: z.ZodType<T>,
  keepsSpellings = true,
): { value: T; refuse: Refuse } {
  const lineCounter = new LineCounter();
  // Without prettyErrors, a message doesn't quote the line, which could hold a key.
  const document = parseDocument(yaml, { lineCounter, merge: true, prettyErrors: false, logLevel: "error" });
  const place = (offset: number): string => `${path}, line ${lineCounter.linePos(offset).line}`;
  const describe: Describe = (field, problem) =>
    `${place(offsetOf(document, field))}: ${fieldName(field) || "the file"}: ${problem}.`;
  const [error] = document.errors;
  if (error) throw new CrowdsError(`${place(error.pos[0])}: this is not valid YAML. ${error.message}.`);
  if (keepsSpellings) keepSpellings(document);
  let given: unknown;
  try {
    given = document.toJS() ?? {};
    JSON.stringify(given); // refuses an alias that contains itself
  } catch (cause) {
    throw new CrowdsError(`${path}: this is not valid YAML. ${messageOf(cause)}.`);
  }
  return { value: checked(given, schema, describe), refuse: refusing(describe) };
}
