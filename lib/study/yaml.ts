// Reads a YAML file against a schema, and names the line and the field of anything wrong in it.
import { isMap, isNode, isScalar, LineCounter, parseDocument, visit, type Document } from "yaml";
import type * as z from "zod";
import { CrowdsError, messageOf } from "../errors.js";
import { texts } from "../lists.js";
import { requireKind, SETTINGS } from "../options.js";
import { respelt, TypedNumber } from "./respell.js";

export type Path = (string | number)[];

/** Throws an error that names the field at this path. */
export type Refuse = (path: Path, problem: string) => never;

export function fieldName(path: Path): string {
  return path.map((part, index) => (typeof part === "number" ? `[${part}]` : index === 0 ? part : `.${part}`)).join("");
}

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

/** The value, as the schema takes it. `describe` words a problem with one of its fields. */
export function checked<T>(given: unknown, schema: z.ZodType<T>, describe: (path: Path, problem: string) => string): T {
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
  const describe = (field: Path, problem: string): string =>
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
  return {
    value: checked(given, schema, describe),
    refuse(field, problem) {
      throw new CrowdsError(describe(field, problem));
    },
  };
}

/** The same, for a value that a function was given. `place` names it. */
export function readGiven<T>(place: string, given: unknown, schema: z.ZodType<T>): { value: T; refuse: Refuse } {
  const describe = (field: Path, problem: string): string => `${texts(place, fieldName(field), problem).join(": ")}.`;
  requireKind(`${place} must be`, SETTINGS, given);
  return {
    value: checked(given, schema, describe),
    refuse(field, problem) {
      throw new CrowdsError(describe(field, problem));
    },
  };
}
