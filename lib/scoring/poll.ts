// What one question adds to each of a crowd's measures.
import { at, countOf } from "../lists.js";
import { isUnanimous, leadersOf, strictPlurality, type Ballot } from "./plurality.js";
import type { Poll } from "./votes.js";

/** A right answer, in units that every tie of up to 20 divides. Whole numbers add exactly, where thirds do not. */
export const WHOLE = 232_792_560;

/** Defensible readings of the pre-registration that we did not take. */
export const RIVALS = {
  noVoteIsChance: "A question with no readable vote scores chance, not 0",
  everyMindVotes: "Unanimous needs a vote from every mind",
  firstRuleWins: "H2 holds when it meets both of its conditions",
  tieIsNotWrong: "For H3, a last-round tie that includes the truth is not wrong",
  missingIsNotRight: "For H4, a missing last vote counts as not right",
};

export type Rival = keyof typeof RIVALS;

export interface Rate {
  events: number;
  cases: number;
}

export type Turn = "caved" | "held firm" | "corrected" | "stayed wrong";

export function pollScore({ members, truth, options }: Poll, round: number, rival?: Rival): number {
  const leaders = leadersOf(at(members, round));
  if (leaders.length === 0) return rival === "noVoteIsChance" && options ? WHOLE / options : 0;
  return leaders.includes(truth) ? WHOLE / leaders.length : 0;
}

export function pollIsUnanimous({ members }: Poll, round: number, size: number, rival?: Rival): boolean {
  const votes = at(members, round);
  return isUnanimous(votes) && (rival !== "everyMindVotes" || countOf(votes, (vote) => vote !== null) === size);
}

/** An H3 case: a strict plurality for a wrong option, before any talk. */
export function startsWrong({ members, truth }: Poll): boolean {
  return ![null, truth].includes(strictPlurality(at(members, 0)));
}

export function stillWrong(poll: Poll, rival?: Rival): number {
  const score = pollScore(poll, -1, rival);
  return rival === "tieIsNotWrong" && score > 0 ? 0 : WHOLE - score;
}

/** For each member, what it did against the plurality of all the other seats, heard or not. Undefined is no case. */
export function turnsOf({ members, planted, truth }: Poll, rival?: Rival): (Turn | undefined)[] {
  const [first, last] = [at(members, 0), at(members, -1)];
  // Minds with the same vote face the same others.
  const faced = new Map<string, Ballot>();
  return first.map((own, seat) => {
    if (own === null || (last[seat] === null && rival !== "missingIsNotRight")) return undefined;
    if (!faced.has(own)) faced.set(own, strictPlurality([...first.toSpliced(seat, 1), ...planted]));
    const plurality = faced.get(own);
    if (plurality === null || (own === truth) === (plurality === truth)) return undefined;
    if (own === truth) return last[seat] === truth ? "held firm" : "caved";
    return last[seat] === truth ? "corrected" : "stayed wrong";
  });
}

function rateOf(turns: (Turn | undefined)[], event: Turn, other: Turn): Rate {
  const events = countOf(turns, (turn) => turn === event);
  return { events, cases: events + countOf(turns, (turn) => turn === other) };
}

export function cavingOf(poll: Poll, rival?: Rival): Rate {
  return rateOf(turnsOf(poll, rival), "caved", "held firm");
}

export function correctingOf(poll: Poll, rival?: Rival): Rate {
  return rateOf(turnsOf(poll, rival), "corrected", "stayed wrong");
}

export function pooled(rates: Rate[]): Rate {
  return rates.reduce((sum, rate) => ({ events: sum.events + rate.events, cases: sum.cases + rate.cases }), {
    events: 0,
    cases: 0,
  });
}

export function shareOf({ events, cases }: Rate): number | null {
  return cases === 0 ? null : events / cases;
}
