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
  /** How this crowd talks, where that differs from the rest of the study. */
  talk?: Talk;
  /** A judge sits in the seat after the members. It has no vote in the rounds, and only a protocol can ask it. */
  judge?: Mind;
}

export type Templates = Record<"alone" | "talk" | "option" | "answer" | "noAnswer" | "calibrated", string>;

/** The user's own wording, as it was typed. */
export type Prompts = Partial<Record<"alone" | "talk" | "answer", string>>;

/** How a crowd's minds are asked, and what they are shown of one another's replies. */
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
  /** The templates of all the prompts. They are ours, except where the user gave their own. */
  templates: Templates;
}

/** A study's crowds. Its own settings of Talk apply to every crowd that has none of its own. */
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

/**
 * Whether a calibration only stands in for the registered one: it is declared so, or it is far too short to be the real
 * one.
 */
export function isStandIn({ standIn, bytes }: Calibration): boolean {
  return standIn === true || bytes < LEAST_REAL_BYTES;
}

export const MOST_SEATS = 50;

/** The members, and then the judge. */
export function seatsOf({ minds, judge }: Crowd): Mind[] {
  return judge ? [...minds, judge] : minds;
}

/**
 * Whether a mind's earlier prompts and replies are sent with each new prompt. A mind that hears nothing always starts
 * afresh.
 */
export function keepsChat(design: Design, crowd: Crowd): boolean {
  return talkOf(design, crowd).memory === "chat" && crowd.hears !== "nothing";
}
