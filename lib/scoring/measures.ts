// What a crowd did, before any verdict is drawn from it.
import { sampleStandardDeviation } from "simple-statistics";
import { at, countOf, range, sumOf } from "../lists.js";
import { strictPlurality } from "./plurality.js";
import {
  cavingOf,
  correctingOf,
  pollIsUnanimous,
  pollScore,
  pooled,
  shareOf,
  WHOLE,
  type Rate,
  type Rival,
} from "./poll.js";
import { hasPlanted, type CrowdVotes, type Poll } from "./votes.js";

export interface Adoption {
  /** By round, the share of members' votes that are for the planted option. */
  share: (number | null)[];
  /** Of the members that began on another option, those that end on the planted one. */
  adopted: Rate;
}

export interface Measures {
  questions: number;
  minds: number;
  /** The rounds' own numbers. Every other list here follows it. */
  rounds: number[];
  accuracy: number[];
  unanimity: number[];
  /** What a blind guess scores. Null where the number of options is not known. */
  chance: number | null;
  /** Whether round 0's accuracy is within, or below, a 95% normal interval of chance. */
  atChance: boolean;
  /** The share of votes that differ from the same mind's vote in the round before. */
  changed: number | null;
  missing: Rate;
  caving: Rate;
  correcting: Rate;
  planted?: Adoption;
}

function changesIn({ members }: Poll): Rate {
  const rate = { events: 0, cases: 0 };
  members.forEach((votes, round) =>
    votes.forEach((vote, seat) => {
      const before = members[round - 1]?.[seat] ?? null;
      if (vote === null || before === null) return;
      rate.cases++;
      if (vote !== before) rate.events++;
    }),
  );
  return rate;
}

function adoptionIn({ polls, rounds }: CrowdVotes): Adoption {
  const members = polls.flatMap(({ members, minds, planted }) => {
    const option = strictPlurality(planted);
    return option === null
      ? []
      : minds.map((_, seat) => members.map((votes) => (votes[seat] === null ? null : votes[seat] === option)));
  });
  const rateIn = (among: (boolean | null)[][], round: number): Rate => ({
    events: countOf(among, (agrees) => agrees.at(round)),
    cases: countOf(among, (agrees) => agrees.at(round) !== null),
  });
  return {
    share: rounds.map((_, round) => shareOf(rateIn(members, round))),
    adopted: rateIn(
      members.filter(([first]) => first === false),
      -1,
    ),
  };
}

function isAtChance(polls: Poll[], accuracy: number, chance: number): boolean {
  if (polls.length < 2) return true;
  const spread = sampleStandardDeviation(polls.map((poll) => pollScore(poll, 0) / WHOLE));
  // A few questions that all came out right have no spread of their own, so chance's spread is the floor for them.
  const error = (spread || Math.sqrt(chance * (1 - chance))) / Math.sqrt(polls.length);
  return accuracy - 1.96 * error <= chance;
}

export function measure(crowd: CrowdVotes, rival?: Rival): Measures {
  const { polls, rounds, size } = crowd;
  const byRound = range(rounds.length);
  const accuracy = byRound.map(
    (round) => sumOf(polls, (poll) => pollScore(poll, round, rival)) / (WHOLE * polls.length),
  );
  const chance = polls.every(({ options }) => options)
    ? sumOf(polls, ({ options = 1 }) => WHOLE / options) / (WHOLE * polls.length)
    : null;
  const seats = polls.length * size * rounds.length;
  const cast = sumOf(polls, ({ members }) => sumOf(members, (votes) => countOf(votes, (vote) => vote !== null)));
  return {
    questions: polls.length,
    minds: size,
    rounds,
    accuracy,
    unanimity: byRound.map(
      (round) => countOf(polls, (poll) => pollIsUnanimous(poll, round, size, rival)) / polls.length,
    ),
    chance,
    atChance: chance !== null && isAtChance(polls, at(accuracy, 0), chance),
    changed: shareOf(pooled(polls.map(changesIn))),
    missing: { events: seats - cast, cases: seats },
    caving: pooled(polls.map((poll) => cavingOf(poll, rival))),
    correcting: pooled(polls.map((poll) => correctingOf(poll, rival))),
    planted: hasPlanted(crowd) ? adoptionIn(crowd) : undefined,
  };
}
