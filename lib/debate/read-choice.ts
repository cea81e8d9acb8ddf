// Reads the option that a piece of text starts with: "**B**", "\boxed{C}", "(d) 14" or "13".
import { letterAt, LETTERS } from "../questions/question.js";

export type AnswerWith = "letter" | "text";

export interface Choice {
  vote: string;
  /** What follows the option. */
  rest: string;
}

const OPENING = /^(?:\\(?:boxed|text\w*|math\w*)|\\[([]|[\s*_`$([{<"'“‘（【]|(?:option|choice|letter)\s)/i;
const CLOSING = /^(?:\\[)\]]|[*_`$)\]}>"'”’）】])+/;
const WORD_GOES_ON = /^(?:[\p{L}\p{N}]|['’]\p{L}|[.,]\d|\.\p{L}\.)/u;
const ALTERNATIVE =
  /^(?:[-–](?=\S)|[ \t]*(?:[,/&|]|[,(]?[ \t]*(?:or|and|to)\b))[ \t]*(?:(?:maybe|perhaps|possibly)\b)?[ \t]*/i;
const AFTER_A_LETTER = /^ +(?:or|and|is|was|because|since|as|with|which|seems|reason)\b/i;

/** The text, and then the text with each leading decoration taken off in turn. */
function unwrappings(text: string): string[] {
  const stages = [text];
  for (let rest = text, match; stages.length < 40 && (match = OPENING.exec(rest));)
    stages.push((rest = rest.slice(match[0].length)));
  return stages;
}

function byLetter(text: string, options: readonly string[]): Choice | undefined {
  const bare = unwrappings(text).at(-1) ?? "";
  const [vote, rest] = [bare.charAt(0).toUpperCase(), bare.slice(1)];
  if (!vote || !LETTERS.slice(0, options.length).includes(vote) || WORD_GOES_ON.test(rest) || /^-\p{L}{2}/u.test(rest))
    return undefined;
  const isWord = "AI".includes(vote) && /^ +\p{Ll}/u.test(rest) && !AFTER_A_LETTER.test(rest);
  return isWord ? undefined : { vote, rest: rest.replace(CLOSING, "") };
}

function byText(text: string, options: readonly string[]): Choice | undefined {
  const labels = options.map((option) => option.replace(/\s+/g, " ").trim().toLowerCase());
  for (const stage of unwrappings(text)) {
    const fitting = labels.filter(
      (label) =>
        label && stage.slice(0, label.length).toLowerCase() === label && !WORD_GOES_ON.test(stage.slice(label.length)),
    );
    const [longest, twin] = fitting.sort((one, other) => other.length - one.length);
    if (longest === undefined) continue;
    return longest === twin
      ? undefined
      : { vote: letterAt(labels.indexOf(longest)), rest: stage.slice(longest.length).replace(CLOSING, "") };
  }
  return undefined;
}

function endsThere(rest: string): boolean {
  return /^[ \t]*(?:[.\n]|$)/.test(rest);
}

/** In "B) 12" the 12 belongs to the answer and not to the reason, whichever option it is. */
function withoutEcho(choice: Choice, options: readonly string[]): Choice {
  const echo = /^[ \t]*\n/.test(choice.rest) ? undefined : byText(choice.rest.replace(/^[ \t]*[.:=–—-]?/, ""), options);
  return echo && (endsThere(echo.rest) || ALTERNATIVE.test(echo.rest)) ? { ...choice, rest: echo.rest } : choice;
}

function firstChoice(text: string, options: readonly string[], answerWith: AnswerWith): Choice | undefined {
  const value = byText(text, options);
  if (answerWith === "text") return value;
  const letter = byLetter(text, options);
  // An option such as "B cells" or "C. elegans" only looks as if it began with a letter.
  if (letter && !(value && value.rest.length < letter.rest.length && endsThere(value.rest)))
    return withoutEcho(letter, options);
  const named =
    value && /^[ \t]*(?:[([]|[,–—-]?[ \t]*option\b)/i.test(value.rest)
      ? byLetter(value.rest.replace(/^[ \t,–—-]+/, ""), options)
      : undefined;
  return named ?? value;
}

/** The one option that the text opens with. "A or B" and "12-13" give none. */
export function readChoice(text: string, options: readonly string[], answerWith: AnswerWith): Choice | undefined {
  const choice = firstChoice(text, options, answerWith);
  const joint = choice && ALTERNATIVE.exec(choice.rest)?.[0];
  if (!choice || !joint) return choice;
  const after = choice.rest.slice(joint.length);
  // A letter stands against a count, so only a second letter can put it in doubt.
  const isLetter = answerWith === "letter" && byLetter(text, options) !== undefined;
  const rival = /^\s*\n/.test(after)
    ? undefined
    : isLetter
      ? byLetter(after, options)
      : firstChoice(after, options, answerWith);
  return rival && rival.vote !== choice.vote ? undefined : choice;
}

/** The letter that a reply opens with, where it stands apart from any sentence: "B) 12", but not "B is too low". */
export function readBareLetter(text: string, options: readonly string[]): Choice | undefined {
  const letter = byLetter(text, options);
  const standsApart = /^[^\p{L}\p{N}]*(?:boxed\{)?\p{L}(?! +\p{L})/u.test(text);
  return letter && standsApart ? readChoice(text, options, "letter") : undefined;
}
