// Tells a mind's own answer from one that it only quotes, such as "Mind 2 says ANSWER: C".
import { LABEL } from "../../lib/debate/reading/label.js";

/** "Mind 2", "the other agents", "the second solution" */
const PEER = String.raw`(?:(?:mind|agent|model|assistant|solution|response|reply)s? #?\d+|(?:other|another|one|first|second|third|previous|both) (?:mind|agent|model|solution|response|repl(?:y|ie))s?|minds|agents|peers?|majority)`;

/** These are as often the people in a word problem, who also get and find things. */
const ANYONE = String.raw`(?:${PEER}|others?|they|everyone|someone|some|most)`;

const SAYS = String.raw`(?:sa(?:y|ys|id)|thinks?|thought|believe[sd]?|argue[sd]?|claim(?:s|ed)?|suggest(?:s|ed)?|state[sd]?|conclude[sd]?|insists?|maintains?|propose[sd]?|agree[sd]?|answer(?:s|ed))`;

const FINDS = String.raw`(?:wrote|writes|got|gets?|g[ai]ves?|found|finds?|ha[sd]|chose|picked|boxed|reache[sd]|arrive[sd]|(?:calculate|compute)[sd]|(?:obtain|report)(?:s|ed))`;

const WHOSE = String.raw`(?:${PEER}(?:['’]s?)?|their|his|her|others['’]?|previous|earlier|original|initial|my (?:first|old|last)|wrong|incorrect)`;

/** What the sentence says before an answer that is not the mind's, or no longer is. */
const ANOTHERS = [
  // Mind 2 says that, the other agents got, according to Mind 3
  String.raw`\b${ANYONE}(?:['’]s?)?(?: \w+){0,3} ${SAYS}\b|\b${PEER}(?: \w+){0,3} ${FINDS}\b|\baccording to (?:the )?${ANYONE}`,
  // I first thought, earlier I got
  String.raw`\bI (?:\w+ )?(?:said|thought)\b|\b(?:(?:earlier|previously|initially|originally|at first|last round),? I|I (?:previously|initially|originally|mistakenly|wrongly)) \w+`,
  // [Mind 2 found the sides but] wrongly concluded that
  String.raw`\b(?:incorrectly|wrongly|mistakenly) \w+ that\b[^,;]*$`,
  // Agent 2's [answer is], my previous answer was
  String.raw`\b${WHOSE}(?: (?:final|own))?(?: (?:answer|result|solution|reply)s?(?: (?:is|was|of|(?:are|were)(?: all| both)?))?)?:? ?["“$\\([*]*$`,
  // Mind 2's total is
  String.raw`\b${PEER}['’]s?(?: \w+){1,2} (?:is|was)\W*$`,
  // Mind 3 made an error, which led to
  String.raw`\b${PEER}\b.*\b(?:error|mistake|slip)\b.*\b(?:led|leads?|leading|g[ai]ves?|giving|got|result(?:s|ed|ing) in)\b[^,]{0,12}$`,
  // The answer from Mind 2 is
  String.raw`\b(?:answer|result) (?:of|from|given by) (?:the )?${PEER} (?:is|was)\W*$`,
  // not [5], rather than [5]
  String.raw`(?:n['’]t|\b(?:not|instead of|rather than))(?: be)? ["“$\\([*]*$`,
  // I don't think the answer is
  String.raw`(?:(?:n['’]t|\bnot) (?:think|believe|agree|sure)|\b(?:doubt|disagree))\b[^,;:]*$`,
];

export const IS_ANOTHERS = new RegExp(ANOTHERS.join("|"), "i");

/** After the last of these, a sentence is in the mind's own voice again. */
const TURNS = [
  // I get the same as Mind 2:
  String.raw`I (?:get|got|find|found) the same\b[^,]*$`,
  // Mind 2 says 5, but
  String.raw`but|however|yet|whereas|I (?:now|get|find)|my(?= (?:own |final )?\W*$)`,
  // I agree with Mind 2's answer of; both agree, so
  String.raw`I agree(?: with[^,]*$)?|agree\b[^,]*, so`,
  // Mind 2 correctly found; Mind 2 is right that; Mind 2 erred, so the correct
  String.raw`(?<!not )correctly|(?:is|are|(?:at|got|found|has|have|gave|so|and|thus) the(?: same)?) (?:correct|right)`,
  // After checking what Mind 1 wrote,
  String.raw`(?<=^\W*)(?:as|after|based on|like|given|using|having|since|although|despite)\b[^,]*,`,
];

const TURNS_TO_SELF = new RegExp(String.raw`^.*\b(?:${TURNS.join("|")})(?![a-z])`, "is");

/** The part of the last sentence that is in one voice. */
export function lastClause(before: string): string {
  return (before.split(/[.!?。]\s|\n/).at(-1) ?? "").replace(TURNS_TO_SELF, "");
}

/** Whether these words lead up to an answer that is another mind's, or that the mind no longer holds. */
export function isAnothers(before: string): boolean {
  return IS_ANOTHERS.test(lastClause(before));
}

/** "Mind 2:", "**Agent 3's answer:**", "Mind 1 (you) said" */
const HEADING =
  /^[ >#*_-]{0,9}(?:mind|agent) \d+(?: \(\w+\))?(?:['’]s(?: \w+){1,2}| said| says| wrote)?[*_ ]{0,3}(?:[:：]|$)[*_ ]{0,3}/i;

const QUOTATION = /^ ?>/;

const REASON = /^\W{0,9}reason\b/i;

export interface Voices {
  own: string;
  /** What stands under each heading, or in each quotation. */
  blocks: string[];
  /** Everything but the headings. */
  all: string;
}

function givesAnswer(line: string): boolean {
  return line.search(LABEL) === 0 && !/[:：]\W*$/.test(line.slice(-9));
}

/** A block ends at an empty line, or with its answer and reason. */
export function splitQuoted(text: string): Voices {
  const own: string[] = [];
  const all: string[] = [];
  const blocks: string[][] = [];
  let state: "own" | "open" | "closing" = "own";
  for (const whole of text.split("\n")) {
    const line = whole.replace(HEADING, "");
    const isQuoted = QUOTATION.test(line);
    all.push(line);
    if (line !== whole || (isQuoted && state === "own")) {
      blocks.push(line ? [line] : []);
      state = line ? "closing" : "open";
    } else if (state === "open" && (line.trim() || blocks.at(-1)?.length === 0)) {
      if (line.trim()) blocks.at(-1)?.push(line);
      if (givesAnswer(line)) state = "closing";
    } else if (state === "closing" && (isQuoted || REASON.test(line))) {
      blocks.at(-1)?.push(line);
    } else {
      own.push(line);
      state = "own";
    }
  }
  return { own: own.join("\n").trim(), blocks: blocks.map((lines) => lines.join("\n")), all: all.join("\n").trim() };
}
