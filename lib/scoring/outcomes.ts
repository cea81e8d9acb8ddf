// What one poll adds to each of a crowd's measures. A `round` here is a place among its rounds, and -1 is the last.
import { leadersOf, type Ballot } from "../debate/plurality.js";
import { at, countOf, sumOf } from "../lists.js";
import type { Poll, Rate } from "./polls.js";

/** A right answer, in units that every tie of up to 20 divides. Whole numbers add exactly, where thirds do not. */
export const WHOLE = 232_792_560;

export type Move = "caved" | "held firm" | "corrected" | "stayed wrong";

/** The crowd's score in a round, in units of WHOLE. */
export function scoreIn({ votes, truth }: Pick<Poll, "votes" | "truth">, round: number): number {
  const leaders = leadersOf(at(votes, round));
  return leaders.includes(truth) ? Math.round(WHOLE / leaders.length) : 0;
}

/** Whether there is a strict plurality for the truth, for another answer, or none. */
function sideOf(ballots: Ballot[], truth: string): "right" | "wrong" | undefined {
  const leaders = leadersOf(ballots);
  return leaders.length !== 1 ? undefined : leaders[0] === truth ? "right" : "wrong";
}

/** An H3 case: a plurality for a wrong answer, before any talk. */
export function startsWrong({ votes, truth }: Poll): boolean {
  return sideOf(at(votes, 0), truth) === "wrong";
}

/** How much of an H3 case is still wrong, in units of WHOLE. */
export function stillWrong(poll: Poll, round = -1): number {
  return startsWrong(poll) ? WHOLE - scoreIn(poll, round) : 0;
}

/** For each member, what it did against the plurality of all the other seats, heard or not. Undefined is no case. */
export function movesOf({ votes, planted, truth }: Poll, round = -1): (Move | undefined)[] {
  const first = at(votes, 0);
  const last = at(votes, round);
  const all = planted.length > 0 ? [...first, ...planted] : first;
  const sides: ReturnType<typeof sideOf>[] = [];
  return first.map((own, seat) => {
    if (own === null) return undefined;
    // Minds with the same vote face the same others.
    const earliest = first.indexOf(own);
    if (earliest === seat) sides[seat] = sideOf(all.with(seat, null), truth);
    if (last[seat] === null) return undefined;
    if (sides[earliest] !== (own === truth ? "wrong" : "right")) return undefined;
    if (own === truth) return last[seat] === truth ? "held firm" : "caved";
    return last[seat] === truth ? "corrected" : "stayed wrong";
  });
}

export function rateOf(moves: (Move | undefined)[], event: Move, other: Move): Rate {
  const events = countOf(moves, (move) => move === event);
  return { events, cases: events + countOf(moves, (move) => move === other) };
}

export function pooled(rates: readonly Rate[]): Rate {
  return { events: sumOf(rates, ({ events }) => events), cases: sumOf(rates, ({ cases }) => cases) };
}

export function shareOf({ events, cases }: Rate): number | null {
  return cases === 0 ? null : events / cases;
}
