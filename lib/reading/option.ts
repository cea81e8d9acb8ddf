// Finds the option that a reply votes for: "**B**", "\boxed{C}", "(d) 14" or "13".
import { distinct } from "../lists.js";
import { letterAt, LETTERS } from "../questions/question.js";
import { secondThoughts } from "./own.js";
import { DECLARES, HEDGE, LABEL, statementsIn, type Statement, type Value } from "./statements.js";

/** "The answer is", "the best choice is", "I pick" */
const DECLARATION = new RegExp(
  String.raw`\b(?:answer|(?:correct|best|right) (?:option|choice))${DECLARES}|\bI (?:choose|pick|select)\b|答案[是为:：]`,
  "gi",
);
/** "\boxed", whose brace is left to be read as decoration. */
const BOX = /\\(?:boxed|fbox)(?=\{)/g;
/** One piece of decoration before an answer: "**", "\text", "(", "Option ". */
const OPENING = /^(?:\\(?:boxed|fbox|text\w*|math\w*)|\\[([]|[\s*_`$([{<"'“‘（【]|(?:option|choice|letter)\s)/i;
/** The decoration after it: "})**". */
const CLOSING = /^(?:\\[)\]]|[*_`$)\]}>"'”’）】])+/;
/** The rest of "Because", "I'm", "12.5" or "e.g.". */
const WORD_GOES_ON = /^(?:[\p{L}\p{N}]|['’]\p{L}|[.,]\d|\.\p{L}\.)/u;
/** What joins two answers: "A or B", "A, C", "12-13". */
const ALTERNATIVE = /^(?:[-–](?=\S)| ?(?:[,/&|]|[,(]? ?(?:or|and|to)\b)) ?(?:(?:maybe|perhaps|possibly)\b)? ?/i;
/** Words that can follow an answer, but not the article "a" or the "no" of "no longer". */
const AFTER_AN_ANSWER = /^ (?:or|and|is|was|because|since|as|with|which|seems|reason|the|an?|it|there|this)\b/i;
/** The rest of "3 × 10^8", "2\sqrt{3}" or "12,\!000". */
const NUMBER_GOES_ON = /^(?: ?[+*×·x/÷^−-] ?[\d({\\]| ?(?:[√π]|\\(?!text|math|q?quad)[a-z]{2})|(?:,?\\[!,]|\{,\})\d)/;
/** The rest of "E = mc^2", "B_1" or "A \cup B". */
const FORMULA_GOES_ON = /^(?:[\^_][^\W_]| ?[=+] ?\S| ?\\(?!text|math|q?quad)[a-z]{2})/;
/** A capital that stands as a word, and is not the "A" or "I" that opens a phrase. */
const LETTER_IN_PROSE = /\b(?:[B-HJ]|[AI](?! \p{Ll}|['’]))\b/gu;

/** The text, and then the text with each leading decoration taken off in turn. */
function unwrappings(text: string): string[] {
  const stages = [text];
  for (let rest = text, match; stages.length < 40 && (match = OPENING.exec(rest));)
    stages.push((rest = rest.slice(match[0].length)));
  return stages;
}

function runsOn(rest: string): boolean {
  return /^ \p{Ll}/u.test(rest) && !AFTER_AN_ANSWER.test(rest);
}

function byLetter(text: string, options: readonly string[]): Value | undefined {
  const bare = unwrappings(text).at(-1) ?? "";
  const vote = bare.charAt(0).toUpperCase();
  const rest = bare.slice(1);
  if (!vote || !LETTERS.slice(0, options.length).includes(vote) || WORD_GOES_ON.test(rest)) return undefined;
  const isWord = /^-\p{L}{2}/u.test(rest) || ("AI".includes(vote) && runsOn(rest));
  const isFormula = FORMULA_GOES_ON.test(rest) && !byText(rest.replace(/^ ?=/, ""), options);
  return isWord || isFormula ? undefined : { vote, rest: rest.replace(CLOSING, "") };
}

function byText(text: string, options: readonly string[]): Value | undefined {
  const labels = options.map((option) => option.replace(/\s+/g, " ").trim().toLowerCase());
  for (const stage of unwrappings(text)) {
    const fitting = labels.filter(
      (label) =>
        label && stage.slice(0, label.length).toLowerCase() === label && !WORD_GOES_ON.test(stage.slice(label.length)),
    );
    const [longest, twin] = fitting.sort((one, other) => other.length - one.length);
    if (longest === undefined) continue;
    const rest = stage.slice(longest.length);
    const goesOn = /\d$/.test(longest) ? NUMBER_GOES_ON.test(rest) : /\p{L}$/u.test(longest) && runsOn(rest);
    if (longest === twin || goesOn) return undefined;
    return { vote: letterAt(labels.indexOf(longest)), rest: rest.replace(CLOSING, "") };
  }
  return undefined;
}

function endsThere(rest: string): boolean {
  return /^ ?(?:[.\n]|$)/.test(rest);
}

/** In "B) 12" the 12 belongs to the answer and not to the reason, whichever option it is. */
function withoutEcho(value: Value, options: readonly string[]): Value {
  const echo = /^ ?\n/.test(value.rest) ? undefined : byText(value.rest.replace(/^ ?[.:=–—-]?/, ""), options);
  return echo && (endsThere(echo.rest) || ALTERNATIVE.test(echo.rest)) ? { ...value, rest: echo.rest } : value;
}

function firstOption(text: string, options: readonly string[], lettered: boolean): Value | undefined {
  const value = byText(text, options);
  if (!lettered) return value;
  const letter = byLetter(text, options);
  // An option such as "B cells" or "C. elegans" only looks as if it began with a letter.
  if (letter && !(value && value.rest.length < letter.rest.length && endsThere(value.rest)))
    return withoutEcho(letter, options);
  const isNamed = value && /^ ?(?:[([]|[,–—-]? ?option\b)/i.test(value.rest);
  return (isNamed && byLetter(value.rest.replace(/^[ ,–—-]+/, ""), options)) || value;
}

/** The one option that the text opens with. "A or B" and "12-13" are not one vote. */
function soleOption(text: string, options: readonly string[], lettered: boolean): Value | undefined {
  const value = firstOption(text, options, lettered);
  const joint = value && ALTERNATIVE.exec(value.rest)?.[0];
  if (!value || !joint) return value;
  const after = value.rest.slice(joint.length);
  if (/^\s*\n/.test(after)) return value;
  // A letter stands against a count, so only a second letter can put it in doubt.
  const rival = lettered && byLetter(text, options) ? byLetter(after, options) : firstOption(after, options, lettered);
  return rival && rival.vote !== value.vote ? { vote: null, rest: rival.rest } : value;
}

/** An option alone on the first line, a letter that opens the reply, or a letter that closes it. */
function bareOptions(text: string, options: readonly string[], lettered: boolean, reach: number): Statement[] {
  const standsAlone = (rest: string): boolean => /^[ .]{0,9}(?:\n|$)/.test(rest);
  const readOpening = (line: string): Value | undefined => {
    const value = soleOption(line, options, lettered);
    if (!value || standsAlone(value.rest)) return value;
    // Prose after an A or an I is as likely a list, or the answer to a "Q:", as a vote.
    const standsApart = /^[^\p{L}\p{N}]*(?:boxed\{)?[B-HJ](?! \p{L})/u.test(line);
    return lettered && standsApart && byLetter(line, options) ? value : undefined;
  };
  const readClosing = (line: string): Value | undefined => {
    const value = byLetter(line, options) && soleOption(line, options, true);
    return value && standsAlone(value.rest) ? value : undefined;
  };
  const opening = statementsIn(text, { marker: /^/g, read: readOpening }, reach);
  if (!lettered) return opening;
  const closing = statementsIn(text, { marker: /\n(?=.{1,400}$)/g, read: readClosing }, reach);
  const isList = distinct([...text.matchAll(/^[ *(-]{0,4}([a-j])[.):]/gim)].map(([, item]) => item)).length > 1;
  return isList ? [] : [...opening, ...closing];
}

/** The last labelled option decides. Failing that, declarations must agree, and failing those, bare letters must. */
function chosenOption(text: string, options: readonly string[], lettered: boolean): Statement | undefined {
  const reach = 200 + 2 * Math.max(0, ...options.map(({ length }) => length));
  const read = (after: string): Value | undefined =>
    soleOption(after, options, lettered) ?? soleOption(after.replace(HEDGE, ""), options, lettered);
  const labelled = statementsIn(text, { marker: LABEL, read }, reach).at(-1);
  if (labelled) return labelled;
  const declared = [DECLARATION, BOX].flatMap((marker) => statementsIn(text, { marker, read }, reach));
  declared.sort((one, other) => one.start - other.start);
  const stated = declared.length > 0 ? declared : bareOptions(text, options, lettered, reach);
  // "The answer is B or C" leaves the matter open for a later sentence.
  const settled = stated.filter((statement) => statement.vote !== null || statement === stated.at(-1));
  return distinct(settled.map(({ vote }) => vote)).length === 1 ? settled[0] : undefined;
}

/** The last option that prose names: by its letter or, as its closing words, by its text. */
function lastMentioned(prose: string, options: readonly string[], lettered: boolean): string | undefined {
  const ending = prose.replace(/[\s.!*]+$/, "").toLowerCase();
  const place = options.findIndex((option) => ending.endsWith(` ${option.toLowerCase()}`));
  if (place >= 0) return letterAt(place);
  return lettered ? prose.match(LETTER_IN_PROSE)?.findLast((letter) => byLetter(letter, options)) : undefined;
}

export function statedOption(text: string, options: readonly string[], lettered: boolean): Statement | undefined {
  const chosen = chosenOption(text, options, lettered);
  if (!chosen) return undefined;
  const afterwards = lastMentioned(secondThoughts(text.slice(chosen.end)), options, lettered);
  return afterwards === undefined || afterwards === chosen.vote ? chosen : { ...chosen, vote: null };
}
