// The option that a text opens with, however it is written: "**B**", "\boxed{C}", "(d) 14" or "13".
import { ensure } from "../../lib/lists.js";
import { letterAt, LETTERS } from "../../lib/questions/question.js";
import type { Value } from "./statements.js";

/** A question's options, as replies name them. */
export interface Choices {
  /** Each option's text, in lower case and without its full stop. */
  texts: string[];
  /** Whether minds were shown letters. */
  lettered: boolean;
  /** The letters to look for in prose, as a range such as "A-J". */
  letters: string;
  /** A letter that prose marks as an option's: "(B)", "(B, C)", "B)" and "option B", but not "P(B)" or "(vitamin B)". */
  marked: RegExp;
}

/** Prose is searched for A to J at least, since a reply that names an option which isn't there is in doubt. */
const LEAST_LETTERS = 10;

/** A pattern that depends on the range of letters. It is built once for each range, and not for each reply. */
export function forLetters(build: (letters: string) => RegExp): (letters: string) => RegExp {
  const built = new Map<string, RegExp>();
  return (letters) => ensure(built, letters, () => build(letters));
}

export const markPattern = forLetters((letters) => {
  const forms = [
    String.raw`\((?<![\w)].)[${letters}](?=[),-]| ?[+&]| and | or )`,
    String.raw`[${letters}](?=\))(?<![^\s*"].)(?<!\([^()\n]{0,80}.)`,
    String.raw`(?:[Oo]ption|[Cc]hoice)(?<!\w.{6}) [${letters}]\b`,
  ];
  return new RegExp(forms.join("|"), "g");
});

export function choicesOf(options: readonly string[], lettered: boolean): Choices {
  const texts = options.map((option) => option.replace(/\s+/g, " ").trim().toLowerCase());
  const letters = `A-${letterAt(Math.min(LETTERS.length, Math.max(LEAST_LETTERS, options.length)) - 1)}`;
  return {
    texts: texts.map((text) => text.replace(/(?<=[^.])\.$/, "")),
    lettered,
    letters,
    marked: markPattern(letters),
  };
}

