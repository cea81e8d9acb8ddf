// The kinds of value that a setting takes, each with the message for a wrong one.
import * as z from "zod";

/** An object whose error for a misspelt key lists the keys that it does take. */
export function map<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const error = (issue: z.core.$ZodRawIssue): string | undefined =>
    issue.code === "unrecognized_keys"
      ? `there is no such setting. Allowed here: ${Object.keys(shape).join(", ")}`
      : undefined;
  return z.strictObject(shape, { error });
}

export function whole(least: number, most: number): z.ZodInt {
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

/** A number where text is wanted stays as it was typed: see `respelt`. */
export const textOrEmpty = z.string({ error: "must be text" }).trim();
export const text = textOrEmpty.min(1, "must not be empty");
export const usd = between(0, 1_000_000);
