// Finds the marks that JavaScript leaves in a prompt when it is built from something that isn't there.
import { quoted } from "../errors.js";
import type { Asking } from "./protocol.js";

/** A "null" that is part of some JSON was meant. */
const MISSING_VALUE = /\bundefined\b|\bNaN\b|\[object \w+\]|(?<![:,[]|": )\bnull\b/g;
/** These are filled in only in a study's `prompts`. After a letter or a brace they are LaTeX, or an example. */
const PLACEHOLDER = /(?<![\w{}])\{(?:question|options|answers|others|own|seat)\}/;

/** All that a protocol could rightly have put into a prompt. */
export interface Material {
  /** The question, and the replies so far. */
  texts: string[];
  /** The values of the question's fields. */
  fields: unknown[];
  /** The protocol's own text. */
  code: string;
}

function isMeant({ 0: word, index, input }: RegExpExecArray, { texts, fields, code }: Material): boolean {
  // JSON gives a field's null without quotes, and its texts with them.
  const json = JSON.stringify(fields);
  const textsOfFields = json.match(/"(?:[^"\\]|\\.)*"/g) ?? [];
  if ([...texts, ...textsOfFields].some((text) => text.includes(word))) return true;
  // A missing vote is null too, and a protocol may say so. Only an empty field is a fault.
  if (word === "null" && !json.includes("null")) return true;
  // The author typed the word, if the protocol's text has it beside the same neighbour.
  const before = /\p{L}+ ["']?$/u.exec(input.slice(Math.max(0, index - 30), index))?.[0];
  const after = /^["']? \p{L}+/u.exec(input.slice(index + word.length, index + word.length + 30))?.[0];
  return (!!before && code.includes(before + word)) || (!!after && code.includes(word + after));
}

/** What is missing from the words that a protocol gave for one call. Undefined where nothing is. */
export function missingFrom({ tell, prompt }: Asking, material: () => Material): string | undefined {
  const contents = typeof prompt === "object" ? prompt.map(({ content }) => content) : [prompt];
  for (const words of [tell, ...contents].filter((one) => one !== undefined)) {
    const [placeholder] = PLACEHOLDER.exec(words) ?? [];
    if (placeholder && !material().texts.some((text) => text.includes(placeholder)))
      return `has ${placeholder}, which would be sent as it is typed. In a protocol, write the value in, as in \`\${question.text}\``;
    const found = [...words.matchAll(MISSING_VALUE)].find((match) => !isMeant(match, material()));
    if (found)
      return (
        `would send ${quoted(words.slice(Math.max(0, found.index - 40), found.index + found[0].length))}, so it was built from something that isn't there. ` +
        "Look for an item past the end of a list, a field that this question lacks, or words that a reply didn't have, and give it a fallback with ??"
      );
  }
  return undefined;
}
