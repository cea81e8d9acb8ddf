// Turns a reply into a vote and a reason. A wrong vote is far worse than a missing one, so in doubt it is missing.
// Thinking is dropped first (thinking.ts). A reply in the requested form votes for its "ANSWER:" (requested.ts).
// In any other, we find the stated answers (statements.ts) that are the mind's own (own.ts), read each one whole
// (choices.ts, maths.ts), and choose among them (option.ts, number.ts). See docs/reading.md.
import { ANSWER_WITH, type AnswerWith, type Talk } from "../debate/plan.js";
import { distinct } from "../lists.js";
import { listOf, requireKind, TEXT } from "../options.js";
import { REGISTERED } from "../registered.js";
import { map, readGiven, oneOf } from "../schemas.js";
import { jsonAnswer } from "./json.js";
import { ANSWER_KINDS, oneLine } from "./kinds.js";
import { splitQuoted } from "./own.js";
import { answerPattern, lastMatch } from "./pattern.js";
import { requestedAnswer } from "./requested.js";
import type { Statement } from "./statements.js";
import { splitThinking } from "./thinking.js";

/** Raise this when a reply, or a question file, would be read otherwise than before. */
export const READER = 5;

const REASON_CHARACTERS = 400;
/** More than any token has, on average. A server that ignores the cap can't flood the other minds. */
const CHARACTERS_PER_TOKEN = 10;

/** What a reply comes to. */
export interface Answer {
  /** An option's letter, or a number. Null is a missing vote. */
  vote: string | null;
  /** As other minds see it: one line of 25 words at most, or the whole reply where peers see that. */
  reason: string;
}

export interface Read extends Answer {
  /** Other minds are shown less than it said. */
  long?: true;
}

export interface Reading extends Pick<Talk, "answerWith" | "peersSee"> {
  /** The user's own rule, in place of ours: the first group of its last match is the answer. */
  answerPattern?: string;
  maxTokens?: number;
  /** The reply ended at the token cap. */
  isCutOff?: boolean;
}

function normalised(said: string): string {
  return said
    .replace(/[Ａ-Ｚａ-ｚ０-９]/g, (wide) => wide.normalize("NFKC"))
    .replace(/<answer>/gi, "\nAnswer: ")
    .replace(/<\/answer>/gi, "")
    .replace(/[^\S\n\u2009\u202f]{2,}|[^\S\n\u2009\u202f ]/g, " ")
    .replace(/(?: ?\n){3,}/g, "\n\n")
    .trim();
}

