// What a debate needs to know: the crowds, and how they are asked.
import type { AnswerWith } from "./read-choice.js";

export const HEARINGS = ["everyone", "ring", "star", "self", "nothing"] as const;
export type Hearing = (typeof HEARINGS)[number];

/** Request fields, as JSON. */
export type Fields = Record<string, unknown>;

/** A member of a crowd. Everything but `request` is as the study file gave it. */
export interface Mind {
  seat: number;
  model: string;
  /** The named provider whose switches the request uses. Absent for any other server. */
  dialect?: string;
  temperature?: number;
  body?: Fields;
  constrain?: true;
  reasoning?: "allow";
  answersAs?: string;
  simulate?: Traits;
  /** The resolved request, without its messages. A grammar has {choices} in place of the question's options. */
  request: Fields;
}

/** A simulated mind. Each trait is a chance; lib/simulation/mind.ts says of what. */
export interface Traits {
  skill: number;
  sharedError: number;
  coupling: number;
  insight: number;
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

export interface Crowd {
  name: string;
  minds: Mind[];
  calibration?: Calibration;
  hears: Hearing;
  /** The crowd whose round 0 this one's members take over, first to first. */
  startFrom?: string;
  planted?: Planted;
}

export interface Templates {
  alone: string;
  talk: string;
  option: string;
  answer: string;
  noAnswer: string;
  calibrated: string;
}

export interface Design {
  /** Rounds of talk, after round 0. */
  rounds: number;
  instruction: string;
  answerWith: AnswerWith;
  templates: Templates;
  crowds: Crowd[];
}

export function isControl(crowd: Crowd): boolean {
  return crowd.hears !== "everyone" || crowd.startFrom !== undefined || crowd.planted !== undefined;
}

/** Every seat, a member's or a planted mind's, from 1 up. */
export function seatsOf(crowd: Crowd): number[] {
  return [...crowd.minds.map(({ seat }) => seat), ...(crowd.planted?.seats ?? [])].sort((one, other) => one - other);
}
