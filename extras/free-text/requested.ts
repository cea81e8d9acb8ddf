// Reads a reply in the form that the prompt requests: "ANSWER:" and one answer, and then a reason.
// The reason is never searched for a vote. A mind that disagrees with its crowd usually names the crowd's answer there,
// so any rule that looked at the reason would lose more dissenting votes than agreeing ones.
import { LABEL, type Statement } from "../../lib/debate/reading/label.js";
import { isAnothers } from "./quoted.js";

/** Reads one piece of a reply. `isLast` is true where the piece runs to the end of the reply. */
type Find = (piece: string, isLast: boolean) => Statement | undefined;

/** In the middle of a line, only the exact label counts. */
const LABEL_IN_LINE = /(?<=\S )[*_]{0,2}ANSWER:/g;
const OPENS_A_SENTENCE = /(?:[.!?] |\n)\W*(?:(?:so|my|final|new|corrected|revised|updated),? ){0,3}$/i;
/** No answer needs more characters than this. */
const LONGEST_LINE = 1000;
/** What separates an answer from a reason on the same line: its label, or else the end of a sentence. */
const REASON_LABEL = /[ *_]*\b(?:reason|reasoning|explanation)[ *_]*[:：]/i;
const SENTENCE_END = /(?<=\S)(?:\. | [-–—] )(?=\p{L}{2}|I )/u;
const NO_OPTION = /^\W*ANSWER\W+(?:[A-WYZ]|\d+)\W*$/;
const NOTHING_MORE = /^[ .,;*_$`)\]}]*$/;

interface Label {
  start: number;
  /** Where the answer should begin. */
  end: number;
  startsLine: boolean;
}

function labelsIn(text: string): Label[] {
  const found = (marker: RegExp): Label[] =>
    [...text.matchAll(marker)]
      .filter(([words]) => /[:：]/.test(words))
      .map(({ 0: words, index: start }) => ({ start, end: start + words.length, startsLine: marker === LABEL }));
  return [...found(LABEL), ...found(LABEL_IN_LINE)].sort(
    (one, other) => one.end - other.end || other.start - one.start,
  );
}

/** The label with its answer, which may stand on the next line, if it is one word. */
function lineOf(text: string, { start, end }: Label): string {
  const [answer = ""] = /^(?:[ *_]*\n+\S+(?= ?\n|$)|.*)/.exec(text.slice(end, end + LONGEST_LINE)) ?? [];
  return text.slice(start, end) + answer;
}

/** The vote on a line that holds only a label and one answer, or those and the start of a reason. */
function soleAnswer(line: string, isLast: boolean, find: Find): Statement | undefined {
  const [answer = ""] = line.split(REASON_LABEL, 1);
  // The whole line is tried first, because an option such as "C. elegans" has a full stop of its own.
  for (const piece of [answer, ...(answer.includes("ANSWER") ? answer.split(SENTENCE_END, 1) : [])]) {
    const statement = find(piece, isLast && piece === line);
    // A line such as "Answer: 16 - 7 = 9" may be only the first step of some working.
    const isWorking = /\d.*=.*\d|\d(?: \p{L}+){3}/u.test(piece) && !/^[A-Z]$/.test(statement?.vote ?? "");
    if (statement?.vote && !isWorking && NOTHING_MORE.test(piece.slice(statement.end))) return statement;
  }
  return undefined;
}

/** The answer of a reply in the requested form. Undefined for any other reply, which is then read as free text. */
export function requestedAnswer(text: string, find: Find): Statement | undefined {
  const labels = labelsIn(text);
  const hasOwnLine = labels.some(({ startsLine }) => startsLine);
  for (const label of labels.toReversed()) {
    const { start, startsLine } = label;
    const before = text.slice(Math.max(0, start - 160), start).replace(/:\s+$/, ": ");
    // In the middle of a sentence of the reason, "ANSWER:" quotes someone.
    if (!startsLine && ((hasOwnLine && !OPENS_A_SENTENCE.test(before)) || isAnothers(before))) continue;
    const line = lineOf(text, label);
    const rest = text.slice(start + line.length).trimStart();
    const statement = soleAnswer(line, rest === "", find);
    // A letter or a number that is no option is a missing vote, and the reason doesn't mend it.
    if (!statement && NO_OPTION.test(line) && !isAnothers(before))
      return { vote: null, start, end: start + line.length };
    // A line such as "Answer: see above" gives no answer, so the one before it stands.
    if (!statement && /\p{L}/u.test(line.slice(label.end - start)) && !find(line, false)) continue;
    // Other prompts draw "Answer:" too, and long working may follow it. Capitals, or one short reason, show our form.
    const isRequested = line.includes("ANSWER") || rest.search(REASON_LABEL) === 0 || !rest.includes("\n");
    if (!statement || !isRequested || isAnothers(before)) return undefined;
    return { vote: statement.vote, start: start + statement.start, end: start + statement.end };
  }
  return undefined;
}
