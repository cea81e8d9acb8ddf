// Debates that have no rows after some round. They may have ended in agreement or been lost, and the scores differ widely.
import type { Vote } from "../../lib/debate/votes.js";
import { CrowdsError, quoted } from "../../lib/errors.js";
import { at, ensure } from "../../lib/lists.js";
import { counted, whole } from "../../lib/phrases.js";

export const STOPPED = ["carry", "missing"] as const;
/** With `carry`, each mind's last vote stands in the later rounds. With `missing`, it has no vote in them. */
export type Stopped = (typeof STOPPED)[number];

export const MOST_ROWS = 2_000_000;

/** A mind's last vote, and the rounds that its crowd went on to without it. */
interface Stop {
  last: Vote;
  rounds: number[];
}

function roundsByCrowd(debates: Vote[][]): Map<string, number[]> {
  const rounds = new Map<string, Set<number>>();
  for (const debate of debates) {
    const own = ensure(rounds, at(debate, 0).crowd, () => new Set());
    for (const { round, role } of debate) if (role !== "decision") own.add(round);
  }
  return new Map([...rounds].map(([crowd, own]) => [crowd, [...own].sort((one, other) => one - other)]));
}

/** In a table, a debate stops as a whole, and one absent row is a missing vote. In a log, each mind's chat may stop. */
function stopsIn(debate: Vote[], rounds: number[]): Stop[] {
  const votes = debate.filter(({ role }) => role !== "decision");
  const end = votes.reduce((latest, { round }) => Math.max(latest, round), 0);
  if (end === rounds.at(-1) && !votes[0]?.asked) return [];
  const lasts = new Map<Vote["mind"], Vote>();
  for (const vote of votes) if (vote.round >= (lasts.get(vote.mind)?.round ?? 0)) lasts.set(vote.mind, vote);
  return [...lasts.values()]
    .map((last) => ({ last, rounds: rounds.filter((round) => round > (last.asked ? last.round : end)) }))
    .filter((stop) => stop.rounds.length > 0);
}

function laterVote(last: Vote, round: number, stopped: Stopped): Vote {
  const vote: Vote = { ...last, round, carried: true };
  delete vote.text;
  return stopped === "carry" ? vote : { ...vote, answer: null, carried: undefined, unread: undefined };
}

/**
 * Gives every debate rows up to its crowd's last round, so that nothing later need ask what was meant.
 * `debates` has the rows of each crowd, run and question. Undefined where none stopped.
 */
export function withStoppedFilled(
  debates: Vote[][],
  stopped: Stopped | undefined,
  placeOf: (vote: Vote) => string,
): Vote[] | undefined {
  const rounds = roundsByCrowd(debates);
  const stopsOf = (debate: Vote[]): Stop[] => stopsIn(debate, rounds.get(debate[0]?.crowd ?? "") ?? []);
  const short = debates.filter((debate) => stopsOf(debate).length > 0);
  const [first] = stopsOf(short[0] ?? []);
  if (!first) return undefined;
  const { last } = first;
  if (!stopped)
    throw new CrowdsError(
      `${placeOf(last)}: ${counted(short.length, "debate stops", "debates stop")} early. Question ${quoted(last.question)} has no ` +
        `${last.asked ? `reply from mind ${last.mind}` : "rows"} in round ${first.rounds[0]}, where crowd ${last.crowd} goes on to round ${first.rounds.at(-1)}. ` +
        "If each mind's last vote stands, as when debates end at consensus, pass --stopped carry. " +
        'If the later votes were lost, pass --stopped missing. In a cell or a script, give the option { stopped: "carry" } or { stopped: "missing" }.',
    );
  const filled: Vote[] = [];
  for (const debate of debates) {
    const later = stopsOf(debate).flatMap((stop) => stop.rounds.map((round) => laterVote(stop.last, round, stopped)));
    for (const vote of [...debate, ...later.sort((one, other) => one.round - other.round)]) filled.push(vote);
    if (filled.length > MOST_ROWS)
      throw new CrowdsError(
        `With its later rounds, this table has more than ${whole(MOST_ROWS)} rows, which is the limit.`,
      );
  }
  return filled;
}
