// A simulated mind: four chances, and no language model.
import type { Traits } from "../debate/design.js";
import type { Call } from "../debate/talk.js";
import { lettersOf, optionAt } from "../questions/question.js";
import type { AnswerWith } from "../debate/read-choice.js";
import { pick, seeded, type Random } from "../random.js";
import { leadersOf } from "../scoring/plurality.js";

export const DEFAULT_TRAITS: Traits = { skill: 0.6, sharedError: 0.4, coupling: 0.6, insight: 0 };

/** Right with the chance `skill`, and otherwise any wrong option. */
export function attempt(skill: number, truth: string, letters: readonly string[], random: Random): string {
  return random() < skill
    ? truth
    : pick(
        letters.filter((letter) => letter !== truth),
        random,
      );
}

/** With the chance `sharedError`, a mind makes the attempt that is common to all minds, right or wrong. */
export function firstVote(
  traits: Traits,
  truth: string,
  letters: readonly string[],
  common: string,
  random: Random,
): string {
  return random() < traits.sharedError ? common : attempt(traits.skill, truth, letters, random);
}

/**
 * With the chance `insight`, a mind that hears the truth knows it for the truth, and takes it. Failing that, with the
 * chance `coupling` it joins the plurality of what it heard, its own vote included. Otherwise it keeps its vote.
 */
export function nextVote(
  traits: Traits,
  truth: string,
  own: string,
  heard: readonly (string | null)[],
  random: Random,
): string {
  if (heard.includes(truth) && random() < traits.insight) return truth;
  return random() < traits.coupling ? pick(leadersOf(heard), random) : own;
}

/** A reply in the registered form. The same call always gets the same one. */
export function simulatedReply(
  { phase, crowd, question, round, mind, heard }: Call,
  traits: Traits,
  answerWith: AnswerWith,
): string {
  const letters = lettersOf(question.options);
  const random = seeded("simulated", phase, crowd.name, question.text, round, mind.seat);
  const own = heard.find(({ seat }) => seat === mind.seat)?.vote;
  const common = attempt(traits.skill, question.answer, letters, seeded("common", question.text));
  const vote = own
    ? nextVote(
        traits,
        question.answer,
        own,
        heard.map((answer) => answer.vote),
        random,
      )
    : firstVote(traits, question.answer, letters, common, random);
  const reason = !own ? "made an attempt" : vote === own ? "kept its vote" : "changed its vote";
  return `ANSWER: ${answerWith === "text" ? optionAt(question, vote).replace(/\s+/g, " ") : vote}\nReason: This simulated mind ${reason}.`;
}
