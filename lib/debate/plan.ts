// The plan: everything that decides what is asked and how it is scored. It freezes before the first pilot or test call.
// A setting that is at its default is left out, so that adding a setting changes no older plan's fingerprint.
import type { PilotRule } from "../questions/pilot.js";
import type { Question, Sizes } from "../questions/question.js";
import type { Method } from "../scoring/compare.js";
import type { Rules } from "../scoring/hypotheses.js";
import type { Predictions } from "../scoring/predictions.js";

export const ANSWER_WITH = ["letter", "text", "number"] as const;
export type AnswerWith = (typeof ANSWER_WITH)[number];

export const HEARINGS = ["everyone", "ring", "star", "self", "nothing"] as const;
export type Hearing = (typeof HEARINGS)[number];

export const ORDERS = [
  "seat",
  "reversed",
  "shuffled",
  "rightFirst",
  "rightLast",
  "pluralityFirst",
  "pluralityLast",
] as const;
export type Order = (typeof ORDERS)[number];

/** Request fields, as JSON. */
export type Fields = Record<string, unknown>;

/** A member of a crowd. Everything but `request` is as the study file gave it. */
export interface Mind {
  seat: number;
  model: string;
  /** The named provider whose switches the request uses. Absent for any other server. */
  dialect?: string;
  /** In place of its crowd's. */
  instruction?: string;
  temperature?: number;
  body?: Fields;
  constrain?: true;
  reasoning?: "allow";
  answersAs?: string;
  simulate?: Traits;
  /** The resolved request, without its messages. A grammar has {choices} in place of the question's options. */
  request: Fields;
}

/** A simulated mind. Each trait is a chance; simulated.ts says of what. */
export interface Traits {
  skill: number;
  sharedError: number;
  coupling: number;
  insight: number;
  afresh?: number;
}

export interface Planted {
  answer: "wrong" | "right";
  seats: number[];
  seed: number;
  reasons: string[];
}

export interface Calibration {
  sha256: string;
  bytes: number;
  standIn?: true;
}

/** What a plan holds of a function. Its text differs between compilers, so what freezes is what it does. */
export interface FrozenProtocol {
  /** For readers, as last recorded. */
  text: string;
  /** What it asked of scripted minds: by trial and then by call, the start of the request's hash. */
  trials?: Record<string, Record<string, string>>;
  /** What it did in each seeded debate, as a short hash. Plans that froze in earlier releases have none. */
  seeded?: string[];
  /** The question file's other fields that it read, by question. */
  fields?: Record<string, Fields>;
  usesKey?: true;
}

export interface Crowd {
  name: string;
  minds: Mind[];
  calibration?: Calibration;
  hears: Hearing;
  /** The crowd whose round 0 this one's members take over, first to first. */
  startFrom?: string;
  planted?: Planted;
  /** In place of the plan's. */
  talk?: Talk;
  protocol?: FrozenProtocol;
  /** It sits after the members, and is no member. */
  judge?: Mind;
}

export type Templates = Record<"alone" | "talk" | "option" | "answer" | "noAnswer" | "calibrated", string>;

/** The user's own wording, as it was typed. */
export type Prompts = Partial<Record<"alone" | "talk" | "answer", string>>;

/** How a crowd's minds are asked, and how they hear one another. */
export interface Talk {
  answerWith: AnswerWith;
  /** The user's own rule for finding a reply's answer. */
  answerPattern?: string;
  /** The system message. Empty for none. */
  instruction: string;
  peersSee?: "reply";
  order?: Order;
  memory?: "chat";
  maxTokens?: number;
  prompts?: Prompts;
  /** All the wording: the user's own, and ours for the rest. */
  templates: Templates;
}

/** The crowds, and the talk of those that have none of their own. */
export interface Design extends Talk {
  /** Rounds of talk, after round 0. */
  rounds: number;
  crowds: Crowd[];
  /** A draft freezes nothing, and all its results say so. */
  draft?: true;
}

export interface Generated {
  generator: number;
  seed: number;
  count: number;
  /** Absent where the pilot sets them. */
  sizes?: Sizes;
}

/** A question file's questions, and how they were drawn from it. */
export interface Given {
  items: Question[];
  /** `file` is the file's SHA-256, which tells two samples of one file from samples of two. */
  sample?: { count?: number; seed?: number; shuffleOptions?: true; file?: string };
  /** The user's names for the file's fields. */
  fields?: Partial<Record<string, string[]>>;
  numbersOnly?: true;
  /** How many rows `numbersOnly` left out. */
  leftOut?: number;
}

export interface Plan extends Design, Rules {
  reader: number;
  questions: Generated | Given;
  pilot?: PilotRule;
  predictions?: Predictions;
  /** How its predictions' intervals are made. */
  interval: Method;
  /** The share of a crowd's replies in one round that may be unread. Absent for the default. */
  maxUnread?: number;
}

export function talkOf(design: Design, crowd: Crowd): Talk {
  return crowd.talk ?? design;
}

/** The key sets its order of hearing, or its protocol asks for the key. So it is no method that one could use. */
export function usesKey(design: Design, crowd: Crowd): boolean {
  if (crowd.protocol) return crowd.protocol.usesKey === true;
  const { order } = talkOf(design, crowd);
  return !hearsNoOther(crowd) && (order === "rightFirst" || order === "rightLast");
}

export function isControl(crowd: Crowd): boolean {
  return crowd.hears !== "everyone" || crowd.startFrom !== undefined || crowd.planted !== undefined;
}

/** Its minds hear no other mind. */
export function hearsNoOther(crowd: Crowd | undefined): boolean {
  return crowd?.hears === "self" || crowd?.hears === "nothing";
}

/** Half the size of the registered calibration. */
const LEAST_REAL_BYTES = 85_000;

/** Declared as one, or far too short to be the registered calibration. */
export function isStandIn({ standIn, bytes }: Calibration): boolean {
  return standIn === true || bytes < LEAST_REAL_BYTES;
}
