// The values that the commands take, from their text.
import { InvalidArgumentError } from "commander";
import { PARTS, type FieldNames } from "../../extras/question-files/fields.js";
import { CrowdsError, quoted } from "../../lib/errors.js";

export function wholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError("It must be a whole number, 0 or more.");
  return Number(value);
}

export function optionCount(value: string): number {
  if (wholeNumber(value) < 2) throw new InvalidArgumentError("A question has at least 2 options.");
  return Number(value);
}

export function fractionOf(value: string): number {
  if (!/^(?:0?\.\d+|0|1(?:\.0+)?)$/.test(value))
    throw new InvalidArgumentError("It must be a share from 0 to 1, such as 0.25.");
  return Number(value);
}

export function dollarsOf(value: string): number {
  if (!/^\$?(\d+\.?\d*|\.\d+)(e-\d+)?$/.test(value))
    throw new InvalidArgumentError("It must be a number of dollars, such as 2.50.");
  return Number(value.replace("$", ""));
}

export function crowdPair(value: string): [string, string] {
  const [first, second, third] = value.split(",");
  if (!first || !second || third !== undefined)
    throw new InvalidArgumentError("It must be two crowds with a comma between them, such as C,A.");
  return [first, second];
}

/** Percentage points, as a fraction of 1. */
export function pointsOf(value: string): number {
  if (!/^[+-]?\d{1,2}(\.\d+)?$/.test(value)) throw new InvalidArgumentError("It must be in points, such as 5 or 2.5.");
  return Number(value) / 100;
}

export function commaList(parse: (value: string) => number): (list: string) => number[] {
  return (list) => list.split(",").map((value) => parse(value.trim()));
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
