// Where a reply states an answer. Every pattern looks only a short way, so that reading takes time in step with length.
import type { Statement } from "../../lib/debate/reading/label.js";
import { isOwn, isRejected } from "./own.js";

/** An answer, and what follows it. A null `vote` is an answer that is not one vote, such as "A or B" or "2√3". */
export interface Value {
  vote: string | null;
  rest: string;
  /** The rest, past any repeat of the option's own words. */
  remarks?: string;
}

/** The verb of "the answer must be", or the colon of "my answer:". */
export const DECLARES = String.raw`[ *_"']{0,5}(?:(?:is|would be|must be|should be|remains)\b[*_]{0,2}[:：]?|[:：])(?: ?\})?`;

/** Words that lead to an answer and leave it standing: "I'm going with", "most likely". */
export const HEDGE =
  /^[ *_]*(?:(?:I(?:['’](?:m|d|ll)| am| would| will)? (?:go(?:ing)? with|say|think|believe|guess|choose|pick)|it(?:['’]s| is)|most likely|likely|probably|definitely|clearly|still|indeed|therefore|also|again|now|the same|unchanged|consistent|as)\b[,:]?\s){1,3}/i;

/** A way to state an answer. */
export interface Form {
  marker: RegExp;
  /** Reads the answer in the text after the marker. Undefined where none is given there. */
  read(after: string, marker: string): Value | undefined;
}

/**
 * The mind's own answers in one form, from a place onward, without those that it rejects.
 * `read` is given the next `reach` characters.
 */
export function statementsIn(text: string, form: Form, reach: number, from = 0): Statement[] {
  const statements: Statement[] = [];
  form.marker.lastIndex = Math.max(0, from);
  for (let match; (match = form.marker.exec(text));) {
    const { 0: marker, index: start } = match;
    if (marker === "") form.marker.lastIndex++;
    const after = text.slice(start + marker.length, start + marker.length + reach);
    const value = form.read(after, marker);
    const before = text.slice(Math.max(0, start - 160), start);
    if (value && !isRejected(value.remarks ?? value.rest) && isOwn(before, marker))
      statements.push({ vote: value.vote, start, end: start + marker.length + after.length - value.rest.length });
  }
  return statements;
}
