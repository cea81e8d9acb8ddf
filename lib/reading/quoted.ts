// Parts a reply into the mind's own words and those that it copies from others.
import { LABEL } from "./statements.js";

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
