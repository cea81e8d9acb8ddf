// Runs a protocol, and holds it to the rules. Live, recorded, simulated and scripted minds differ only in `answer`.
import * as z from "zod";
import { CrowdsError, messageOf, quoted } from "../errors.js";
import { isObject } from "../lists.js";
import { spelledNumber } from "../questions/number.js";
import { lettersOf } from "../questions/question.js";
import { seeded } from "../random.js";
import { VOTE_FIELDS } from "../scoring/polls.js";
import { protocolContext } from "./context.js";
import { describeTurn, keepsChat, type Call } from "./debate.js";
import { missingFrom, type Material } from "./missing.js";
import type { Asking, Decision, Notes, Protocol, Said, Seat, Table } from "./protocol.js";
import type { Answered, Sitting } from "./sitting.js";

const MOST_CALLS_IN_A_DEBATE = 2000;
export const LAST_ROUND = 100;
const MOST_IDLE_SECONDS = 30;
/** Notes become columns beside these. */
const COLUMNS = [...VOTE_FIELDS, "kind", "reason", "text", "finish", "inputTokens", "outputTokens", "borrowed", "step"];

export const messageList = z
  .array(z.strictObject({ role: z.enum(["system", "user", "assistant"]), content: z.string() }))
  .min(1);

const asking = z.strictObject({
  round: z.int().min(0).max(LAST_ROUND, `is past round ${LAST_ROUND}, so the protocol seems never to end`).optional(),
  step: z.string().min(1).max(60).optional(),
  hears: z.array(z.object({ seat: z.int().min(1), vote: z.string().nullable(), reason: z.string() })).optional(),
  tell: z.string().optional(),
  prompt: z
    .union([z.string().min(1), messageList], { error: "must be a text, or a list of { role, content }" })
    .optional(),
});

/** The protocol broke a rule. No reply could mend that. */
export class BrokenRule extends CrowdsError {}

/** The protocol's own code threw. */
export class ProtocolFault extends CrowdsError {}

/** Each Said, and the debate in which it was said. */
const saidIn = new WeakMap<object, Sitting>();

function problemWithTurn(sitting: Sitting, mind: Seat | undefined, turn: Asking): string | undefined {
  const { crowd } = sitting.topic;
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
  if (sitting.taken.some(({ call }) => isSameTurn(call)))
    return `it asks ${name} twice. Give the second call a \`step\` of its own`;
  if (sitting.taken.length >= MOST_CALLS_IN_A_DEBATE)
    return `${name} is past the limit of ${MOST_CALLS_IN_A_DEBATE} calls, so the protocol seems never to end`;
  if (turn.hears?.some((heard) => (saidIn.get(heard) ?? sitting) !== sitting))
    return `${name} would hear a reply from another debate`;
  const last = sitting.lastOf(seat);
  if (last && !last.said && keepsChat(sitting.design, crowd))
    return `${name} is asked before its last reply has come, and a chat takes one call at a time`;
  return undefined;
}

function problemWithNotes(values: unknown): string | undefined {
  if (!isObject(values)) return `note takes an object of values, not ${quoted(values)}`;
  for (const [name, value] of Object.entries(values)) {
    if (!/^[a-z]\w{0,39}$/i.test(name) || COLUMNS.includes(name))
      return `a note can't be named ${quoted(name)}: use letters and digits, and not the name of another column`;
    if (value !== null && !["string", "number", "boolean", "undefined"].includes(typeof value))
      return `the note ${name} must be a number, a text, true or false`;
  }
  return undefined;
}

/** A decision is written as a vote is: an option's letter, or a number in its one spelling. */
function decisionOf(
  { topic, taken }: Sitting,
  given: unknown,
  refuse: (problem: string) => never,
): Decision | undefined {
  if (given === undefined || taken.some(({ said }) => said === given)) return given as Said | undefined;
  const vote: unknown = isObject(given) ? given.vote : undefined;
  if (vote === null) return { vote };
  const { options } = topic.question;
  const written = typeof vote === "string" || typeof vote === "number" ? String(vote) : "";
  const known = options.length > 0 ? lettersOf(options).find((letter) => letter === written) : spelledNumber(written);
  const kind = options.length > 0 ? "an option's letter" : "a number";
  return {
    vote: known ?? refuse(`it must return nothing, a reply, or { vote } with ${kind} or null, not ${quoted(given)}`),
  };
}

/** Whoever would pay for a call, or stands in for paying, asks this first. A recorded reply may still be replayed. */
export function requireSound({ flaw }: Call): void {
  if (flaw) throw new BrokenRule(flaw);
}

interface HoldOptions {
  fields?: Table["question"]["fields"];
  /** The protocol is a user's function in a study, so it may make no calls of its own. */
  isInStudy?: boolean;
}

