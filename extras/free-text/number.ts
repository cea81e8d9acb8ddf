// Chooses the number that a reply votes for, among those that it states.
import type { Statement } from "../../lib/debate/reading/label.js";
import { closingResult } from "./closing.js";
import { BOX, numeralsIn, plainMaths } from "./maths.js";
import { FINAL_QUANTITY, FORMS, openingNumber, REACH } from "./number-forms.js";
import { secondThoughts } from "./own.js";
import { statementsIn } from "./statements.js";

/** What stands between the two halves of one answer: "\boxed{3} and \boxed{-5}". */
const CONJUNCTION = /^(?:,|,? ?(?:and|or))(?: ?[a-z] ?=)?$/i;
/** "Answer: 16 - 3 = 13" and "Answer: 16 eggs are laid" may be only a first step, so they give way to a later result. */
const FIRST_STEP = /\d.*=|\d(?: \p{L}+){3}/u;

/** So does "Answer: 16 - 3", which is yet to be worked out. */
const SUM = /\d ?[-+*/×÷] ?\(?\d/;

/** The mind goes on, "Wait, …", and ends on another number. */
function isTakenBack(text: string, { vote, end }: Statement): boolean {
  const last = numeralsIn(plainMaths(secondThoughts(text.slice(end)))).at(-1);
  return last !== undefined && last.value !== vote;
}

function isHalfOfPair(text: string, last: Statement, previous: Statement | undefined): boolean {
  if (!previous || previous.vote === last.vote || last.start - previous.end > 40) return false;
  return CONJUNCTION.test(plainMaths(text.slice(previous.end, last.start)));
}

/** The cap may have taken the number's last digits, unless a box closed on it. */
function mayBeCut(text: string, { end }: Statement): boolean {
  return /^[., ]{0,2}$/.test(text.slice(end)) && !/\{[^{]*\}$/.test(text.slice(-REACH));
}

function mayBeFirstStep(text: string, { vote, start, end }: Statement): boolean {
  const words = text.slice(start, end);
  return (FIRST_STEP.test(words) || (vote === null && SUM.test(words))) && words.search(BOX) < 0;
}

/** The last number that is boxed, labelled or declared. Failing that, the result that closes a reply. */
export function statedNumber(text: string, isCutOff: boolean): Statement | undefined {
  const firm = FORMS.flatMap((form) => statementsIn(text, form, REACH));
  const stated = [...firm, ...statementsIn(text, FINAL_QUANTITY, REACH)];
  stated.sort((one, other) => one.end - other.end || other.start - one.start);
  const last = stated.at(-1) ?? openingNumber(text);
  if (!last) return isCutOff ? undefined : closingResult(text);

  const inDoubt = { ...last, vote: null };
  if (isTakenBack(text, last) || isHalfOfPair(text, last, stated.at(-2))) return inDoubt;
  if (isCutOff) return mayBeCut(text, last) ? inDoubt : last;
  if (firm.some(({ vote }) => vote === last.vote) && !mayBeFirstStep(text, last)) return last;

  // What may be only a step gives way to a later conclusion.
  const closing = closingResult(text);
  if (!closing || closing.start < last.end || closing.vote === last.vote) return last;
  return closing.concludes ? closing : inDoubt;
}
