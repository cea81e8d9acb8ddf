// Finds the number that a reply votes for.
import { closingResult, labelledResult, SENTENCE_END } from "./closing.js";
import { BOX, boxContents, numeralsIn, plainBox, plainMaths, soleNumber, wholeNumber } from "./maths.js";
import { secondThoughts } from "./own.js";
import { DECLARES, HEDGE, LABEL, statementsIn, type Form, type Statement, type Value } from "./statements.js";

const REACH = 300;

/** "The answer to the question is", but not the answer to a step. */
const OF_WHAT = String.raw`(?: (?:to|of|for) (?![^\n:=]{0,20}\b(?:step|part|mind|agent)\b)[^\n:=]{1,70}?)?`;
/** The space, bold and display marks between a marker and its answer. */
const GAP = /^(?:\s|\*\*|\\\[|\$\$){0,20}/;
/** Where an answer ends and its explanation begins: "18, as she sells 9", "18 (9 × 2)", "18 - Reason: …". */
const EXPLANATION =
  /[;?]|<\/\w| \| |(?<=\d)[:.](?= ?\p{L}{2})|, ?["“'](?=\p{L})|,(?! ?(?:or|and|maybe|perhaps|possibly)\b) ?(?=\p{L}{2}|I )| (?:[–—-] (?=\W*\p{L}{2})|(?:because|since|as|which|but|not|was|is (?!\W*\d)|[Rr]eason|with \S+ confidence|[Cc]onfidence)\b)|(?<=[\w%*$]) \((?!or\b|maybe\b|[a-z]\b ?[-+])(?:[^()]|\([^()]*\))*\)\W*$/u;
/** What leads from a sum to its result: "37 - 108, which is -71". */
const WORKED_OUT = /^,? which (?:is|equals|gives|simplifies to)(?= \W{0,3}\d)/;
/** "1. Multiply the rows", on a line of its own or with a "2." to come. */
const LIST = /^(?:[^\n]{0,4}\n[\s*]*\d\d?[.)] +\S|[\s*]*1[.)] .*\n+[ *]*2[.)] )/;
/** Text that opens as mathematics does. If it is not one number, it is still the mind's answer. */
const MATHEMATICS = /^[ ([{"*_<>≈~±-]*(?:[\d√π]|\\[a-z]|[a-z] ?[=<>])/;
/** An answer that there is no number. */
const NO_NUMBER = /^(?:none|no (?:real )?solutions?|undefined|unknown|n\/a|(?:it )?can(?:no|['’])t be determined)$/i;
/** A box that only echoes the prompt: \boxed{}, \boxed{answer}. */
const PLACEHOLDER = /^(?:[ ._?…-]*|\W*(?:(?:your|the|final) )*(?:answer|number|result)(?: here)?\W*)$/i;
/** What carries a box on into a sum: "\boxed{12} + 5 = 17". */
const SUM_GOES_ON = /^ ?(?:[+×÷/^]|\* |- ?\d|\\(?:times|cdot|div|pi|sqrt))/;
/** What stands between the two halves of one answer: "\boxed{3} and \boxed{-5}". */
const CONJUNCTION = /^(?:,|,? ?(?:and|or))(?: ?[a-z] ?=)?$/i;

/** "Answer: 16 - 3 = 13" and "Answer: 16 eggs are laid" may be only a first step, so they give way to a later result. */
const FIRST_STEP = /\d.*=|\d(?: \p{L}+){3}/u;

/** So does "Answer: 16 - 3", which is yet to be worked out. */
const SUM = /\d ?[-+*/×÷] ?\(?\d/;

/** The rest of the sentence after a marker, up to any explanation, in plain text. */
function clauseAfter(after: string): { clause: string; rest: string } {
  const text = after.replace(GAP, "").replace(HEDGE, "");
  const [sentence = ""] = text.split(SENTENCE_END);
  const [clause = ""] = sentence.replace(/(?<=\d)\. .*/, "").split(EXPLANATION);
  const bare = clause.replace(/[.!。,]$/, "");
  return { clause: plainMaths(bare), rest: text.slice(bare.length) };
}

/** A clause that opens with its answer. One with a box in it is left to the box. */
function readClause(after: string): Value | undefined {
  const { clause, rest } = clauseAfter(after);
  if (LIST.test(after) || clause.search(BOX) >= 0) return undefined;
  const vote = wholeNumber(clause);
  const workedOut = vote === undefined && /^[\d ()+*×/÷-]+$/.test(clause) ? WORKED_OUT.exec(rest) : null;
  if (workedOut) return readClause(rest.slice(workedOut[0].length));
  return vote !== undefined || MATHEMATICS.test(clause) || NO_NUMBER.test(clause)
    ? { vote: vote ?? null, rest }
    : undefined;
}

/** A label may hold a sentence too, "Answer: She makes $18 a day.", unless that is only how the working starts. */
function readLabel(after: string, marker: string): Value | undefined {
  // "Answer 2 is right" names an answer.
  if (/answer ?$/i.test(marker) && /^ ?\d/.test(after)) return undefined;
  const value = readClause(after);
  if (value || LIST.test(after)) return value;
  const { clause, rest } = clauseAfter(after);
  const isAll = /^\D*$|^\W*(?:reason|explanation)/i.test(rest) && after.length < REACH;
  const vote = isAll ? labelledResult(clause) : undefined;
  return vote === undefined ? undefined : { vote, rest };
}

function readBox(after: string): Value | undefined {
  const { held, rest } = boxContents(after);
  const plain = plainBox(held);
  if (PLACEHOLDER.test(plain) || plain.search(BOX) >= 0) return undefined;
  const scale = /^(?:\$|\\\))? (?:thousand|[mb]illion)\b/.test(rest);
  const vote = wholeNumber(plain.replace(/^(?:the )?(?:final )?answer(?: is|:) ?/i, ""));
  if (SUM_GOES_ON.test(rest) || (vote === undefined && /^ ?=/.test(rest))) {
    const sum = clauseAfter(rest);
    return { vote: wholeNumber(`${plain} ${sum.clause}`) ?? null, rest: sum.rest };
  }
  // "\boxed{5} million" may mean either, and "\boxed{5} or 6" is two answers.
  return { vote: scale || /^\W{0,4} or \W{0,3}\d/.test(rest) ? null : (vote ?? null), rest };
}

const FORMS: Form[] = [
  // \boxed{18}
  { marker: BOX, read: readBox },
  // ANSWER: 18
  { marker: LABEL, read: readLabel },
  // So the answer is 18
  { marker: new RegExp(String.raw`\banswer${OF_WHAT}(?:${DECLARES}| ?=)`, "gi"), read: readClause },
  // GSM8K's "#### 18", which is not Markdown's heading "#### 2. Add"
  { marker: /(?<!#)####(?!#| ?\**\d+[.):] +\S| ?\d+ \p{Lu})/gu, read: readClause },
];
/** "The final total is 18", which working may also say of a step. */
const FINAL_QUANTITY: Form = {
  marker: new RegExp(
    String.raw`\b(?:final|correct) (?:number|result|value|total|sum)${OF_WHAT}(?:${DECLARES}| ?=)`,
    "gi",
  ),
  read: readClause,
};

/** A number alone on the reply's first line. */
function openingNumber(text: string): Statement | undefined {
  const [line = ""] = text.slice(0, 40).split("\n");
  const plain = plainMaths(line);
  const vote = /^[-\d.,/]*\d$/.test(plain) && text[line.length] === "\n" ? soleNumber(plain) : undefined;
  return vote === undefined ? undefined : { vote, start: 0, end: line.length };
}

/** The mind goes on, "Wait, …", and ends on another number. */
function isTakenBack(text: string, { vote, end }: Statement): boolean {
  const last = numeralsIn(plainMaths(secondThoughts(text.slice(end)))).at(-1);
  return last !== undefined && last.value !== vote;
}

function isHalfOfPair(text: string, last: Statement, previous: Statement | undefined): boolean {
  if (!previous || previous.vote === last.vote || last.start - previous.end > 40) return false;
  return CONJUNCTION.test(plainMaths(text.slice(previous.end, last.start)));
}

/** The last number that is boxed, labelled or declared. Failing that, the result that closes a reply. */
export function statedNumber(text: string, isCutOff: boolean): Statement | undefined {
  const firm = FORMS.flatMap((form) => statementsIn(text, form, REACH));
  const stated = [...firm, ...statementsIn(text, FINAL_QUANTITY, REACH)];
  stated.sort((one, other) => one.end - other.end || other.start - one.start);
  const last = stated.at(-1) ?? openingNumber(text);
  const closing = isCutOff ? undefined : closingResult(text);
  if (!last) return closing;

  const mayBeCut = isCutOff && /^[., ]{0,2}$/.test(text.slice(last.end)) && !/\{[^{]*\}$/.test(text.slice(-REACH));
  if (mayBeCut || isTakenBack(text, last) || isHalfOfPair(text, last, stated.at(-2))) return { ...last, vote: null };

  const words = text.slice(last.start, last.end);
  const mayBeStep = (FIRST_STEP.test(words) || (last.vote === null && SUM.test(words))) && words.search(BOX) < 0;
  const isFirm = firm.some(({ vote }) => vote === last.vote) && !mayBeStep;
  if (isFirm || !closing || closing.start < last.end || closing.vote === last.vote) return last;
  return closing.concludes ? closing : { ...last, vote: null };
}
