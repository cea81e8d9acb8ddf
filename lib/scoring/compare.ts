// Paired differences between two crowds, over the questions that both answered. H4 is one of them.
import { countOf, sumOf } from "../lists.js";
import { middle95, resample, resampleMean } from "./bootstrap.js";
import { cavingOf, pollIsUnanimous, pollScore, pooled, WHOLE, type Rate, type Rival } from "./poll.js";
import { REGISTERED_RULES, type Bootstrap } from "./rules.js";
import { arrange, requireCrowd, type CrowdVotes, type Poll, type Vote } from "./votes.js";

/** The first crowd's measure minus the second's. Null where there is no case. */
export interface Difference {
  difference: number | null;
  low: number | null;
  high: number | null;
}

export interface CavingDifference extends Difference {
  rates: [Rate, Rate];
  /** In each crowd, the questions that give a case. */
  questionsWithCases: [number, number];
  /** Resamples in which a crowd had no case. */
  dropped: number;
  warnings: string[];
}

/** Accuracy and unanimity are those of each crowd's last round. */
export interface Comparison {
  crowds: [string, string];
  questions: number;
  accuracy: Difference;
  unanimity: Difference;
  caving: CavingDifference;
}

const NO_DIFFERENCE: Difference = { difference: null, low: null, high: null };
const FEW_QUESTIONS = 10;

function pairsOf(first: CrowdVotes, second: CrowdVotes): [Poll, Poll][] {
  const others = new Map(second.polls.map((poll) => [poll.question, poll]));
  return first.polls.flatMap((poll): [Poll, Poll][] => {
    const other = others.get(poll.question);
    return other ? [[poll, other]] : [];
  });
}

function meanDifference(differences: number[], unit: number, bootstrap: Bootstrap): Difference {
  if (differences.length === 0) return NO_DIFFERENCE;
  return {
    difference: sumOf(differences, (value) => value) / (unit * differences.length),
    ...middle95(resampleMean(differences, unit, bootstrap)),
  };
}

/** Over one denominator, so that equal rates differ by exactly 0. */
function rateDifference([events = 0, cases = 0, otherEvents = 0, otherCases = 0]: number[]): number | null {
  return cases === 0 || otherCases === 0 ? null : (events * otherCases - otherEvents * cases) / (cases * otherCases);
}

export function cavingDifference(
  first: CrowdVotes,
  second: CrowdVotes,
  bootstrap: Bootstrap,
  rival?: Rival,
): CavingDifference {
  const pairs = pairsOf(first, second).map(([one, other]): [Rate, Rate] => [
    cavingOf(one, rival),
    cavingOf(other, rival),
  ]);
  const row = ([one, other]: [Rate, Rate]): number[] => [one.events, one.cases, other.events, other.cases];
  const rates: [Rate, Rate] = [pooled(pairs.map(([one]) => one)), pooled(pairs.map(([, other]) => other))];
  const questionsWithCases: [number, number] = [
    countOf(pairs, ([one]) => one.cases),
    countOf(pairs, ([, other]) => other.cases),
  ];
  const difference = rateDifference(row(rates));
  const counts = `${questionsWithCases[0]} in ${first.name} and ${questionsWithCases[1]} in ${second.name}`;
  const warnings =
    Math.min(...questionsWithCases) < FEW_QUESTIONS
      ? [`Too few questions give a case (${counts}) for an interval to be trusted.`]
      : [];
  if (difference === null) return { ...NO_DIFFERENCE, rates, questionsWithCases, dropped: 0, warnings };
  const values = resample(pairs.map(row), rateDifference, bootstrap);
  return {
    difference,
    ...middle95(values),
    rates,
    questionsWithCases,
    dropped: bootstrap.resamples - values.length,
    warnings,
  };
}

export function compare(
  votes: readonly Vote[],
  firstName: string,
  secondName: string,
  bootstrap = REGISTERED_RULES.bootstrap,
): Comparison {
  const crowds = arrange(votes);
  const [first, second] = [requireCrowd(crowds, firstName), requireCrowd(crowds, secondName)];
  const pairs = pairsOf(first, second);
  const agreed = pairs.map(
    ([one, other]) => Number(pollIsUnanimous(one, -1, first.size)) - Number(pollIsUnanimous(other, -1, second.size)),
  );
  return {
    crowds: [first.name, second.name],
    questions: pairs.length,
    accuracy: meanDifference(
      pairs.map(([one, other]) => pollScore(one, -1) - pollScore(other, -1)),
      WHOLE,
      bootstrap,
    ),
    unanimity: Math.min(first.size, second.size) < 2 ? NO_DIFFERENCE : meanDifference(agreed, 1, bootstrap),
    caving: cavingDifference(first, second, bootstrap),
  };
}