/** One piece of decoration before an answer: "**", "\text", "(", "Option ", or a prompt's placeholder "(X)". */
const OPENING =
  /^(?:\(X\)(?: ?[:=–—]| ?- )?|\\(?:boxed|fbox|text\w*|math\w*)|\\[([]|[\s*_`$([{<"'“‘（【]|(?:option|choice|letter)\s)/i;
/** The decoration after it: "})**". */
const CLOSING = /^(?:\\[)\]]|[*_`$)\]}>"'”’）】])+/;
/** The rest of "Because", "I'm", "12.5" or "e.g.". */
const WORD_GOES_ON = /^(?:[\p{L}\p{N}]|['’]\p{L}|[.,]\d|\.\p{L}\.)/u;
/** What joins two answers: "A or B", "A, C", "12-13". */
const ALTERNATIVE = /^(?:[-–](?=\S)| ?(?:[,(]? ?(?:or|and|to)\b|[,/&|+])) ?(?:(?:maybe|perhaps|possibly)\b)? ?/i;
/** Words that can follow an answer, but not the article "a" or the "no" of "no longer". */
const AFTER_AN_ANSWER = /^ (?:or|and|is|was|because|since|as|with|which|seems|reason|the|an?|it|there|this)\b/i;
/** The rest of "3 × 10^8", "2\sqrt{3}" or "12,\!000". */
const NUMBER_GOES_ON =
  /^(?: ?[+*×·x/÷^−-] ?[\d({\\]| ?(?:[√π]|\\(?!text|math|q?quad)[a-z]{2})|(?:,?\\[!,]|\{,\})\d|!\S)/;
/** The rest of "E = mc^2", "B_1" or "A \cup B". */
const FORMULA_GOES_ON = /^(?:[\^_][^\W_]| ?[=+] ?\S| ?\\(?!text|math|q?quad)[a-z]{2})/;
/** A number that is no option's text, where an option's letter follows it: the "13" of "13 \, (A)". */
const NUMBER_BEFORE_LETTER = /^-?\d[\d.,/]*(?: ?\\?%)?(?: |\\[, ]){1,3}(?=\([A-Z]\))/;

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

function endsThere(rest: string): boolean {
  return /^ ?(?:[.\n]|$)/.test(rest);
}

function opensWith(text: string, words: string): boolean {
  const isSame =
    words !== "" &&
    text.charAt(0).toLowerCase() === words.charAt(0) &&
    text.slice(0, words.length).toLowerCase() === words;
  return isSame && !WORD_GOES_ON.test(text.slice(words.length));
}

/** The letter is the start of something else: "A careful count", "D-dimer", "B cells do", "E = mc^2". */
function beginsPhrase(bare: string, choices: Choices): boolean {
  const rest = bare.slice(1);
  const echo = byText(rest.replace(/^ ?=/, ""), choices);
  if (FORMULA_GOES_ON.test(rest)) return !echo;
  if (AFTER_AN_ANSWER.test(rest) || echo?.vote === bare.charAt(0).toUpperCase()) return false;
  const twoWords = /^. \p{L}+/u.exec(bare)?.[0].toLowerCase() ?? "";
  const isTerm = /^-\p{L}{2}/u.test(rest) || choices.texts.some((text) => opensWith(text, twoWords));
  return isTerm || /^[AI] (?:["\p{L}]|\d+[ -]\p{Ll})/iu.test(bare);
}

/** Prompts ask for an answer "in the form (X)". That is a placeholder, unless the question has an option X. */
export function hasOptionX({ texts }: Choices): boolean {
  return texts.length > LETTERS.indexOf("X");
}

export function byLetter(given: string, choices: Choices): Value | undefined {
  const text = hasOptionX(choices) ? given.replace(/^(\W*)\(X\)/, "$1[X]") : given;
  const bare = unwrappings(text).at(-1) ?? "";
  const vote = bare.charAt(0).toUpperCase();
  const isLetter = vote !== "" && LETTERS.slice(0, choices.texts.length).includes(vote);
  if (!isLetter || WORD_GOES_ON.test(bare.slice(1)) || beginsPhrase(bare, choices)) return undefined;
  return { vote, rest: bare.slice(1).replace(CLOSING, "") };
}

function byText(text: string, { texts }: Choices): Value | undefined {
  for (const stage of unwrappings(text)) {
    const fitting = texts.filter((option) => opensWith(stage, option));
    const [longest, twin] = fitting.sort((one, other) => other.length - one.length);
    if (longest === undefined) continue;
    const rest = stage.slice(longest.length);
    const goesOn = /[\d!]$/.test(longest) ? NUMBER_GOES_ON.test(rest) : /\p{L}$/u.test(longest) && runsOn(rest);
    if (longest === twin || goesOn) return undefined;
    return { vote: letterAt(texts.indexOf(longest)), rest: rest.replace(CLOSING, "") };
  }
  return undefined;
}

/** What joins a letter to its option's text. */
const BEFORE_ECHO = /^ ?[.:=–—-]?/;

/** In "B) 12" the 12 belongs to the answer and not to the reason, whichever option it is. */
function withoutEcho(value: Value, choices: Choices): Value {
  const echo = /^ ?\n/.test(value.rest) ? undefined : byText(value.rest.replace(BEFORE_ECHO, ""), choices);
  return echo && (endsThere(echo.rest) || ALTERNATIVE.test(echo.rest)) ? { ...value, rest: echo.rest } : value;
}

/** What the mind says of an answer: all that follows it, past its option's own words or their first clause. */
export function remarksOn({ vote, rest }: Value, { texts }: Choices): string {
  const whole = texts[LETTERS.indexOf(vote ?? "?")] ?? "";
  const [firstClause = ""] = whole.split(/[,:;] /);
  for (const stage of unwrappings(rest.replace(BEFORE_ECHO, "").replace(/\n.*/s, ""))) {
    const echo = [whole, firstClause].find((words) => opensWith(stage, words));
    if (echo) return rest.slice(rest.indexOf(stage) + echo.length).replace(CLOSING, "");
  }
  return rest;
}

function firstOption(text: string, choices: Choices): Value | undefined {
  const value = byText(text, choices);
  if (!choices.lettered) return value;
  const letter = byLetter(text, choices);
  // An option such as "B cells" or "C. elegans" only looks as if it began with a letter.
  if (letter && !(value && value.rest.length < letter.rest.length && endsThere(value.rest)))
    return withoutEcho(letter, choices);
  const bare = unwrappings(text).at(-1) ?? "";
  if (!value && NUMBER_BEFORE_LETTER.test(bare)) return byLetter(bare.replace(NUMBER_BEFORE_LETTER, ""), choices);
  const isNamed = value && /^ ?(?:[([]|[,–—-]? ?option\b)/i.test(value.rest);
  return (isNamed && byLetter(value.rest.replace(/^[ ,–—-]+/, ""), choices)) || value;
}

/** The one option that the text opens with. "A or B" and "12-13" are not one vote. */
export function soleOption(text: string, choices: Choices): Value | undefined {
  const value = firstOption(text, choices);
  const joint = value && ALTERNATIVE.exec(value.rest)?.[0];
  if (!value || !joint) return value;
  const after = value.rest.slice(joint.length);
  if (/^\s*\n/.test(after)) return value;
  // A letter stands against a count, so only a second letter can put it in doubt.
  const rival = choices.lettered && byLetter(text, choices) ? byLetter(after, choices) : firstOption(after, choices);
  return rival && rival.vote !== value.vote ? { vote: null, rest: rival.rest } : value;
}

/** The letters that prose marks as options'. */
export function markedLetters(prose: string, { texts, lettered, marked }: Choices): string[] {
  const letters = lettered ? (prose.match(marked) ?? []).map((mark) => mark.slice(-1)) : [];
  return letters.filter((letter) => LETTERS.indexOf(letter) < texts.length);
}
