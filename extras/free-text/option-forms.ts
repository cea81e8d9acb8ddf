// The ways in which a reply states an option.
import { LABEL } from "../../lib/debate/reading/label.js";
import { distinct } from "../../lib/lists.js";
import {
  byLetter,
  forLetters,
  hasOptionX,
  markedLetters,
  markPattern,
  remarksOn,
  soleOption,
  type Choices,
} from "./choices.js";
import { DECLARES, HEDGE, type Form, type Value } from "./statements.js";

/** "answer", "best choice" */
const ANSWER = String.raw`(?:answer|(?:correct|best|right|accurate|appropriate|suitable) (?:option|choice))`;
/** Words that make it another's answer, or the answer to something else. */
const ELSEWHERE = String.raw`\b(?:agent|mind|solution|response|step|part|according|given by|if|not)\b`;
/** What may come between that and its verb: " to this question", ", after some thought,". */
const ASIDE = String.raw`(?:(?=,| (?:to|for|in|based|after|among|here|given|\w+ing)\b)(?:(?!${ELSEWHERE})[^\n.:()]|\(X\)){1,120}?)?`;
/** "The answer is", "I change my answer to", "I pick", and "\boxed", whose brace is left to be read as decoration. */
const DECLARATION = new RegExp(
  [
    String.raw`\banswer (?:is|remains) (?:the same|unchanged|consistent)[^\n.:()]{0,80}:`,
    String.raw`\b${ANSWER}${ASIDE}${DECLARES}`,
    String.raw`\b(?:change|update|revise|maintain|keep|stand by) my (?:\w+ )?answer(?: to| of| as|, which is)?:?`,
    String.raw`\bI (?:(?:would|will) )?(?:choose|pick|select)\b`,
    String.raw`答案[是为:：]|\\(?:boxed|fbox)(?=\{)`,
  ].join("|"),
  "gi",
);
/** What follows an option that is declared the other way round: "(B) is the correct answer". */
const CALLED_THE_ANSWER =
  /^,? (?:(?:is|as|remains|would be) (?:\w+ly |indeed |still )?)?the (?:(?:correct|best|right|final|most (?:accurate|appropriate|suitable|fitting|likely)) (?:answer|choice|option)|answer)\b(?! (?:if|only|for|given by)\b)/i;
/** In "(A) or (B) is the answer", the second letter is no answer of its own. */
const beforeLetter = forLetters(
  (letters) => new RegExp(String.raw`(?=${markPattern(letters).source})(?<!(?:\bor|\bnor|\band|[&/]) )`, "g"),
);
/** An answer that no option is right. */
const NO_OPTION = /^[\s*_"]*(?:\(X\)\s*)?[*_"]*(?:none|neither|not (?:among|listed|one of|provided|in the))\b/i;
/** Where an answer's own clause ends. Options that are named after that are compared with it, and not added to it. */
const CLAUSE_END =
  /\n|[.!?;](?=\s+[^(a-z])|\b(?:not|than|over|because|since|while|whereas|although|though|unlike|instead|Reason)\b|, as\b|$/;

function endsLine(rest: string): boolean {
  return /^[ .*]{0,9}(?:\n|$)/.test(rest);
}

/** The answer that a text opens with. It is not one vote if its clause goes on to another option. */
export function readOption(text: string, choices: Choices): Value | undefined {
  const unhedged = text.replace(HEDGE, "");
  const value = soleOption(text, choices) ?? soleOption(unhedged, choices);
  if (!value) return NO_OPTION.test(unhedged) ? { vote: null, rest: unhedged.replace(NO_OPTION, "") } : undefined;
  const remarks = remarksOn(value, choices);
  const clause = remarks.slice(0, remarks.search(CLAUSE_END));
  const isJoined = markedLetters(clause, choices).some((letter) => letter !== value.vote);
  return { ...value, remarks, vote: isJoined ? null : value.vote };
}

/** "ANSWER: B". With no colon, "Answer B" may be one that is being discussed, so it must have its line to itself. */
export function labels(choices: Choices): Form {
  const read = (after: string, marker: string): Value | undefined => {
    const value = readOption(after, choices);
    const isBare = /answer[ *_]*$/i.test(marker) && !after.startsWith("\n");
    return value && (!isBare || endsLine(value.rest)) ? value : undefined;
  };
  return { marker: LABEL, read };
}

/** "(X) B". Asked to answer "in the form (X)", many models copy the placeholder as a label. */
export function placeholders(choices: Choices): Form {
  return {
    marker: /(?:\s(?<=:\s)\s{0,2}\(|\()X\)(?<!(?:\bor|\band) ...)(?![ .]*\n)[:=]?/g,
    read: (after) => (hasOptionX(choices) ? undefined : readOption(after, choices)),
  };
}

/** "So the answer is B", and "\boxed{B}". */
export function declarations(choices: Choices): Form {
  return { marker: DECLARATION, read: (after) => readOption(after, choices) };
}

/** "So (B) is the best choice." */
export function reversedDeclarations(choices: Choices): Form {
  const read = (after: string): Value | undefined => {
    const value = soleOption(after, choices);
    const called = value && CALLED_THE_ANSWER.exec(remarksOn(value, choices))?.[0];
    return called ? { ...value, rest: remarksOn(value, choices).slice(called.length) } : undefined;
  };
  return { marker: beforeLetter(choices.letters), read };
}

/** An option alone on the first line, or a letter that opens the reply. */
export function openings(choices: Choices): Form {
  const read = (text: string): Value | undefined => {
    const value = readOption(text, choices);
    // Prose after an A or an I is as likely a list, or the answer to a "Q:", as a vote.
    const standsApart = /^[^\p{L}\p{N}]*(?:boxed\{)?[B-HJ-Z](?! \p{L})/u.test(text);
    const isLetter = choices.lettered && standsApart && byLetter(text, choices);
    return value?.vote && (endsLine(value.rest) || isLetter) ? value : undefined;
  };
  return { marker: /^/g, read };
}

/** What may trail a reply's last words. */
const NOTHING_MORE = /^(?:[\s.*"]|\(X\))*$/;
/** A letter in brackets after a line's last sentence. */
const tagLetter = forLetters((letters) => new RegExp(String.raw`[.!] \([${letters}]\)$`, "gm"));

/** A letter that is the whole of the last line or sentence, with at most its option's text: "That settles it. (D)". */
export function closings(text: string, choices: Choices): Form {
  // Some replies tag each paragraph with the option that it is about.
  const tags = text.match(tagLetter(choices.letters)) ?? [];
  const tagsAgree = distinct(tags.map((tag) => tag.slice(1))).length <= 1;
  const read = (after: string, lineBreak: string): Value | undefined => {
    const isLetter = choices.lettered && (lineBreak !== "" || tagsAgree) && byLetter(after, choices);
    const value = isLetter ? soleOption(after, choices) : undefined;
    return value && NOTHING_MORE.test(value.rest.replace(`(${value.vote})`, "")) ? value : undefined;
  };
  return { marker: /(?:\n+|(?<=[.!]["”*]{0,2} )(?=\**\())(?=[^\n]{1,400}(?:\s+\(X\))?$)/g, read };
}
