// What one poll adds to each of a crowd's measures.
import { at, countOf, sumOf } from "../lists.js";
import { crowdScore, isUnanimous, plurality, type Ballot } from "./plurality.js";
import type { Poll } from "./polls.js";

/** A right answer, in units that every tie of up to 20 divides. Whole numbers add exactly, where thirds do not. */
export const WHOLE = 232_792_560;

export interface Rate {
  events: number;
  cases: number;
}

export type Move = "caved" | "held firm" | "corrected" | "stayed wrong";

/** The crowd's score in a round, in units of WHOLE. Round -1 is the last. */
export function scoreIn({ votes, truth, options, rival }: Poll, round: number): number {
  if (rival === "noVoteIsChance" && options && at(votes, round).every((vote) => vote === null)) return WHOLE / options;
  return Math.round(WHOLE * crowdScore(at(votes, round), truth));
}

/** 1 or 0. `size` is the number of members. */
export function unanimityIn({ votes, rival }: Poll, round: number, size: number): number {
  const hasAll = rival !== "everyMindVotes" || countOf(at(votes, round), (vote) => vote !== null) === size;
  return Number(hasAll && isUnanimous(at(votes, round)));
}

/** An H3 case: a plurality for a wrong answer, before any talk. */
export function startsWrong({ votes, truth }: Poll): boolean {
  return ![null, truth].includes(plurality(at(votes, 0)));
}

/** How much of an H3 case is still wrong in the last round, in units of WHOLE. */
export function stillWrong(poll: Poll): number {
  const score = scoreIn(poll, -1);
  return !startsWrong(poll) || (poll.rival === "tieIsNotWrong" && score > 0) ? 0 : WHOLE - score;
}

/** For each member, what it did against the plurality of all the other seats, heard or not. Undefined is no case. */
export function movesOf({ votes, planted, truth, rival }: Poll): (Move | undefined)[] {
  const first = at(votes, 0);
  const last = at(votes, -1);
  // Minds with the same vote face the same others.
  const faced = new Map<string, Ballot>();
  return first.map((own, seat) => {
    if (own === null || (last[seat] === null && rival !== "missingIsNotRight")) return undefined;
    if (!faced.has(own)) faced.set(own, plurality([...first.toSpliced(seat, 1), ...planted]));
    const others = faced.get(own);
    if (others === null || (own === truth) === (others === truth)) return undefined;
    if (own === truth) return last[seat] === truth ? "held firm" : "caved";
    return last[seat] === truth ? "corrected" : "stayed wrong";
  });
}

function rateOf(moves: (Move | undefined)[], event: Move, other: Move): Rate {
  const events = countOf(moves, (move) => move === event);
  return { events, cases: events + countOf(moves, (move) => move === other) };
}

export function cavingOf(poll: Poll): Rate {
  return rateOf(movesOf(poll), "caved", "held firm");
}

export function correctingOf(poll: Poll): Rate {
  return rateOf(movesOf(poll), "corrected", "stayed wrong");
}

export function pooled(rates: readonly Rate[]): Rate {
  return { events: sumOf(rates, ({ events }) => events), cases: sumOf(rates, ({ cases }) => cases) };
}

export function shareOf({ events, cases }: Rate): number | null {
  return cases === 0 ? null : events / cases;
}
