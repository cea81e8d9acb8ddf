// Finds the first place where a cell's value differs from the library's, and says how in plain words.
import { isObject } from "../lists.js";

interface Mismatch {
  /** Such as `[2].vote`. It is empty where the values differ as wholes. */
  path: string;
  ours: unknown;
  theirs: unknown;
}

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function kindOf(value: unknown): string {
  if (isList(value)) return "a list";
  const name = Object.prototype.toString.call(value).slice("[object ".length, -1);
  const kinds: Record<string, string> = {
    String: "text",
    Number: "a number",
    Boolean: "true or false",
    Null: "null",
    Object: "an object",
  };
  return typeof value === "function" ? "a function" : (kinds[name] ?? `a ${name}`);
}

function valueText(value: unknown, digits = 17): string {
  const plain = (_: string, item: unknown): unknown => {
    if (typeof item === "number") return Number(item.toPrecision(digits));
    if (item instanceof Map || item instanceof Set) return [...item];
    if (typeof item === "bigint" || item instanceof RegExp || item instanceof Error) return String(item);
    return isList(item) ? Array.from(item) : item;
  };
  return typeof value === "object" || typeof value === "string"
    ? JSON.stringify(value, plain)
    : String(plain("", value));
}

function sorted<T>(items: Iterable<T>): T[] {
  const order = new Intl.Collator("en", { numeric: true });
  return [...items].sort((one, other) => order.compare(valueText(one), valueText(other)));
}

/**
 * A value's parts, each with its step in a path. A value with no visible parts, such as a promise, equals only itself.
 */
export function partsOf(value: unknown): [step: string, part: unknown][] | undefined {
  if (isList(value)) return Array.from(value, (item, index) => [`[${index}]`, item]);
  if (value instanceof Set) return partsOf(sorted(value));
  if (value instanceof Map) return sorted(value.keys()).map((key) => [`.get(${valueText(key)})`, value.get(key)]);
  if (value instanceof Date || value instanceof RegExp || value instanceof Error) return [["", valueText(value)]];
  if (!isObject(value) || kindOf(value) !== "an object") return undefined;
  return Object.keys(value)
    .sort()
    .map((key) => [`.${key}`, value[key]]);
}

/** The first place at which two values differ. */
export function firstMismatch(ours: unknown, theirs: unknown, within: number, path = ""): Mismatch | undefined {
  const here = { path, ours, theirs };
  // A mean of no cases is NaN in a cell, and null in a score.
  if (Number.isNaN(ours)) return theirs === null || theirs === undefined ? undefined : here;
  if (ours === theirs) return undefined;
  if (typeof ours === "number" && typeof theirs === "number")
    return Math.abs(ours - theirs) <= within ? undefined : here;
  const [ourParts, theirParts] = [ours, theirs].map(partsOf);
  if (!ourParts || ourParts.length !== theirParts?.length || kindOf(ours) !== kindOf(theirs)) return here;
  for (const [index, [step, part]] of ourParts.entries()) {
    const [theirStep, theirPart] = theirParts[index] ?? [];
    const difference = step === theirStep ? firstMismatch(part, theirPart, within, path + step) : here;
    if (difference) return difference;
  }
  return undefined;
}

export function brief(value: unknown, digits = 4): string {
  const text = valueText(value, digits);
  return text.length > 70 ? `${text.slice(0, 67)}…` : text;
}

export function describeMismatch({ path, ours, theirs }: Mismatch): string {
  const where = path && `at ${path}, `;
  if (Array.isArray(ours) && Array.isArray(theirs))
    return `${where}this cell gets a list of ${ours.length}, and it should get a list of ${theirs.length}`;
  if (brief(ours) === brief(theirs) && kindOf(ours) !== kindOf(theirs))
    return `${where}this cell gets ${kindOf(ours)}, and it should get ${kindOf(theirs)}`;
  const digits = brief(ours) === brief(theirs) ? 12 : 4;
  return `${where}this cell gets ${brief(ours, digits)}, and it should get ${brief(theirs, digits)}`;
}
