// A crowd's answer, from its votes. A missing vote is null.
import * as z from "zod";
import { checkArgument, NUMBER, TEXT } from "../arguments.js";

export type Ballot = string | null;

const BALLOTS = z
  .array(z.union([z.string(), z.null(), NUMBER]))
  .describe("one round's answers, with null for a missing vote");

/** The options with the most votes: one, several in a tie, or none where no vote was cast. */
export function leadersOf(votes: readonly Ballot[]): string[] {
  let leaders: string[] = [];
  let most = 0;
  for (let place = 0; place < votes.length; place++) {
    const option = votes[place] ?? null;
    // Each option is counted only once, at its first vote.
    if (option === null || votes.indexOf(option) < place) continue;
    let count = 0;
    for (const vote of votes) if (vote === option) count++;
    if (count > most) leaders = [option];
    if (count === most) leaders.push(option);
    most = Math.max(most, count);
  }
  return leaders;
}

export function allAgree(votes: readonly Ballot[]): boolean {
  const cast = votes.filter((vote) => vote !== null);
  return cast.length >= 2 && cast.every((vote) => vote === cast[0]);
}

/** The one answer that has the most votes, or null where there is a tie or no vote. */
export function plurality(votes: readonly Ballot[]): Ballot {
  checkArgument("plurality takes", BALLOTS, votes);
  const [leader = null, tied] = leadersOf(votes);
  return tied === undefined ? leader : null;
}

/** 1 for a right plurality and 0 for a wrong one. A tie scores the chance that a random pick among the tied is right. */
export function crowdScore(votes: readonly Ballot[], truth: string): number {
  checkArgument("crowdScore takes", BALLOTS, votes);
  const areNumbers = typeof (votes.find((vote) => vote !== null) ?? truth) === "number";
  checkArgument("Like its votes, crowdScore's truth is", areNumbers ? NUMBER : TEXT, truth);
  const leaders = leadersOf(votes);
  return leaders.includes(truth) ? 1 / leaders.length : 0;
}

/** At least two votes were cast, and all that were cast agree. */
export function isUnanimous(votes: readonly Ballot[]): boolean {
  checkArgument("isUnanimous takes", BALLOTS, votes);
  return allAgree(votes);
}
