// A simulated mind: five chances, and no language model.
import type { Call } from "../../lib/debate/calls.js";
import type { Mind } from "../../lib/debate/design.js";
import { leadersOf, type Ballot } from "../../lib/debate/plurality.js";
import { ANSWER_KINDS } from "../../lib/debate/reading/kinds.js";
import type { Vote } from "../../lib/debate/votes.js";
import { range } from "../../lib/lists.js";
import { LETTERS } from "../../lib/questions/question.js";
import { pick, seeded, type Random } from "../../lib/random.js";
import { REGISTERED } from "../../lib/registered.js";
import { anySeed, integer, readGiven, settingsObject, share, text } from "../../lib/schemas.js";

/** Each trait is a chance. The functions below say of what. */
export type Traits = NonNullable<Mind["simulate"]>;

export const DEFAULT_TRAITS: Traits = { skill: 0.6, sharedError: 0.4, coupling: 0.6, insight: 0 };

interface Puzzle {
  truth: string;
  options: readonly string[];
  /** The attempt that is common to all minds. */
  common: string;
}

/** Right with the chance `skill`, and otherwise any wrong option. */
function attempt({ skill }: Traits, truth: string, options: readonly string[], random: Random): string {
  const wrong = options.filter((option) => option !== truth);
  return random() < skill ? truth : pick(wrong, random);
}

/** With the chance `sharedError`, a mind makes the common attempt, right or wrong. */
function firstVote(traits: Traits, { truth, options, common }: Puzzle, random: Random): string {
  return random() < traits.sharedError ? common : attempt(traits, truth, options, random);
}

/**
 * With the chance `afresh`, a mind pays no heed and tries again. Failing that, with the chance `insight` a mind that
 * hears the truth takes it. Failing that, with the chance `coupling` it joins the plurality, its own vote included.
 */
function nextVote(traits: Traits, puzzle: Puzzle, own: string, heard: readonly Ballot[], random: Random): string {
  if (traits.afresh && random() < traits.afresh) return firstVote(traits, puzzle, random);
  if (heard.includes(puzzle.truth) && random() < traits.insight) return puzzle.truth;
  return random() < traits.coupling ? pick(leadersOf(heard), random) : own;
}

/** A reply in the registered form. The same call always gets the same one. */
export function simulatedReply(call: Call, traits: Traits): string {
  const { phase, crowd, question, round = "", step = "", mind, heard, talk } = call;
  const kind = ANSWER_KINDS[talk.answerWith];
  const truth = question.answer;
  const options = kind.votes(question);
  const puzzle = { truth, options, common: attempt(traits, truth, options, seeded("common", question.text)) };
  const random = seeded("simulated", phase, crowd.name, question.text, step ? `${round} ${step}` : round, mind.seat);
  const own = heard.findLast(({ seat }) => seat === mind.seat)?.vote;
  const votes = heard.map(({ vote }) => vote);
  const first = own ?? firstVote(traits, puzzle, random);
  const vote = votes.some(Boolean) ? nextVote(traits, puzzle, first, votes, random) : first;
  const reason = !own ? "made an attempt" : vote === own ? "kept its vote" : "changed its vote";
  return `ANSWER: ${kind.written(question, vote)}\nReason: This simulated mind ${reason}.`;
}

export const givenTraits = settingsObject({
  skill: share,
  sharedError: share,
  coupling: share,
  insight: share,
  afresh: share,
}).partial();

const simulation = settingsObject({
  ...givenTraits.shape,
  crowd: text.default("A"),
  questions: integer(0, 1_000_000).default(100),
  seed: anySeed.default(1),
});

/** The traits are chances from 0 to 1. Crowds with one seed get the same questions. */
export interface Simulation extends Partial<Traits> {
  crowd?: string;
  questions?: number;
  seed?: number | string;
}

/** The votes of a simulated crowd: four minds, four options and three rounds of talk, as registered. */
export function simulate(settings: Simulation = {}): Vote[] {
  const { crowd, questions, seed, ...given } = readGiven("simulate's settings", settings, simulation);
  const traits = { ...DEFAULT_TRAITS, ...given };
  const options = [...LETTERS.slice(0, 4)];
  const world = seeded("world", seed);
  const alone = seeded("alone", seed, crowd);
  const talk = seeded("talk", seed, crowd);
  return range(questions).flatMap((index) => {
    const question = `q${index + 1}`;
    const truth = pick(options, world);
    const puzzle = { truth, options, common: attempt(traits, truth, options, world) };
    let answers = REGISTERED.crowds.A.map(() => firstVote(traits, puzzle, alone));
    return range(REGISTERED.rounds + 1).flatMap((round) => {
      if (round > 0) answers = answers.map((own, _, heard) => nextVote(traits, puzzle, own, heard, talk));
      const about = { truth, simulated: true, options: options.length };
      return answers.map((answer, seat) => ({ crowd, question, round, mind: seat + 1, answer, ...about }));
    });
  });
}
