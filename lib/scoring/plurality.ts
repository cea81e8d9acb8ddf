// A crowd's answer, from its votes. A missing vote is null.

export type Ballot = string | null;

/** The options with the most votes: one, several in a tie, or none where no vote was cast. */
export function leadersOf(votes: readonly Ballot[]): string[] {
  const tally = new Map<string, number>();
  let most = 0;
  for (const vote of votes) {
    if (vote === null) continue;
    const count = (tally.get(vote) ?? 0) + 1;
    tally.set(vote, count);
    most = Math.max(most, count);
  }
  return [...tally.keys()].filter((option) => tally.get(option) === most);
}

/** The one option that leads, or null. */
export function strictPlurality(votes: readonly Ballot[]): Ballot {
  const [leader = null, tied] = leadersOf(votes);
  return tied === undefined ? leader : null;
}

/** The chance that a random pick among the leading options is right. */
export function crowdScore(votes: readonly Ballot[], truth: string): number {
  const leaders = leadersOf(votes);
  return leaders.includes(truth) ? 1 / leaders.length : 0;
}

/** At least two votes were cast, and all that were cast agree. */
export function isUnanimous(votes: readonly Ballot[]): boolean {
  const cast = votes.filter((vote) => vote !== null);
  return cast.length >= 2 && cast.every((vote) => vote === cast[0]);
}
