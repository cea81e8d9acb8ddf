// The result that a reply's closing sentence states, as in "So she makes $18 a day."
import type { Statement } from "../../lib/debate/reading/label.js";
import { distinct } from "../../lib/lists.js";
import { numeralsIn, plainMaths, standsAlone, UNIT_POWER, UNKNOWN, type Numeral } from "./maths.js";
import { isOwn, isRejected } from "./own.js";

/** How much of a reply's end is looked at. A longer sentence than SENTENCE is not plain. */
const TAIL = 3000;
const SENTENCE = 500;

/** A line's end, or a full stop that is not that of "Mr." or of a list's "2.". */
export const SENTENCE_END = /\n|(?<!\b(?:Mrs?|Ms|Dr|St|approx)\.|^[ >*#]{0,9}\d\d?\.)(?<=[.!?。])(?=\s)/gm;
/** "> ", "- ", "2. ", "(3) " */
const LIST_LABEL = /^(?:[ >#•]|[-*+] )*(?:\(?\d\d?[.)] (?=\S))?/;
/** Numbers that name or count something other than the result: "Step 3", "Mind 2", "all 3 minds", "2 decimal places". */
const NO_QUANTITY =
  /\b(?:(?:step|mind|agent|round|part|question|problem|option|case|method|equation|line|solution|attempt)s? #?\d+(?:(?:,| and|, and) \d+\b)*\b|\d+ (?:(?:other )?(?:minds|agents|replies|solutions)|decimal places?|significant \w+)\b|\d+(?:st|nd|rd|th)\b)/gi;
/** Sentences that may follow the result and leave it standing. */
const COURTESY =
  /\b(?:confiden(?:ce|t)|certainty|\d+ ?% (?:sure|certain)|(?:chance|probability) (?:that )?I(?: am|['’]m)|hope (?:this|that) helps|let me know|feel free|that is all)\b/i;
/** How a conclusion opens. */
const CONCLUDES =
  /^\W*(?:(?:and )?so|therefore|thus|hence|consequently|finally|in (?:total|all|conclusion|summary)|altogether|overall|(?:this|that) means|(?:the )?(?:final )?answer)\b/i;
/** "To check:", "Let's verify", "Note that" */
const AFTERTHOUGHT =
  /^\W*(?:(?:to|let['’]s|let (?:me|us)|we can|I can|now|quick|sanity|as a) ){0,3}(?:(?:double.)?check|verif|confirm|proof|note\b|indeed|for comparison|by the way|reason:|explanation)/i;
/** A question, a heading, an open doubt, or talk about the task. */
const STATES_NOTHING =
  /[?:]\W*$|\b(?:maybe|perhaps|might|either|unsure|unclear|impossible|(?:not enough|insufficient|more) information|(?:cannot|can['’]t|unable to) (?:be )?(?:determine|solve|tell|answer|say)|I (?:\w+ )?(?:checked|verified|tried)|(?:need|have|want) to (?:find|calculate|determine|know)|out of (?:5|10|100)\W*$)|^\W*"\w+":/i;
/** Working that has only begun: "First, 3 × 4 = 12." */
const BEGINS = /^\W*(?:first\b|step 1\b|let\b(?!['’]s| us| me))(?!.*\b(?:then|finally|so)\b)/i;
/** Work that is still to do, after a result: ", which I must still multiply". */
const STILL_TO_DO = /\b(?:(?:I|we) (?:\w+ )?(?:must|need|have to|will|should|still)|next,|and (?:then|now)|so far)/i;
/** A reason or a condition that trails the result: "…, since each box holds 6". */
const TRAILING_CLAUSE =
  /(?<=\d.*)(?:,? (?:because|since|given that|assuming|when|if)|, (?:as|where|not)) .*| \([^()]*\)\W*$/i;
/** The words just before a result: "is", "resulting in", "Total:". */
const RESULT_VERB =
  /(?:\b(?:is|are|was|be|equals?|equal to|get|gives|giving|yields|leaves|leaving|result(?:s|ing) in|(?:simplifies|comes|evaluates) to|total of)(?: us)?(?: about| approximately)?:?|:) [("*_]*$/i;
/** The words just before a number that sets the scene: "for the 24 eggs", "after 5 days". */
const CIRCUMSTANCE =
  /\b(?:the|these|those|all|each|every|her|his|their|for|in|on|at|after|before|over|per|from|with|by|to|into|within|during) $/i;
/** A step to take: "Finally, subtract 5." */
const INSTRUCTION =
  /(?:^|[,:] |\b(?:we|I|then|now|so) )(?:add|subtract|multiply|divide|take|use|calculate|compute|start|consider)\b/i;
/** A result in words, which would rival one in digits. */
const NUMBER_WORD =
  /\b(?:no|none|nothing|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|half|twice)\b/i;
/** "x = 2 or x = -3", "a = 5, b = 7" */
const TWO_UNKNOWNS = /\b[a-z]\w* ?= ?-?[\d./]+(?:,|,? and|,? or) [a-z]\w* ?= ?-?[\d./]+\W*$/i;

function followsEquals({ before }: Numeral): boolean {
  return /[=≈] ?[("*_]*$/.test(before.slice(-9));
}

function isResult(numeral: Numeral): boolean {
  return standsAlone(numeral) && !/^ ?=/.test(numeral.after) && (followsEquals(numeral) || hasResultVerb(numeral));
}

function hasResultVerb({ before }: Numeral): boolean {
  return RESULT_VERB.test(before.slice(-40));
}

/** What the working before a sentence has shown. */
interface Working {
  /** Every number in it. */
  seen: (string | undefined)[];
  /** The results of its equations, in order. */
  results: (string | undefined)[];
}

function workingOf(sentences: string[]): Working {
  const numerals = sentences.flatMap(numeralsIn);
  const results = numerals.filter((numeral) => followsEquals(numeral) && isResult(numeral));
  return { seen: numerals.map(({ value }) => value), results: results.map(({ value }) => value) };
}

/** "Ann has 40 - 32 = 8 left": the last number, if it ends the last equation. */
function equationResult(sentence: string, last: Numeral): Numeral | undefined {
  const [leftSide = ""] = last.before.split(/[=≈]/).slice(-2);
  const isSolved = !UNKNOWN.test(leftSide.split(/[,:] /).at(-1) ?? "") && !TWO_UNKNOWNS.test(sentence);
  return isResult(last) && isSolved && !/[=≈]/.test(last.after) ? last : undefined;
}

/** "So she makes $18 a day": the one number, if the working or the wording shows it to be the result. */
function soleResult(sentence: string, numeral: Numeral, { seen, results }: Working): Numeral | undefined {
  if (numeral.value === results.at(-1)) return numeral;
  const isNew = !seen.includes(numeral.value);
  const isBare = !/\p{L}/u.test(sentence);
  if (isBare || hasResultVerb(numeral))
    return isNew || results.length === 0 || CONCLUDES.test(sentence) ? numeral : undefined;
  if (CIRCUMSTANCE.test(numeral.before) || NUMBER_WORD.test(sentence)) return undefined;
  const isAllInWords = isNew && results.length === 0 && !/\b(?:I|we|you|let)\b/i.test(sentence);
  return (CONCLUDES.test(sentence) || isAllInWords) && !INSTRUCTION.test(numeral.before) ? numeral : undefined;
}

/** "So it takes 9 minutes to blink 459 times": the number just worked out, if the rest were given. */
function workedResult(numerals: Numeral[], { seen, results }: Working): Numeral | undefined {
  const worked = numerals.find(({ value }) => value === results.at(-1));
  const others = numerals.filter(({ value }) => value !== worked?.value);
  const areGiven = others.every(({ value }) => seen.includes(value) && !results.includes(value));
  return areGiven && numerals.every(standsAlone) ? worked : undefined;
}

/** "We add 17 to 24, resulting in 41": the last number, if it alone is called a result. */
function namedResult(numerals: Numeral[], last: Numeral, { seen }: Working): Numeral | undefined {
  const isLastStep = /\d ?[-+*/×÷x] ?\(?-?\d|\bthen\b/.test(last.before);
  const hasRival =
    numerals.some((numeral) => numeral !== last && isResult(numeral)) ||
    /\d.*\b(?:and|or|while|but)\b.*\b(?:is|are|was)\b/.test(last.before);
  const endsSentence = /^%?(?: \p{L}+)?\W*$/u.test(last.after) && !/more|less|fewer|times/.test(last.after);
  return isResult(last) && endsSentence && (isLastStep || (!hasRival && !seen.includes(last.value))) ? last : undefined;
}

/** The one result that a sentence in plain text states. */
function resultOf(whole: string, earlier: string[]): string | undefined {
  if (whole.length > SENTENCE || STATES_NOTHING.test(whole) || BEGINS.test(whole)) return undefined;
  const sentence = whole.replace(NO_QUANTITY, (name) => name.replace(/\d/g, "#")).replace(TRAILING_CLAUSE, "");
  const numerals = numeralsIn(sentence);
  const last = numerals.at(-1);
  if (!last) return undefined;
  const working = workingOf([...earlier, whole.slice(sentence.length)]);
  let result: Numeral | undefined;
  if (/[=≈]/.test(sentence)) result = equationResult(sentence, last);
  else if (distinct(numerals.map(({ value }) => value)).length === 1) result = soleResult(sentence, last, working);
  else result = workedResult(numerals, working) ?? namedResult(numerals, last, working);
  if (!result || !standsAlone(result)) return undefined;
  const rest = whole.slice(sentence.length - result.after.length);
  const isMeant = isOwn(whole.slice(0, result.before.length), "") && !isRejected(rest) && !STILL_TO_DO.test(rest);
  return isMeant ? result.value : undefined;
}

/** The result in a sentence that a label has already marked as the answer. */
export function labelledResult(plain: string): string | undefined {
  return resultOf(`So ${plain}`, []);
}

interface Sentence {
  plain: string;
  start: number;
}

/** The last sentences, in plain text. A number on a line of its own belongs to the line that announces it. */
function lastSentences(text: string): Sentence[] {
  const from = Math.max(0, text.length - TAIL);
  const ends = [...text.slice(from).matchAll(SENTENCE_END)].map(({ index }) => from + index);
  const starts = from === 0 ? [0, ...ends] : ends;
  const sentences: Sentence[] = [];
  for (const [place, start] of starts.entries()) {
    const plain = plainMaths(text.slice(start, starts[place + 1]))
      .replace(LIST_LABEL, "")
      .replace(UNIT_POWER, "");
    const previous = sentences.at(-1);
    const isAnnounced = previous && (previous.plain.endsWith(":") || COURTESY.test(previous.plain));
    if (isAnnounced && /^-?[\d.,/%]+$/.test(plain)) previous.plain += ` ${plain}`;
    else if (/[\p{L}\p{N}]/u.test(plain)) sentences.push({ plain, start: start + 1 });
  }
  return sentences;
}

/** A check or a remark that comes after the reply has reached a result. Its numbers are not the answer. */
function isAfterthought(sentences: string[]): boolean {
  const concluded = sentences.findLastIndex((sentence) => CONCLUDES.test(sentence) && /\d/.test(sentence));
  const remark = sentences.findLastIndex((sentence) => AFTERTHOUGHT.test(sentence));
  const followsResult = remark > concluded && sentences.slice(0, remark).some((sentence) => /\d/.test(sentence));
  const isWhatIf =
    concluded >= 0 &&
    concluded === sentences.length - 2 &&
    /^(?:if|had)\b.*\b(?:had|were)\b/i.test(sentences.at(-1) ?? "");
  return followsResult || isWhatIf;
}

/** In "So she makes $18. An egg is $2.", the last sentence neither concludes nor works anything out. */
function followsConclusion(sentence: string, vote: string, previous: string): boolean {
  const concluded = CONCLUDES.test(previous) ? numeralsIn(previous) : [];
  const isRival = concluded.length > 0 && concluded.every(({ value }) => value !== vote);
  return isRival && !CONCLUDES.test(sentence) && !sentence.includes("=");
}

/** A list that breaks off at its next label: "1. Add\n2." */
function endsAtListLabel(text: string): boolean {
  const label = /\n ?(\d\d?)[.)]$/.exec(text.slice(-9))?.[1];
  return label !== undefined && new RegExp(`^ ?${Number(label) - 1}[.)] `, "m").test(text);
}

export function closingResult(text: string): (Statement & { concludes: boolean }) | undefined {
  const sentences = lastSentences(text);
  const place = sentences.findLastIndex(({ plain }) => !COURTESY.test(plain));
  const closing = sentences[place];
  const earlier = sentences.slice(0, place).map(({ plain }) => plain);
  if (!closing || endsAtListLabel(text) || isAfterthought([...earlier, closing.plain])) return undefined;
  const vote = resultOf(closing.plain, earlier);
  if (vote === undefined || followsConclusion(closing.plain, vote, earlier.at(-1) ?? "")) return undefined;
  return { vote, start: closing.start, end: text.length, isImplied: true, concludes: CONCLUDES.test(closing.plain) };
}
