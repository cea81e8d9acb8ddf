// The ways in which a reply states a number.
import { LABEL, type Statement } from "../../lib/debate/reading/label.js";
import { labelledResult, SENTENCE_END } from "./closing.js";
import { BOX, boxContents, plainBox, plainMaths, soleNumber, wholeNumber } from "./maths.js";
import { DECLARES, HEDGE, type Form, type Value } from "./statements.js";

/** How far past its marker an answer is read. */
export const REACH = 300;

/** "The answer to the question is", but not the answer to a step. */
const OF_WHAT = String.raw`(?: (?:to|of|for) (?![^\n:=]{0,20}\b(?:step|part|mind|agent)\b)[^\n:=]{1,70}?)?`;
/** The space, bold and display marks between a marker and its answer. */
const GAP = /^(?:\s|\*\*|\\\[|\$\$){0,20}/;
/** The ways in which an answer ends and its explanation begins. */
const EXPLANATIONS = [
  // 18; and 18</answer> and a table's 18 | 9
  String.raw`[;?]|</\w| \| `,
  // 18: she sells 9
  String.raw`(?<=\d)[:.](?= ?\p{L}{2})`,
  // 18, "reason" and 18, for she sells 9. But "18, or 19" goes on with the answer.
  String.raw`, ?["“'](?=\p{L})|,(?! ?(?:or|and|maybe|perhaps|possibly)\b) ?(?=\p{L}{2}|I )`,
  // 18 - she sells 9
  String.raw` [–—-] (?=\W*\p{L}{2})`,
  // 18 because she sells 9
  String.raw` (?:because|since|as|which|but|not|was|is (?!\W*\d)|[Rr]eason|with \S+ confidence|[Cc]onfidence)\b`,
  // 18 (9 × 2). But "18 (or 19)" and "2 (x + 1)" go on with the answer.
  String.raw`(?<=[\w%*$]) \((?!or\b|maybe\b|[a-z]\b ?[-+])(?:[^()]|\([^()]*\))*\)\W*$`,
];
const EXPLANATION = new RegExp(EXPLANATIONS.join("|"), "u");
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
  const isAll = /final/i.test(marker) || (/^\D*$|^\W*(?:reason|explanation)/i.test(rest) && after.length < REACH);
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
    // A sum whose result has a box of its own is left to that box.
    if (/= ?\\boxed/.test(sum.clause)) return undefined;
    return { vote: wholeNumber(`${plain} ${sum.clause}`) ?? null, rest: sum.rest };
  }
  // "\boxed{5} million" may mean either, and "\boxed{5} or 6" is two answers.
  return { vote: scale || /^\W{0,4} or \W{0,3}\d/.test(rest) ? null : (vote ?? null), rest };
}

export const FORMS: Form[] = [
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
export const FINAL_QUANTITY: Form = {
  marker: new RegExp(
    String.raw`\b(?:final|correct) (?:number|result|value|total|sum)${OF_WHAT}(?:${DECLARES}| ?=)`,
    "gi",
  ),
  read: readClause,
};

/** A number alone on the reply's first line. */
export function openingNumber(text: string): Statement | undefined {
  const [line = ""] = text.slice(0, 40).split("\n");
  const plain = plainMaths(line);
  const vote = /^[-\d.,/]*\d$/.test(plain) && text[line.length] === "\n" ? soleNumber(plain) : undefined;
  return vote === undefined ? undefined : { vote, start: 0, end: line.length };
}
