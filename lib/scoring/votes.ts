// A table of votes, which is all that the scorer knows, and the same votes arranged by crowd and question.
import { CrowdsError } from "../errors.js";
import { at, ensure, groupBy } from "../lists.js";
import type { Ballot } from "./plurality.js";

export interface Vote {
  crowd: string;
  question: string;
  round: number;
  mind: string | number;
  /** Null is a missing vote. So is a row that isn't there. */
  answer: string | null;
  truth: string;
  role?: "member" | "planted";
  simulated?: boolean;
  model?: string;
  /** How many options the question has, which sets chance. */
  options?: number;
}

/** One crowd's votes on one question. */
export interface Poll {
  question: string;
  truth: string;
  options?: number;
  minds: (string | number)[];
  /** By round, and then in the order of `minds`. */
  members: Ballot[][];
  /** The planted minds' votes in the first round. */
  planted: Ballot[];
}

export interface CrowdVotes {
  name: string;
  /** The rounds' own numbers, in order. The first is the answer alone. */
  rounds: number[];
  /** The most members that any question had. */
  size: number;
  polls: Poll[];
}

const MOST_SEAT_ROUNDS = 10_000_000;

function arrangeCrowd(name: string, votes: readonly Vote[], room: { left: number }): CrowdVotes {
  const rounds = [...new Set(votes.map(({ round }) => round))].sort((one, other) => one - other);
  const roundIndex = new Map(rounds.map((round, index) => [round, index]));
  const polls = new Map<string, Poll>();
  let size = 0;
  for (const { question, truth, options, round, mind, answer, role } of votes) {
    const poll = ensure(polls, question, () => ({
      question,
      truth,
      options,
      minds: [],
      members: rounds.map(() => []),
      planted: [],
    }));
    if (role === "planted") {
      if (round === rounds[0]) poll.planted.push(answer);
      continue;
    }
    let seat = poll.minds.indexOf(mind);
    if (seat < 0) {
      if ((room.left -= rounds.length) < 0)
        throw new CrowdsError(`Questions × minds × rounds comes to over ${MOST_SEAT_ROUNDS}, which is the limit.`);
      seat = poll.minds.push(mind) - 1;
      for (const ballots of poll.members) ballots.push(null);
      size = Math.max(size, seat + 1);
    }
    at(poll.members, roundIndex.get(round) ?? 0)[seat] = answer;
  }
  return { name, rounds, size, polls: [...polls.values()] };
}

const arranged = new WeakMap<readonly Vote[], CrowdVotes[]>();

/** Crowds and questions keep the order of their first vote. A frozen table is arranged only once. */
export function arrange(votes: readonly Vote[]): CrowdVotes[] {
  const known = arranged.get(votes);
  if (known) return known;
  const room = { left: MOST_SEAT_ROUNDS };
  const crowds = [...groupBy(votes, ({ crowd }) => crowd)].map(([name, own]) => arrangeCrowd(name, own, room));
  if (Object.isFrozen(votes)) arranged.set(votes, crowds);
  return crowds;
}

export function crowdNamed(crowds: readonly CrowdVotes[], wanted: string): CrowdVotes | undefined {
  return (
    crowds.find(({ name }) => name === wanted) ??
    crowds.find(({ name }) => name.toLowerCase() === wanted.trim().toLowerCase())
  );
}

export function requireCrowd(crowds: readonly CrowdVotes[], wanted: string): CrowdVotes {
  const crowd = crowdNamed(crowds, wanted);
  if (!crowd)
    throw new CrowdsError(
      `There is no crowd "${wanted}". The crowds are: ${crowds
        .slice(0, 20)
        .map(({ name }) => name)
        .join(", ")}.`,
    );
  return crowd;
}

export function hasPlanted({ polls }: CrowdVotes): boolean {
  return polls.some(({ planted }) => planted.length > 0);
}
