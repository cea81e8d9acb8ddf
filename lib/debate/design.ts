// The design of a debate: who is in each crowd, how its minds are asked, and what they hear. A study's plan freezes all
// of it.
import type { Calibration, ModelSettings } from "../ask/providers/request.js";

export const ANSWER_WITH = ["letter", "text", "number"] as const;
export type AnswerWith = (typeof ANSWER_WITH)[number];

/** A member of a crowd, or its judge. */
export interface Mind extends ModelSettings {
  seat: number;
  /** The traits of a simulated mind, which calls no model. Every result of its crowd is marked as simulated. */
  simulate?: { skill: number; sharedError: number; coupling: number; insight: number; afresh?: number };
}

export interface Crowd {
  name: string;
  minds: Mind[];
  calibration?: Calibration;
  /** Whom each mind hears. As registered, that is everyone. The others are for extras/controls/. */
  hears: "everyone" | "ring" | "star" | "self" | "nothing";
  /** In place of the plan's. */
  talk?: Talk;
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
