// Turns a reply into a vote and a reason. The rules are in docs/protocol.md; raise READER when one changes.
import { distinct } from "../lists.js";
import { letterAt, lettersOf } from "../questions/question.js";
import { readBareLetter, readChoice, type AnswerWith, type Choice } from "./read-choice.js";

export const READER = 1;
const REASON_WORDS = 25;

export interface Answer {
  /** An option's letter, or null for a missing vote. */
  vote: string | null;
  /** As other minds see it: on one line, and 25 words at most. */
  reason: string;
}

interface Found extends Choice {
  start: number;
}

const THINKING = /<(\/?)(?:think|thinking|thought)>/gi;
const FULL_WIDTH = /[Ａ-Ｚａ-ｚ０-９]/g;
const LABEL =
  /^(?:[ \t>#*_`"$([{<•+-]|\d\.|\\\w{4,6}\{|\\[([]){0,20}(?:(?:final|correct)[ _]){0,2}answer(?![a-z])[ \t*_`"}\]>]{0,9}(?:[:：=]|[–—-](?=\s)|is\b:?)?\}?/gim;
const DECLARATION =
  /\b(?:answer|correct (?:option|choice))[ \t*_]{0,5}(?:(?:is|would be|must be|should be|remains)\b[:：]?|[:：])|\bI (?:choose|pick|select)\b|(?=\\boxed\{)/gi;
const ANOTHER_MINDS = /\b(?:mind \d+(?:['’]s)?|their|previous|earlier)(?: \w+)?:? *["“]?$/i;

/** The reply without its thinking blocks. A block may lack either of its tags. */
export function withoutThinking(text: string): string {
  let [kept, from, inside] = ["", 0, false];
  for (const tag of text.matchAll(THINKING)) {
    const closes = tag[1] === "/";
    if (!inside) kept = closes ? "" : kept + text.slice(from, tag.index);
    [from, inside] = [tag.index + tag[0].length, !closes];
  }
  return inside ? kept : kept + text.slice(from);
}

function choicesAfter(pattern: RegExp, text: string, options: readonly string[], answerWith: AnswerWith): Found[] {
  return [...text.matchAll(pattern)].flatMap((match) => {
    const choice = readChoice(text.slice(match.index + match[0].length), options, answerWith);
    return choice ? [{ ...choice, start: match.index }] : [];
  });
}

function decidingAnswer(text: string, options: readonly string[], answerWith: AnswerWith): Found | undefined {
  const labelled = choicesAfter(LABEL, text, options, answerWith).at(-1);
  if (labelled) return labelled;
  const declared = choicesAfter(DECLARATION, text, options, answerWith).filter(
    ({ start }) => !ANOTHER_MINDS.test(text.slice(Math.max(0, start - 40), start)),
  );
  if (declared.length > 0) return distinct(declared.map(({ vote }) => vote)).length === 1 ? declared[0] : undefined;
  const opening = readChoice(text, options, answerWith);
  const standsAlone = opening && /^[ \t.]*(?:\n|$)/.test(opening.rest);
  const bare = standsAlone ? opening : answerWith === "letter" ? readBareLetter(text, options) : undefined;
  return bare && { ...bare, start: 0 };
}

function reasonWords(text: string): string[] {
  const bare = text.replace(/^(?:[\s.,:;*_`$)\]}–—]|-(?!\d))+/, "").replace(/^reason[ *_]*[:：][ *_]*/i, "");
  return /[\p{L}\p{N}]/u.test(bare) ? bare.split(/[\s\u0085]+/).filter(Boolean) : [];
}

function sentenceBefore(text: string, start: number): string {
  const sentences = text.slice(0, start).split(/(?<=[.!?])\s|\n/);
  // The last piece is the opening of the answer's own sentence.
  return sentences.slice(0, -1).findLast((sentence) => sentence.trim()) ?? "";
}

/** As `readReply`, and says whether the reason had to be cut. */
export function readAnswer(
  reply: string,
  options: readonly string[],
  answerWith: AnswerWith,
): Answer & { long: boolean } {
  const text = withoutThinking(reply)
    .replace(/\r\n?/g, "\n")
    .replace(FULL_WIDTH, (wide) => wide.normalize("NFKC"))
    .trim();
  const found = decidingAnswer(text, options, answerWith);
  if (!found) return { vote: null, reason: "", long: false };
  const following = reasonWords(found.rest);
  const words = following.length > 0 ? following : reasonWords(sentenceBefore(text, found.start));
  return { vote: found.vote, reason: words.slice(0, REASON_WORDS).join(" "), long: words.length > REASON_WORDS };
}

export function readReply(text: string, options: readonly string[], answerWith: AnswerWith = "letter"): Answer {
  const { vote, reason } = readAnswer(text, options, answerWith);
  return { vote, reason };
}

/** The rival reading: only a line in the exact form "ANSWER: X" counts. */
export function readExactly(text: string, options: readonly string[], answerWith: AnswerWith): string | null {
  const forms = (answerWith === "text" ? options : lettersOf(options)).map((value) => `ANSWER: ${value}`);
  const places = withoutThinking(text)
    .split("\n")
    .map((line) => forms.indexOf(line.trim()));
  const place = places.findLast((found) => found >= 0);
  return place === undefined ? null : letterAt(place);
}
