// Exploratory: the claim's own mechanism. Talk is said to leave each member's chances alone, and to tie their outcomes together.
import { at, countOf, sumOf } from "../lists.js";
import { arrange, type Vote } from "./votes.js";

export interface MemberRound {
  crowd: string;
  round: number;
  /** The share of single answers that are right. A missing one is not right. */
  accuracy: number;
  /** The correlation, over questions, between one member being right and another being right. */
  tie: number | null;
}

export function membersByRound(votes: readonly Vote[]): MemberRound[] {
  return arrange(votes).flatMap(({ name, rounds, polls }) =>
    rounds.map((round, index) => {
      const marks = polls.map(({ members, truth, minds }) => ({
        right: countOf(at(members, index), (vote) => vote === truth),
        of: minds.length,
      }));
      const accuracy = sumOf(marks, ({ right }) => right) / sumOf(marks, ({ of }) => of);
      const pairs = sumOf(marks, ({ of }) => of * (of - 1));
      const bothRight = sumOf(marks, ({ right }) => right * (right - 1)) / pairs;
      const variance = accuracy * (1 - accuracy);
      return {
        crowd: name,
        round,
        accuracy,
        tie: pairs > 0 && variance > 0 ? (bothRight - accuracy ** 2) / variance : null,
      };
    }),
  );
}
