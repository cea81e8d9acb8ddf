// The rules that a protocol must keep: what it may ask, what it may note, and what it may return.
import * as z from "zod";
import { promptSchema } from "../ask/providers/request.js";
import { CrowdsError, quoted } from "../errors.js";
import { isObject } from "../lists.js";
import { spelledNumber } from "../questions/number.js";
import { lettersOf } from "../questions/question.js";
import { describeTurn, type Call } from "./calls.js";
import { keepsChat } from "./design.js";
import type { Asking, Decision, Said, Seat } from "./protocol.js";
import type { DebateState } from "./state.js";
import { VOTE_FIELDS } from "./votes.js";

const MOST_CALLS_IN_A_DEBATE = 2000;

export const LAST_ROUND = 100;

/** A note becomes a column in the table of answers, so it can't have the name of one of these. */
const RESERVED_NAMES = [
  ...VOTE_FIELDS,
  "kind",
  "reason",
  "text",
  "finish",
  "inputTokens",
  "outputTokens",
  "borrowed",
  "step",
];

const asking = z.strictObject({
  round: z.int().min(0).max(LAST_ROUND, `is past round ${LAST_ROUND}, so the protocol seems never to end`).optional(),
  step: z.string().min(1).max(60).optional(),
  hears: z.array(z.object({ seat: z.int().min(1), vote: z.string().nullable(), reason: z.string() })).optional(),
  tell: z.string().optional(),
  prompt: promptSchema.optional(),
});

/** The protocol broke one of these rules, so running it again would not help. */
export class BrokenRule extends CrowdsError {}

/** For each reply, the debate in which it was said. No mind may hear a reply from another debate. */
export const debateOfReply = new WeakMap<object, DebateState>();

export function problemWithTurn(state: DebateState, mind: Seat | undefined, turn: Asking): string | undefined {
  const { crowd } = state.task;
  const seat = mind?.seat ?? 0;
  const isJudge = seat === crowd.judge?.seat;
  if (!isJudge && !crowd.minds[seat - 1])
    return `ask takes one of \`minds\`, or the crowd's \`judge\` if it has one, not ${quoted(mind)}`;
  const [issue] = asking.safeParse(turn).error?.issues ?? [];
  if (issue) return `in a call to mind ${seat}, ${issue.path.join(".") || "the turn"}: ${issue.message}`;
  const name = describeTurn(seat, turn);
  if (turn.step === undefined && (isJudge || turn.round === undefined))
    return `the call to ${name} needs ${isJudge ? "a `step`, since a judge is no member" : "a `round` or a `step`"}`;
  const isSameTurn = ({ mind, round, step }: Call): boolean =>
    mind.seat === seat && round === turn.round && step === turn.step;
  if (state.asked.some(({ call }) => isSameTurn(call)))
    return `it asks ${name} twice. Give the second call a \`step\` of its own`;
  if (state.asked.length >= MOST_CALLS_IN_A_DEBATE)
    return `${name} is past the limit of ${MOST_CALLS_IN_A_DEBATE} calls, so the protocol seems never to end`;
  if (turn.hears?.some((heard) => (debateOfReply.get(heard) ?? state) !== state))
    return `${name} would hear a reply from another debate`;
  const last = state.lastOf(seat);
  if (last && !last.said && keepsChat(state.design, crowd))
    return `${name} is asked before its last reply has come, and a chat takes one call at a time`;
  return undefined;
}

export function problemWithNotes(values: unknown): string | undefined {
  if (!isObject(values)) return `note takes an object of values, not ${quoted(values)}`;
  for (const [name, value] of Object.entries(values)) {
    if (!/^[a-z]\w{0,39}$/i.test(name) || RESERVED_NAMES.includes(name))
      return `a note can't be named ${quoted(name)}: use letters and digits, and not the name of another column`;
    if (value !== null && !["string", "number", "boolean", "undefined"].includes(typeof value))
      return `the note ${name} must be a number, a text, true or false`;
  }
  return undefined;
}

/**
 * Checks what a protocol returned. A decision is written like a vote: as an option's letter, or as a number in its
 * standard spelling.
 */
export function decisionOf(
  { task, asked }: DebateState,
  given: unknown,
  refuse: (problem: string) => never,
): Decision | undefined {
  if (given === undefined || asked.some(({ said }) => said === given)) return given as Said | undefined;
  const vote: unknown = isObject(given) ? given.vote : undefined;
  if (vote === null) return { vote };
  const { options } = task.question;
  const written = typeof vote === "string" || typeof vote === "number" ? String(vote) : "";
  const known = options.length > 0 ? lettersOf(options).find((letter) => letter === written) : spelledNumber(written);
  const kind = options.length > 0 ? "an option's letter" : "a number";
  return {
    vote: known ?? refuse(`it must return nothing, a reply, or { vote } with ${kind} or null, not ${quoted(given)}`),
  };
}