/** "I disagree", "That is not right" */
const DISPUTE = /\b(?:disagree|wrong|incorrect|mistaken?|not|but)\b|n['’]t\b/i;

/** An answer, and the text in which it stands. */
interface Found {
  text: string;
  statement: Statement | undefined;
}

/** An answer under another mind's heading counts only where there is no other, and the mind doesn't dispute it. */
function ownAnswer(text: string, options: readonly string[], reading: Reading): Found {
  const findIn = (piece: string, isLast: boolean): Statement | undefined =>
    ANSWER_KINDS[reading.answerWith].find(piece, options, isLast && reading.isCutOff === true);
  const find = (part: string): Statement | undefined => requestedAnswer(part, findIn) ?? findIn(part, true);
  const { own, blocks, all } = splitQuoted(text);
  const statement = find(own);
  if (blocks.length === 0 || (statement && !statement.isImplied)) return { text: own, statement };
  const inBlocks = blocks.flatMap((block) => find(block) ?? []);
  if (statement) {
    // What closes the reply may be a remark on a block's answer, or the rest of its working.
    const isRivalled = inBlocks.some(({ vote, isImplied }) => !isImplied && vote !== statement.vote);
    return { text: own, statement: isRivalled && !DISPUTE.test(own) ? undefined : statement };
  }
  const [only, rival] = distinct(inBlocks.flatMap(({ vote }) => vote ?? []));
  const whole = find(all);
  const isAdopted = whole?.vote === only && rival === undefined && !DISPUTE.test(own);
  return { text: all, statement: isAdopted ? whole : undefined };
}

/** Finds the answer by the user's pattern, else in a JSON field, else in the mind's own words. */
function findAnswer(said: string, options: readonly string[], reading: Reading): Found {
  const voteIn = (held: string): string | null =>
    ANSWER_KINDS[reading.answerWith].find(normalised(`ANSWER: ${oneLine(held)}`), options, false)?.vote ?? null;
  if (reading.answerPattern !== undefined) {
    const match = lastMatch(reading.answerPattern, said);
    const mayBeCut = match && reading.isCutOff && said.replace(/[.,]$/, "").endsWith(match.held.replace(/[.,]$/, ""));
    return { text: said, statement: match && !mayBeCut ? { ...match, vote: voteIn(match.held) } : undefined };
  }
  const json = jsonAnswer(said);
  if (json) return { text: json.reason, statement: { vote: voteIn(json.held), start: 0, end: 0 } };
  return ownAnswer(normalised(said), options, reading);
}

function wordsOf(text: string): string[] {
  const bare = text.replace(/^(?:[\s.,:;*_`$)\]}–—]|-(?!\d)){1,99}/, "").replace(/^reason[ *_]*[:：][ *_]*/i, "");
  return /[\p{L}\p{N}]/u.test(bare) ? bare.split(/\s+/).filter(Boolean) : [];
}

/** What follows the answer, or else the sentence before it. */
function reasonFor(text: string, { start, end }: Statement): Omit<Read, "vote"> {
  // The last piece is the opening of the answer's own sentence.
  const sentences = text.slice(0, start).split(/(?<=[.!?])\s|\n/);
  const before = sentences.slice(0, -1).filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
  const following = wordsOf(text.slice(end));
  const words = following.length > 0 ? following : wordsOf(before.pop() ?? "");
  const reason = shortened(words.slice(0, REGISTERED.reasonWords).join(" "), REASON_CHARACTERS);
  return { reason, long: before.length > 0 || reason !== words.join(" ") || undefined };
}

function shortened(text: string, most: number): string {
  return text.length > most ? text.slice(0, most).replace(/[\ud800-\udbff ]$/, "") : text;
}

function saidIn(reply: string): string {
  return splitThinking(reply).said.replace(/\r\n|[\r\v\f\u0085\u2028\u2029]/g, "\n");
}

/** The vote alone, for a reply that no other mind is to hear. */
export function readVote(reply: string, options: readonly string[], reading: Reading): string | null {
  return findAnswer(saidIn(reply), options, reading).statement?.vote ?? null;
}

export function readAnswer(reply: string, options: readonly string[], reading: Reading): Read {
  const said = saidIn(reply);
  const { text, statement } = findAnswer(said, options, reading);
  const vote = statement?.vote ?? null;
  if (!reading.peersSee) return { vote, reason: "", ...(statement && vote !== null && reasonFor(text, statement)) };
  const reason = shortened(said, CHARACTERS_PER_TOKEN * (reading.maxTokens ?? REGISTERED.maxTokens));
  return { vote, reason, long: reason !== said || undefined };
}

/** For a reply with no vote: its answer was `unclear`, or stood only in `quoted` blocks, or there was `none`. */
export function whatWasStated(
  reply: string,
  options: readonly string[],
  reading: Reading,
): "unclear" | "quoted" | "none" {
  const { said } = splitThinking(reply);
  if (findAnswer(said, options, reading).statement) return "unclear";
  const { blocks } = splitQuoted(normalised(said));
  return blocks.some((block) => ANSWER_KINDS[reading.answerWith].find(block, options, false)) ? "quoted" : "none";
}

export type ReplyOptions = Partial<Pick<Reading, "answerWith" | "answerPattern">>;

const replyOptions = map({
  answerWith: oneOf(ANSWER_WITH).default("letter"),
  answerPattern: answerPattern.optional(),
});

/** The vote and the reason in a reply. `vote` is an option's letter, a number as text, or null where it is missing. */
export function readReply(text: string, options: readonly string[], how: AnswerWith | ReplyOptions = {}): Answer {
  requireKind("readReply takes", { ...TEXT, words: "a reply's text" }, text);
  requireKind("After the reply, readReply takes", listOf("the options' texts, or [] for a number", TEXT.fits), options);
  const given = readGiven("readReply's options", typeof how === "string" ? { answerWith: how } : how, replyOptions);
  const { vote, reason } = readAnswer(text, options, given);
  return { vote, reason };
}
