// A simulated crowd's table of votes, for the same scorer that real votes go through.
import type { Traits } from "../debate/design.js";
import { range } from "../lists.js";
import { pick, seeded } from "../random.js";
import type { Vote } from "../scoring/votes.js";
import { attempt, DEFAULT_TRAITS, firstVote, nextVote } from "./mind.js";

export interface Simulation extends Partial<Traits> {
  crowd?: string;
  questions?: number;
  /** Crowds with one seed get the same questions, and the same common attempt at each. */
  seed?: number | string;
}

const OPTIONS = ["A", "B", "C", "D"];

/** Four minds, four options and three rounds of talk, as registered. */
export function simulate({ crowd = "A", questions = 100, seed = 1, ...given }: Simulation = {}): Vote[] {
  const traits = { ...DEFAULT_TRAITS, ...given };
  const [world, alone, talk] = [seeded("world", seed), seeded("alone", seed, crowd), seeded("talk", seed, crowd)];
  const votes: Vote[] = [];
  for (const index of range(questions)) {
    const [question, truth] = [`q${index + 1}`, pick(OPTIONS, world)];
    const common = attempt(traits.skill, truth, OPTIONS, world);
    let answers = range(4).map(() => firstVote(traits, truth, OPTIONS, common, alone));
    for (let round = 0; round <= 3; round++) {
      if (round > 0) answers = answers.map((own, _, heard) => nextVote(traits, truth, own, heard, talk));
      answers.forEach((answer, seat) =>
        votes.push({ crowd, question, round, mind: seat + 1, answer, truth, simulated: true, options: OPTIONS.length }),
      );
    }
  }
  return votes;
}
