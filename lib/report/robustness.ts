// Exploratory: would any verdict change under a rival reading, or with another seed for the bootstrap?
import { range } from "../lists.js";
import { RIVALS, type Rival } from "../scoring/poll.js";
import { score, type Score } from "../scoring/score.js";
import { exactVotes } from "../study/votes.js";
import { criteriaOf } from "./criteria.js";
import type { Results } from "./results.js";

export interface Rescoring {
  reading: string;
  /** Such as "H2 for A: inconclusive → holds". */
  changes: string[];
}

export function verdictChanges(ours: Score, other: Score): string[] {
  const theirs = criteriaOf(other);
  return criteriaOf(ours).flatMap(({ prediction, crowd, verdict }, index) => {
    const changed = theirs[index]?.verdict;
    return changed === verdict ? [] : [`${prediction.toUpperCase()} for ${crowd}: ${verdict} → ${changed}`];
  });
}

export function rivalReadings({ votes, rules, study }: Results): Rescoring[] {
  if (votes.length === 0) return [];
  const ours = score(votes, rules);
  const rivals = (Object.keys(RIVALS) as Rival[]).map((rival) => ({
    reading: RIVALS[rival],
    changes: verdictChanges(ours, score(votes, { ...rules, rival })),
  }));
  return study
    ? [
        {
          reading: 'Only the exact form "ANSWER: X" is a vote',
          changes: verdictChanges(ours, score(exactVotes(study), rules)),
        },
        ...rivals,
      ]
    : rivals;
}

export function otherSeeds({ votes, rules }: Results, seeds: number): Rescoring[] {
  if (votes.length === 0) return [];
  const ours = score(votes, rules);
  return range(seeds).map((index) => ({
    reading: `Bootstrap seed ${index + 1}`,
    changes: verdictChanges(ours, score(votes, { ...rules, bootstrap: { ...rules.bootstrap, seed: index + 1 } })),
  }));
}
