// The table of settings. The schema, the plan, the check against a frozen plan and the table of
// differences all follow from a row. docs/study-file.md explains each, and schema.ts has those with parts of their own.
import * as z from "zod";
import { maxTokensSchema } from "../../lib/ask/providers/settings.js";
import { ANSWER_WITH, type AnswerWith } from "../../lib/debate/design.js";
import { NEUTRAL_INSTRUCTION } from "../../lib/debate/prompts.js";
import { MAX_UNREAD, REGISTERED } from "../../lib/registered.js";
import { flag, integer, oneOf, share, text, textOrEmpty, usd } from "../../lib/schemas.js";
import { ORDER_WORDS } from "../controls/hearing.js";
import { ORDERS } from "../controls/settings.js";
import { answerPattern } from "../free-text/pattern.js";

export interface Setting<T = unknown> {
  schema: z.ZodType<T>;
  /** A plan leaves it out at this value, so that adding a setting moves no fingerprint. */
  default?: T;
  /** Every plan holds it all the same. Where the file leaves it out, the frozen plan's value stands. */
  inEveryPlan?: true;
  /** No plan holds it, so it may change at any time. */
  isFree?: true;
  /** It decides how round 0 is asked, so a crowd with `startFrom` can't change it. */
  asksRoundZero?: true;
  /** Its row in the table of differences. */
  report?: { what: string; registered?: string; words(value: T): string };
}

function setting<T>(schema: z.ZodType<T>, rest: Omit<Setting<NoInfer<T>>, "schema">): Setting<T> {
  return { schema, ...rest };
}

const FREE = { isFree: true } as const;

const ANSWERS: Record<AnswerWith, string> = {
  letter: "an option's letter",
  text: "the option's text, with no letters shown",
  number: "a number, with no options",
};

/** By level. A `talk` setting is the study's, and a crowd may have its own. A `reading` one is the same for all. */
const SETTINGS = {
  study: {
    title: setting(text, FREE),
    task: setting(text, FREE),
    caveats: setting(
      z.preprocess((given) => [given].flat(), z.array(text)),
      FREE,
    ),
    budget: setting(usd, FREE),
    reuse: setting(
      z.preprocess((given) => [given].flat(), z.array(text)),
      FREE,
    ),
    draft: setting(flag, { default: false }),
    maxUnread: setting(share, { default: MAX_UNREAD }),
    rounds: setting(integer(1, 20), {
      default: REGISTERED.rounds,
      inEveryPlan: true,
      report: { what: "Rounds of talk", words: String },
    }),
  },
  reading: {
    answerWith: setting(oneOf(ANSWER_WITH), {
      default: "letter",
      inEveryPlan: true,
      report: { what: "Answers", words: (kind) => ANSWERS[kind] },
    }),
    answerPattern: setting(answerPattern, {
      report: {
        what: "Reading a reply",
        registered: "by this project's reader",
        words: (own) => `by the study's own pattern, ${own}`,
      },
    }),
  },
  talk: {
    instruction: setting(textOrEmpty, {
      default: NEUTRAL_INSTRUCTION,
      inEveryPlan: true,
      asksRoundZero: true,
      report: {
        what: "Instruction",
        registered: "one neutral line",
        words: (line) => (line ? `"${line}"` : "no system message"),
      },
    }),
    peersSee: setting(oneOf(["reason", "reply"]), {
      default: "reason",
      report: {
        what: "What peers see",
        words: (part) =>
          part === "reply" ? "the whole reply" : `the answer, and ${REGISTERED.reasonWords} words of reason`,
      },
    }),
    order: setting(oneOf(ORDERS), {
      default: "seat",
      report: { what: "Order of hearing", words: (order) => ORDER_WORDS[order] },
    }),
    memory: setting(oneOf(["none", "chat"]), {
      default: "none",
      report: {
        what: "Memory",
        words: (memory) =>
          memory === "chat" ? "a chat of the mind's own earlier prompts and replies" : "each call is fresh",
      },
    }),
    maxTokens: setting(maxTokensSchema, {
      default: REGISTERED.maxTokens,
      asksRoundZero: true,
      report: { what: "Token cap", words: String },
    }),
  },
};

export type Level = keyof typeof SETTINGS;
type Values = Record<string, unknown>;

export function settingsAt(...levels: Level[]): [name: string, setting: Setting][] {
  return levels.flatMap((level) => Object.entries<Setting>(SETTINGS[level]));
}

export function valueIn(holder: object | undefined, name: string): unknown {
  return (holder as Values | undefined)?.[name];
}

type Shape<L extends Level> = {
  [Name in keyof (typeof SETTINGS)[L]]: (typeof SETTINGS)[L][Name] extends Setting<infer T>
    ? z.ZodOptional<z.ZodType<T>>
    : never;
};

/** A level's settings, as part of the study file's schema. */
export function shapeAt<L extends Level>(level: L): Shape<L> {
  return Object.fromEntries(settingsAt(level).map(([name, { schema }]) => [name, schema.optional()])) as Shape<L>;
}

/** What a plan holds of these levels' settings. Each is taken from the first of `givens` that has it. */
export function planned<T>(levels: Level[], givens: object[], frozen?: object): T {
  const values: Values = {};
  for (const [name, row] of settingsAt(...levels).filter(([, { isFree }]) => !isFree)) {
    const given = givens.map((holder) => valueIn(holder, name)).find((value) => value !== undefined);
    if (row.inEveryPlan) values[name] = given ?? valueIn(frozen, name) ?? row.default;
    else if (given !== undefined && given !== row.default) values[name] = given;
  }
  return values as T;
}
