// The settings by which a crowd departs from the registered debate, as a plan holds them.
import { talkOf, type Crowd, type Design } from "../../lib/debate/design.js";

export const HEARINGS = ["everyone", "ring", "star", "self", "nothing"] as const;

export type Hearing = Crowd["hears"];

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

export interface Planted {
  answer: "wrong" | "right";
  seats: number[];
  seed: number;
  reasons: string[];
}

declare module "../../lib/debate/design.js" {
  interface Crowd {
    /** The crowd whose round 0 this one's members take over, first to first. */
    startFrom?: string;
    planted?: Planted;
  }
  interface Talk {
    order?: Order;
  }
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
