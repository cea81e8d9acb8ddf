// A user's own rule for finding the answer. RE2 never backtracks, so no pattern can hang a run.
import { RE2JS } from "re2js";
import * as z from "zod";
import { messageOf } from "../../lib/errors.js";

/** Each search takes time in step with the pattern's size and the reply's length, so these bound the whole. */
const MOST_INSTRUCTIONS = 2000;
const MOST_MATCHES = 2000;

/** Why a pattern can't be an `answerPattern`. */
export function patternProblem(pattern: string): string | undefined {
  try {
    const compiled = RE2JS.compile(pattern);
    if (compiled.groupCount() === 0) return 'needs brackets around the answer, as in "<answer>(.*?)</answer>"';
    return compiled.programSize() > MOST_INSTRUCTIONS ? "is too large: use fewer counted repeats" : undefined;
  } catch (error) {
    return `is not a pattern in RE2's syntax, which has no lookaround or backreference (${messageOf(error)})`;
  }
}

export const answerPattern = z.string({ error: "must be text, so put it in quotes" }).superRefine((own, context) => {
  const message = patternProblem(own);
  if (message) context.addIssue({ code: "custom", message });
});

/** A log reads every reply by one pattern. */
let latest: RE2JS | undefined;

/** The first group of the last match, and where that match starts and ends. */
export function lastMatch(pattern: string, text: string): { held: string; start: number; end: number } | undefined {
  if (latest?.pattern() !== pattern) latest = RE2JS.compile(pattern);
  const matcher = latest.matcher(text);
  let last;
  for (let matches = 0; matcher.find(); matches++) {
    if (matches === MOST_MATCHES) return undefined;
    last = { held: matcher.group(1) ?? "", start: matcher.start(), end: matcher.end() };
  }
  return last;
}
