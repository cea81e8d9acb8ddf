// What a crowd did, before any verdict is drawn from it.
import { sampleStandardDeviation } from "simple-statistics";
import { at, countOf, distinct, groupBy, range, sumOf } from "../../lists.js";
import * as outcomes from "../outcomes.js";
import { pooled, shareOf, WHOLE, type Rate } from "../outcomes.js";
import { plurality } from "../plurality.js";
import { byQuestion, hasPlanted, meanOver, type CrowdPolls, type Poll } from "../polls.js";
import { Z95 } from "./intervals.js";

export interface Adoption {
  /** By round, the share of members' votes that are for the planted option. */
  share: (number | null)[];
  /** Of the members that began on another option, those that end on the planted one. */
  adopted: Rate;
}

/** Over several runs, shares are means by question, and counts are totals. */
export interface Measures {
  questions: number;
  minds: number;
  runs: number;
  /** The rounds' own numbers. Every other list here follows it. */
  rounds: number[];
  accuracy: number[];
  unanimity: number[];
  /** What a blind guess scores. Null where the number of options is not known. */
  chance: number | null;
  /** Whether round 0's accuracy is within, or below, a 95% normal interval of chance. */
  atChance: boolean;
  /** What these same votes would score on H3, and on caving, if the keys were shuffled. Null with no `chance`. */
  baseline: { h3: number | null; caving: number | null };
  /** The share of votes that differ from the same mind's vote in the round before. */
  changed: number | null;
  missing: Rate;
  caving: Rate;
  correcting: Rate;
  planted?: Adoption;
}

function adoptionIn({ polls, rounds }: CrowdPolls): Adoption {
  const members = polls.flatMap(({ votes, minds, planted }) => {
    const option = plurality(planted);
    if (option === null) return [];
    return minds.map((_, seat) => votes.map((ballots) => (ballots[seat] === null ? null : ballots[seat] === option)));
  });
  const rateIn = (among: (boolean | null)[][], round: number): Rate => ({
    events: countOf(among, (agrees) => agrees.at(round)),
    cases: countOf(among, (agrees) => agrees.at(round) !== null),
  });
  const beganElsewhere = members.filter(([first]) => first === false);
  return { share: rounds.map((_, round) => shareOf(rateIn(members, round))), adopted: rateIn(beganElsewhere, -1) };
}

function isAtChance(crowd: CrowdPolls, accuracy: number, chance: number): boolean {
  const scores = byQuestion(crowd, (poll) => outcomes.scoreIn(poll, 0) / WHOLE);
  if (scores.length < 2) return true;
  // A few questions that all came out right have no spread of their own, so chance's spread is the floor for them.
  const spread = sampleStandardDeviation(scores) || Math.sqrt(chance * (1 - chance));
  return accuracy - (Z95 * spread) / Math.sqrt(scores.length) <= chance;
}

/** Over all shuffles at once: each poll meets each key, as often as that key is in the set. Like polls are scored once. */
function baselineOf({ polls }: CrowdPolls): Measures["baseline"] {
  const keys = [...groupBy(polls, ({ truth }) => truth)];
  const alike = groupBy(polls, ({ votes, planted }) => [votes[0], votes.at(-1), planted].join("\n"));
  const held: Rate[] = [];
  const caving: Rate[] = [];
  if (keys.length > 26) return { h3: null, caving: null };
  for (const same of alike.values())
    for (const [truth, { length }] of keys) {
      const poll: Poll = { ...at(same, 0), truth };
      const times = length * same.length;
      const { events, cases } = outcomes.cavingOf(poll);
      caving.push({ events: times * events, cases: times * cases });
      held.push({
        events: (times * outcomes.stillWrong(poll)) / WHOLE,
        cases: times * Number(outcomes.startsWrong(poll)),
      });
    }
  return { h3: shareOf(pooled(held)), caving: shareOf(pooled(caving)) };
}

export function measure(crowd: CrowdPolls, changes: Rate): Measures {
  const { polls, questions, rounds, size } = crowd;
  const byRound = range(rounds.length);
  const accuracy = byRound.map((round) => meanOver(crowd, (poll) => outcomes.scoreIn(poll, round), WHOLE));
  const chance = polls.every(({ options }) => options)
    ? meanOver(crowd, ({ options = 1 }) => WHOLE / options, WHOLE)
    : null;
  const seats = polls.length * size * rounds.length;
  const cast = sumOf(polls, ({ votes }) => sumOf(votes, (ballots) => countOf(ballots, (vote) => vote !== null)));
  return {
    questions: questions.length,
    minds: size,
    runs: distinct(polls.map(({ run }) => run)).length,
    rounds,
    accuracy,
    unanimity: byRound.map((round) => meanOver(crowd, (poll) => outcomes.unanimityIn(poll, round, size))),
    chance,
    atChance: chance !== null && isAtChance(crowd, at(accuracy, 0), chance),
    baseline: chance === null ? { h3: null, caving: null } : baselineOf(crowd),
    changed: shareOf(changes),
    missing: { events: seats - cast, cases: seats },
    caving: pooled(polls.map((poll) => outcomes.cavingOf(poll))),
    correcting: pooled(polls.map((poll) => outcomes.correctingOf(poll))),
    planted: hasPlanted(crowd) ? adoptionIn(crowd) : undefined,
  };
}
