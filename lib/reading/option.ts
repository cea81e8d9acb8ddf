// Chooses the option that a reply votes for, among those that it states.
import { letterAt } from "../questions/question.js";
import { byLetter, choicesOf, type Choices } from "./choices.js";
import { concludedOption } from "./conclusion.js";
import { withoutListLetters } from "./lists.js";
import * as forms from "./option-forms.js";
import { secondThoughts } from "./own.js";
import { statementsIn, type Form, type Statement } from "./statements.js";

/** A capital that stands as a word, and is not the "A" or "I" that opens a phrase. */
const LETTER_IN_PROSE = /\b(?:[B-HJ]|[AI](?! \p{Ll}|['’]))\b/gu;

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
  const text = lettered ? withoutListLetters(reply) : reply;
  const chosen = chosenOption(text, choices, isCutOff);
  if (!chosen) return undefined;
  const afterwards = lastMentioned(secondThoughts(text.slice(chosen.end)), choices);
  return afterwards === undefined || afterwards === chosen.vote ? chosen : { ...chosen, vote: null };
}
