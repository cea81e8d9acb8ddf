// Defensible readings of the pre-registration that we did not take.
import type { CrowdPolls } from "./polls.js";

export const RIVALS = {
  noVoteIsChance: "A question with no readable vote scores chance, not 0",
  everyMindVotes: "Unanimous needs a vote from every mind",
  firstRuleWins: "H2 holds when it meets both of its conditions",
  tieIsNotWrong: "For H3, a last-round tie that includes the truth is not wrong",
  missingIsNotRight: "For H4, a missing last vote counts as not right",
};

export type Rival = keyof typeof RIVALS;

/** The same polls, marked to be read the rival way. Only the one rule that a rival changes looks at the mark. */
export function underRival(crowds: CrowdPolls[], rival: Rival | undefined): CrowdPolls[] {
  if (!rival) return crowds;
  return crowds.map((crowd) => {
    const questions = crowd.questions.map((runs) => runs.map((poll) => ({ ...poll, rival })));
    return { ...crowd, questions, polls: questions.flat() };
  });
}