/**
 * Resolves once the protocol has returned and all that it asked is answered. A call that fails never settles for the
 * protocol, and ends the debate here. So no `catch` of its own can pass over a stop at the budget.
 */
export function hold(
  sitting: Sitting,
  protocol: Protocol,
  answer: (call: Call) => Answered | Promise<Answered>,
  { fields = {}, isInStudy = false }: HoldOptions = {},
): Promise<Sitting> {
  const { crowd, question } = sitting.topic;
  const place = `The protocol of crowd ${crowd.name}, on question ${question.id}`;
  return new Promise((resolve, reject) => {
    const pending = new Set<Promise<unknown>>();
    let delivered: Promise<unknown> = Promise.resolve();
    let isOver = false;
    let idle: ReturnType<typeof setTimeout> | undefined;

    const end = (): void => {
      isOver = true;
      clearTimeout(idle);
    };
    /** Calls that are out may be paid for, so they land first. */
    const fail = (error: Error): void => {
      if (!isOver) void Promise.allSettled(pending).then(() => reject(error));
      end();
    };
    const refuse = (problem: string): never => {
      const error = new BrokenRule(`${place}: ${problem}.`);
      fail(error);
      throw error;
    };
    const lastCall = (): string => {
      const call = sitting.taken.at(-1)?.call;
      return call ? `after its call to ${describeTurn(call.mind.seat, call)}` : "before its first call";
    };
    const watch = (): void => {
      clearTimeout(idle);
      if (pending.size > 0 || isOver) return;
      const problem = `${place}, neither asked nor returned for ${MOST_IDLE_SECONDS} s, ${lastCall()}.`;
      idle = setTimeout(() => fail(new BrokenRule(problem)), 1000 * MOST_IDLE_SECONDS);
    };

    const material = (): Material => ({
      texts: [
        ...[question.text, ...question.options, ...sitting.taken.map(({ said }) => said?.text ?? "")],
        // A trial watches which fields the protocol reads, and this must not count as reading them.
        ...Object.values(Object.getOwnPropertyDescriptors(fields)).map(({ value }) => JSON.stringify(value) ?? ""),
      ],
      code: String(protocol),
    });
    const answered = async (mind: Seat, turn: Asking): Promise<Said> => {
      const problem = problemWithTurn(sitting, mind, turn);
      if (problem) refuse(problem);
      // The protocol may go on to change its own lists.
      const taken = sitting.take(mind, { ...turn, hears: turn.hears?.slice(), prompt: structuredClone(turn.prompt) });
      const missing = missingFrom(turn, material);
      if (missing) taken.call.flaw = `${place}: the call to ${describeTurn(mind.seat, turn)} ${missing}.`;
      const said = sitting.hear(taken, await answer(taken.call));
      saidIn.set(said, sitting);
      return said;
    };
    const ask: Table["ask"] = (mind, turn) =>
      new Promise((heard) => {
        if (isOver) return;
        const landed = answered(mind, turn);
        const asked: Promise<unknown> = landed.then(() => {
          pending.delete(asked);
          watch();
        }, fail);
        pending.add(asked);
        watch();
        // Replies are handed over in the order asked, so that no server's speed can change what a protocol does.
        delivered = Promise.all([delivered, asked]).then(() => (isOver ? undefined : landed.then(heard)));
      });
    const note: Table["note"] = (said, values) => {
      const taken =
        sitting.taken.find((one) => said && one.said === said) ?? refuse("note takes a reply that ask gave");
      const problem = problemWithNotes(values);
      if (problem) refuse(problem);
      taken.notes = JSON.parse(JSON.stringify({ ...taken.notes, ...values })) as Notes;
    };
    const { id, kind, text, options } = question;
    const table: Table = {
      question: { id, kind, text, options: [...options], fields },
      minds: crowd.minds.map(({ seat }) => ({ seat })),
      judge: (crowd.judge && { seat: crowd.judge.seat }) as Seat,
      ask,
      note,
      random: (...parts) => seeded("protocol", id, ...parts),
      truth() {
        sitting.usesKey = true;
        return question.answer;
      },
    };

    const run = async (): Promise<void> => {
      watch();
      const given = await (isInStudy ? protocolContext.run(refuse, () => protocol(table)) : protocol(table));
      for (let seen; seen !== delivered && !isOver;) await (seen = delivered);
      if (isOver) return;
      if (!sitting.taken.some(({ call }) => call.round === 0 && call.step === undefined))
        refuse("it asks no member for a vote in round 0, from which gains are counted");
      sitting.decision = decisionOf(sitting, given, refuse);
      end();
      resolve(sitting);
    };
    run().catch((cause: unknown) =>
      fail(new ProtocolFault(`${place}, threw ${lastCall()}: ${messageOf(cause)}`, { cause })),
    );
  });
}
