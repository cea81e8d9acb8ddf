// A log's question: its words, its options and its key. The options may be listed apart, or stand in the prompt.
import type { Vote } from "../../lib/debate/votes.js";
import { CrowdsError, quoted } from "../../lib/errors.js";
import { sha256 } from "../../lib/hash.js";
import { range } from "../../lib/lists.js";
import { letterAt, LETTERS } from "../../lib/questions/question.js";
import { numberKey } from "../question-files/keys.js";
import { listedOptions, withoutLetter } from "../question-files/options.js";

export type Asked = NonNullable<Vote["asked"]>;

/** A question has the same id in every log that asks it, in whatever order. */
export function idOf(words: string): string {
  return `q-${sha256(words.normalize("NFC").replace(/\s+/g, " ").trim()).slice(0, 10)}`;
}

/** How prompts letter their options, with # for the letter. */
const LETTERINGS = ["(#) ", "#) ", "#. ", "#: "];
/** What stands before a later option's letter. A plain space would do for any "(B)" in a sentence, so it is tried last. */
const SEPARATORS = [[/\n\s{0,9}$/, /[,;]\s?$/], [/\s$/]];
/** Where a prompt goes on, after its last option, to say how to answer. */
const INSTRUCTION =
  /\n|\.? (?=(?:Explain your|Put your|Make sure to|Your (?:final )?answer|Please|Let['’]s think|Think step|(?:Answer|Reply|Respond) (?:with|in|only|using|the)|(?:Give|State|Write|Show|Provide|Format) your)\b)/;
/** Only so many of a prompt's last "A) " are tried as the start of its options. */
const MOST_STARTS = 20;

/** The options that follow from the first one's place, each up to the next letter that a separator leads to. */
function optionsFrom(prompt: string, start: number, lettering: string, separator: RegExp): string[] {
  const options: string[] = [];
  let from = start + lettering.length;
  // One letter past the last is looked for, so that too many options are refused.
  for (const letter of [...LETTERS.slice(1), "AA"]) {
    const mark = lettering.replace("#", letter);
    let next = prompt.indexOf(mark, from);
    while (next >= 0 && !separator.test(prompt.slice(Math.max(from, next - 10), next)))
      next = prompt.indexOf(mark, next + 1);
    if (next < 0) break;
    options.push(prompt.slice(from, next).trimEnd().replace(/[,;]$/, ""));
    from = next + mark.length;
  }
  return [...options, prompt.slice(from).split(INSTRUCTION, 1).join()].map((option) => option.trim());
}

/** "Which tree?: A) oak, B) larch. Explain your answer". The longest run of letters is the options, and of two the later. */
function inlineOptions(prompt: string): Asked | undefined {
  for (const separators of SEPARATORS) {
    const runs = LETTERINGS.flatMap((lettering) => {
      const first = lettering.replace("#", "A").replace(/[().]/g, "\\$&");
      const starts = [...prompt.matchAll(new RegExp(String.raw`(?<=^|[:?.\n]\s{0,9})(?<=^|[\s:?])${first}`, "g"))];
      return starts
        .slice(-MOST_STARTS)
        .flatMap(({ index }) =>
          separators.map((separator) => ({ index, options: optionsFrom(prompt, index, lettering, separator) })),
        );
    });
    const [best] = runs.sort((one, other) => other.options.length - one.options.length || other.index - one.index);
    if (best && best.options.length > 1)
      return {
        text: prompt
          .slice(0, best.index)
          .trimEnd()
          .replace(/(?<=[?.:]):$/, ""),
        options: best.options,
      };
  }
  return undefined;
}

/** `given` is a list of the options' texts, or how many there are. */
function optionsIn(place: string, given: unknown): string[] {
  if (/^\d{1,2}(?:\.0)?$/.test(String(given)) && !Array.isArray(given)) return range(Number(given)).map(() => "");
  const texts = Array.isArray(given)
    ? given.map((one: unknown) => (typeof one === "number" ? String(one) : one))
    : given;
  const { options } = listedOptions(place, texts);
  return options.every(withoutLetter)
    ? options.map((option, index) => withoutLetter(option, index) ?? option)
    : options;
}

/** A key may be an option's letter or its text. A small whole number could be an index, from 0 or from 1. */
function rightLetter(place: string, key: string, options: string[]): string {
  const letter = /^\(?([a-z])(?:[).]?$|\) )/i.exec(key)?.[1]?.toUpperCase();
  if (letter && LETTERS.slice(0, options.length).includes(letter)) return letter;
  const mayBeIndex = /^\d+(?:\.0)?$/.test(key) && Number(key) <= options.length;
  const same = options.findIndex((option) => option.toLowerCase() === key.toLowerCase());
  if (same >= 0 && !mayBeIndex) return letterAt(same);
  throw new CrowdsError(
    `${place}: the key ${quoted(key)} ${mayBeIndex ? "could be an index from 0 or from 1" : `names none of the ${options.length} options`}. Give the right option's letter.`,
  );
}

/** `listed` is the row's own options, and `count` is for a question that shows none. With no options, the key is a number. */
export function askedIn(
  place: string,
  { words, key, listed, count }: { words: string; key: string; listed: unknown; count?: number },
): { asked: Asked; truth: string } {
  const isWorked = /####|\\boxed/.test(key);
  const inline = isWorked ? undefined : inlineOptions(words.replaceAll("\u00a0", " "));
  const given = listed || (inline ? undefined : count);
  const options = given ? optionsIn(place, given) : (inline?.options ?? []);
  // A count says less than the prompt does.
  const asked =
    inline?.options.length === options.length && !options.some(Boolean)
      ? inline
      : { text: inline?.text ?? words, options };
  if (options.length > LETTERS.length || options.length === 1)
    throw new CrowdsError(
      `${place}: a question needs 2 to ${LETTERS.length} options, and this has ${options.length > 1 ? "more" : "one"}.`,
    );
  const truth = options.length > 0 ? rightLetter(place, key, asked.options) : numberKey(key);
  if (truth !== undefined) return { asked, truth };
  throw new CrowdsError(
    `${place}: the key ${quoted(key.slice(-60))} is no number, and the question has no options such as "A) x, B) y". ` +
      "List their texts under `options`, or for a key that is a letter, pass --options with their number.",
  );
}
