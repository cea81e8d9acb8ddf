// The design of a debate: who is in each crowd, how its minds are asked, and what they hear. A study's plan freezes all
// of it.
import type { Calibration, Fields, ModelSettings } from "../ask/providers/request.js";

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

/** A member of a crowd, or its judge. */
export interface Mind extends ModelSettings {
  seat: number;
  /** Only for a simulated mind, which calls no model. */
  simulate?: Traits;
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

export const MOST_SEATS = 50;

/** The members, and then the judge. */
export function seatsOf({ minds, judge }: Crowd): Mind[] {
  return judge ? [...minds, judge] : minds;
}

/** A mind that hears nothing makes a fresh try in each round, so it keeps no chat. */
export function keepsChat(design: Design, crowd: Crowd): boolean {
  return talkOf(design, crowd).memory === "chat" && crowd.hears !== "nothing";
}
