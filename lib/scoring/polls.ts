// A table of votes, which is all that the scorer knows, and the same votes arranged by crowd and question.
import { CrowdsError } from "../errors.js";
import { at, distinct, groupBy, sumOf } from "../lists.js";
import type { Ballot } from "./plurality.js";
import type { Rival } from "./rivals.js";

/** One mind's answer to one question in one round. */
export interface Vote {
  crowd: string;
  question: string;
  round: number;
  mind: string | number;
  /** Null is a missing vote. So is a row that isn't there. */
  answer: string | null;
  truth: string;
  /** A `decision` is what a protocol returned, and no member's vote. It stands in the debate's last round. */
  role?: "member" | "planted" | "decision";
  /** The debate had ended, and this vote stands from an earlier round. */
  carried?: boolean;
  /** A reply to other prompts than the registered ones gave no vote. `maxUnread` limits these. */
  unread?: boolean;
  /** Only in a log: the reply that the vote was read from, and the question as it was put. */
  text?: string;
  asked?: { text: string; options: string[] };
  simulated?: boolean;
  /** It comes from a draft. */
  draft?: boolean;
  model?: string;
  /** How many options the question has, which sets chance. */
  options?: number;
  /** Tells repeats of one design apart. */
  run?: string | number;
}

/** The columns that every table of votes has, and then those that it may have too. */
export const COLUMNS = ["crowd", "question", "round", "mind", "answer", "truth"] as const;
export const VOTE_FIELDS = [...COLUMNS, "role", "simulated", "options", "model", "run", "carried", "draft"] as const;

/** One crowd's votes on one question. */
export interface Poll {
  crowd: string;
  question: string;
  truth: string;
  options?: number;
  run?: string | number;
  minds: (string | number)[];
  /** In the order of `minds`, where known. A table may seat other models on another question. */
  models: (string | undefined)[];
  /** The members' votes: by round, and then in the order of `minds`. */
  votes: Ballot[][];
  /** The planted minds' votes in the first round. */
  planted: Ballot[];
  /** What the crowd's protocol returned, if anything. */
  decision?: Ballot;
  /** Set only while a rival reading is being tried. */
  rival?: Rival;
}

export interface CrowdPolls {
  name: string;
  /** The rounds' own numbers, in order. The first is the answer alone. */
  rounds: number[];
  /** The most members that any question had. */
  size: number;
  polls: Poll[];
  /** The same polls by question: one for each run. */
  questions: Poll[][];
}

const MOST_SEAT_ROUNDS = 10_000_000;

/** How many more votes, cast or missing, the polls may hold. */
interface Room {
  left: number;
}

/** A mind's place in a poll. One that is new there gets the next place, with a missing vote in every round. */
function placeOf(mind: Vote["mind"], poll: Poll, room: Room): number {
  if (poll.minds.includes(mind)) return poll.minds.indexOf(mind);
  room.left -= poll.votes.length;
  if (room.left < 0)
    throw new CrowdsError(`Questions × minds × rounds comes to over ${MOST_SEAT_ROUNDS}, which is the limit.`);
  poll.minds.push(mind);
  for (const ballots of poll.votes) ballots.push(null);
  return poll.minds.length - 1;
}

/** `rows` are one crowd's, on one question, in one run. */
function pollOf(rows: readonly Vote[], rounds: number[], room: Room): Poll {
  const { crowd, question, truth, options, run } = at(rows, 0);
  const poll: Poll = {
    crowd,
    question,
    truth,
    options,
    run,
    minds: [],
    models: [],
    votes: rounds.map(() => []),
    planted: [],
  };
  for (const { round, mind, model, answer, role } of rows) {
    if (role === "decision") {
      poll.decision = answer;
      continue;
    }
    if (role === "planted") {
      if (round === rounds[0]) poll.planted.push(answer);
      continue;
    }
    const place = placeOf(mind, poll, room);
    poll.models[place] ??= model;
    at(poll.votes, rounds.indexOf(round))[place] = answer;
  }
  return poll;
}

function arrangeCrowd(name: string, rows: readonly Vote[], room: Room): CrowdPolls {
  const rounds = distinct(rows.flatMap(({ round, role }) => (role === "decision" ? [] : round))).sort(
    (one, other) => one - other,
  );
  const questions = [...groupBy(rows, ({ question }) => question).values()].map((ofQuestion) =>
    [...groupBy(ofQuestion, ({ run }) => run).values()].map((ofRun) => pollOf(ofRun, rounds, room)),
  );
  const polls = questions.flat();
  const size = polls.reduce((most, { minds }) => Math.max(most, minds.length), 0);
  return { name, rounds, size, polls, questions };
}

/** Crowds and questions keep the order of their first vote. */
export function arrange(votes: readonly Vote[]): CrowdPolls[] {
  const room = { left: MOST_SEAT_ROUNDS };
  return [...groupBy(votes, ({ crowd }) => crowd)].map(([name, own]) => arrangeCrowd(name, own, room));
}

/** A question's figure is the mean over its runs, so that a repeated run counts for no more questions. */
export function overRuns(runs: readonly Poll[], figure: (poll: Poll) => number): number {
  return sumOf(runs, figure) / runs.length;
}

export function byQuestion({ questions }: CrowdPolls, figure: (poll: Poll) => number): number[] {
  return questions.map((runs) => overRuns(runs, figure));
}

/** The mean over questions. A figure in whole `unit`s is divided only once, so that it meets a threshold exactly. */
export function meanOver({ questions }: CrowdPolls, figure: (poll: Poll) => number, unit = 1): number {
  return sumOf(questions, (runs) => overRuns(runs, figure)) / (unit * questions.length);
}

/** H1 to H3 are not scored for such a crowd. */
export function hasPlanted({ polls }: CrowdPolls): boolean {
  return polls.some(({ planted }) => planted.length > 0);
}

export function crowdNamed(crowds: readonly CrowdPolls[], wanted: string): CrowdPolls | undefined {
  return (
    crowds.find(({ name }) => name === wanted) ??
    crowds.find(({ name }) => name.toLowerCase() === wanted.trim().toLowerCase())
  );
}

export function requireCrowd(crowds: readonly CrowdPolls[], wanted: string): CrowdPolls {
  const crowd = crowdNamed(crowds, wanted);
  if (crowd) return crowd;
  const names = crowds.slice(0, 20).map(({ name }) => name);
  throw new CrowdsError(`There is no crowd "${wanted}". The crowds are: ${names.join(", ")}.`);
}
