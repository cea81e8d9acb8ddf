// What can be measured of a crowd. A measure gives each question's figure, from the poll's last round.
import { at, countOf } from "../lists.js";
import { cavingOf, correctingOf, pooled, scoreIn, unanimityIn, WHOLE, type Rate } from "./outcomes.js";
import { crowdScore } from "./plurality.js";
import { type CrowdPolls, type Poll } from "./polls.js";

/** Which minds `single` counts. By default, all of them. */
interface Members {
  model?: string;
  seat?: number | string;
}

type Measure = { words: string } & (
  { unit: number; score(poll: Poll, size: number, members: Members): number } | { rate(poll: Poll): Rate }
);

function seatsOf({ minds, models }: Poll, { model, seat }: Members): number[] {
  const isChosen = (index: number): boolean =>
    (model === undefined || models[index] === model) && (seat === undefined || String(minds[index]) === String(seat));
  return [...minds.keys()].filter(isChosen);
}

function isEveryone({ model, seat }: Members): boolean {
  return model === undefined && seat === undefined;
}

function singleScore(poll: Poll, size: number, members: Members): number {
  const seats = seatsOf(poll, members);
  const right = countOf(seats, (seat) => at(poll.votes, -1)[seat] === poll.truth);
  return (WHOLE * right) / (isEveryone(members) ? size || 1 : seats.length);
}

/**
 * Most measures are a `score`, which every question has. It is a whole number of `unit`s, so that sums are exact:
 * a yes or no has the unit 1, and a share is multiplied by WHOLE. A `rate` counts what minds did since the first round,
 * among those that had the chance, so a question may have no case.
 */
export const MEASURES = {
  accuracy: { words: "accuracy", unit: WHOLE, score: (poll) => scoreIn(poll, -1) },
  unanimity: { words: "unanimity", unit: 1, score: (poll, size) => unanimityIn(poll, -1, size) },
  anyRight: {
    words: "share of questions with some mind right",
    unit: 1,
    score: ({ votes, truth }) => Number(at(votes, -1).includes(truth)),
  },
  pooledVote: {
    words: "accuracy with all its rounds' votes pooled",
    unit: WHOLE,
    score: ({ votes, truth }) => Math.round(WHOLE * crowdScore(votes.flat(), truth)),
  },
  caving: { words: "rate of caving", rate: cavingOf },
  correcting: { words: "rate of correcting", rate: correctingOf },
  single: { words: "share of single answers that are right", unit: WHOLE, score: singleScore },
  decision: { words: "decision's accuracy", unit: 1, score: ({ decision, truth }) => Number(decision === truth) },
} satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;

/** One measure of one crowd. */
export interface Quantity extends Members {
  crowd: string;
  measure: MeasureName;
  /** The round's own number. By default, the last. */
  round?: number;
}

/** A measure, question by question. A figure is the mean over the question's runs. */
export interface Figures {
  /** Absent for a rate. For a score, every question has this many `cases`. */
  unit?: number;
  byQuestion: Map<string, Rate>;
}

export function figuresOf(crowd: CrowdPolls, quantity: Omit<Quantity, "crowd">): Figures {
  const measure: Measure = MEASURES[quantity.measure];
  const rounds = quantity.round === undefined ? crowd.rounds.length : crowd.rounds.indexOf(quantity.round) + 1;
  const rateOf = (whole: Poll): Rate => {
    const poll = rounds === crowd.rounds.length ? whole : { ...whole, votes: whole.votes.slice(0, rounds) };
    return "rate" in measure
      ? measure.rate(poll)
      : { events: measure.score(poll, crowd.size, quantity), cases: measure.unit };
  };
  const byQuestion = new Map<string, Rate>();
  for (const runs of crowd.questions) {
    // A table may seat a model on some questions only.
    const seated = isEveryone(quantity) ? runs : runs.filter((poll) => seatsOf(poll, quantity).length > 0);
    if (seated.length === 0) continue;
    const sum = pooled(seated.map(rateOf));
    byQuestion.set(at(seated, 0).question, { events: sum.events / seated.length, cases: sum.cases / seated.length });
  }
  return { unit: "unit" in measure ? measure.unit : undefined, byQuestion };
}
