// Chooses the option that a reply votes for, among those that it states.
import type { Statement } from "../../lib/debate/reading/label.js";
import { letterAt } from "../../lib/questions/question.js";
import { byLetter, choicesOf, forLetters, type Choices } from "./choices.js";
import { concludedOption } from "./conclusion.js";
import * as forms from "./option-forms.js";
import { secondThoughts } from "./own.js";
import { statementsIn, type Form } from "./statements.js";

/** A capital that stands as a word, and is not the "A" or "I" that opens a phrase. */
const LETTER_IN_PROSE = /\b(?:[B-HJ-Z]|[AI](?! \p{Ll}|['’]))\b/gu;

/** The letter that opens a line: "(B) ", "- **B.** ", "2. Option B:". */
const openingLetter = forLetters((letters) => {
  const lead = String.raw`[ *(•-]{0,5}(?:\d\. [*(]{0,3})?(?:\(X\) \(?)?(?:(?:option|answer) \(?)?`;
  return new RegExp(String.raw`^(?<lead>${lead})(?<letter>[${letters}])(?<tail>[.):](?:\** \S)?)`, "gim");
});

interface Item {
  letter: string;
  /** Where the letter stands. */
  place: number;
  /** The items of one list are written alike. */
  style: string;
  /** It follows a colon, so it may open a list, but doesn't go on with one. */
  isAnnounced: boolean;
}

function itemsIn(text: string, choices: Choices): Item[] {
  const lines = [...text.matchAll(openingLetter(choices.letters))];
  return lines.map(({ index, groups: { lead = "", letter = "", tail = "" } = {} }) => ({
    letter: letter.toUpperCase(),
    place: index + lead.length,
    style: `${lead.replace(/[\d *]/g, "")}${tail.charAt(0)}${tail.length > 1 ? " text" : ""}`,
    isAnnounced: /:[\s*]*$/.test(text.slice(Math.max(0, index - 9), index)),
  }));
}

function follows(item: Item | undefined, previous: Item | undefined): boolean {
  if (!item || !previous) return false;
  return !item.isAnnounced && item.style === previous.style && item.letter > previous.letter;
}

/** A reply that lists the options votes for none by doing so. This puts "#" in place of each letter that labels an item. */
function withoutListLetters(text: string, choices: Choices): string {
  const items = itemsIn(text, choices);
  const listed = items.filter((item, place) => follows(item, items[place - 1]) || follows(items[place + 1], item));
  const starts = [0, ...listed.map(({ place }) => place + 1)];
  return starts.map((start, piece) => text.slice(start, listed[piece]?.place)).join("#");
}

/** The first of these answers, if the others agree with it. One that is left open or taken back gives way to the next. */
function agreed(text: string, statements: Statement[]): Statement | undefined {
  const standing = statements.filter(({ vote, end }, place) => {
    const next = statements[place + 1];
    return !next || (vote !== null && (vote === next.vote || !secondThoughts(text.slice(end, next.end))));
  });
  const [first] = standing;
  return first && (standing.every(({ vote }) => vote === first.vote) ? first : { ...first, vote: null });
}

/** How much of a reply's end can be its closing line. */
const TAIL = 500;

function inOrder(statements: Statement[]): Statement[] {
  return statements.sort((one, other) => one.end - other.end);
}

/** The last answer that is marked as one decides. Failing that, the answers in prose must agree. */
function chosenOption(text: string, choices: Choices, isCutOff: boolean): Statement | undefined {
  const reach = 300 + 2 * Math.max(0, ...choices.texts.map(({ length }) => length));
  const find = (form: Form, from = 0): Statement[] => inOrder(statementsIn(text, form, reach, from));

  // The end of a reply that was cut off is no closing word.
  const closing = isCutOff ? [] : find(forms.closings(text, choices), text.length - TAIL);
  const marked = inOrder([...find(forms.placeholders(choices)), ...closing]).at(-1);
  const label = find(forms.labels(choices)).at(-1);
  if (label && (!marked || marked.end <= label.end || marked.vote === label.vote)) return label;

  // A placeholder or a closing letter outweighs the prose before it, but not the prose after it.
  const from = marked?.end ?? 0;
  const declared = inOrder([
    ...find(forms.declarations(choices), from),
    ...find(forms.reversedDeclarations(choices), from),
  ]);
  const concluded = isCutOff || from === text.length ? undefined : concludedOption(text, choices, reach);
  const inProse = concluded && concluded.start >= from ? [...declared, concluded] : declared;
  return agreed(text, marked ? [marked, ...inProse] : inProse) ?? find(forms.openings(choices))[0];
}

/** The last option that prose names: by its letter or, as its closing words, by its text. */
function lastMentioned(prose: string, choices: Choices): string | undefined {
  const ending = prose.replace(/[\s.!*]+$/, "").toLowerCase();
  const place = choices.texts.findIndex((option) => ending.endsWith(` ${option}`));
  if (place >= 0) return letterAt(place);
  return choices.lettered ? prose.match(LETTER_IN_PROSE)?.findLast((letter) => byLetter(letter, choices)) : undefined;
}

export function statedOption(
  reply: string,
  options: readonly string[],
  lettered: boolean,
  isCutOff: boolean,
): Statement | undefined {
  const choices = choicesOf(options, lettered);
  const text = lettered ? withoutListLetters(reply, choices) : reply;
  const chosen = chosenOption(text, choices, isCutOff);
  if (!chosen) return undefined;
  const afterwards = lastMentioned(secondThoughts(text.slice(chosen.end)), choices);
  return afterwards === undefined || afterwards === chosen.vote ? chosen : { ...chosen, vote: null };
}
