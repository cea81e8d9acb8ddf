// What qualifies a verdict. A warning is a sentence for people and a code for programs.
import { at, countOf, sumOf } from "../../lists.js";
import { counted, percent } from "../../phrases.js";
import { withoutPath } from "../../study/sources.js";
import type { CavingDifference, Paired } from "../compare.js";
import type { Exploratory } from "../figures/exploratory.js";
import type { LetterShares } from "../figures/letters.js";
import type { Position } from "../figures/position.js";
import type { Measures } from "../figures/summary.js";
import type { H1, H2, H3 } from "../hypotheses.js";
import { shareOf } from "../outcomes.js";
import type { CrowdPolls } from "../polls.js";
import type { Verdict } from "../verdict.js";

/** With fewer questions than this behind it, a bootstrap interval misleads too often. */
export const FEW = 10;
/** Above this accuracy, a gain of 5 points is impossible. */
const CEILING = 0.95;

export interface Warning {
  code: string;
  text: string;
}

export interface Warned {
  warnings: string[];
  /** One for each warning. The wording may change between releases, and these don't. */
  warningCodes: string[];
}

export const SIMULATED: Warning = {
  code: "simulated",
  text: "Simulated minds: this is no evidence about language models.",
};

export function when(condition: unknown, code: string, text: string): Warning[] {
  return condition ? [{ code, text }] : [];
}

export function warned(...lists: Warning[][]): Warned {
  const all = lists.flat();
  return { warnings: all.map(({ text }) => text), warningCodes: all.map(({ code }) => code) };
}

export function crowdWarnings({ accuracy, chance, atChance, missing, rounds, questions }: Measures): Warning[] {
  const missingShare = shareOf(missing) ?? 0;
  const start = `${percent(at(accuracy, 0))} right, where guessing gets ${percent(chance)}`;
  const floor = `Only ${percent(at(accuracy, 0))} of questions were right in round ${rounds[0]}`;
  return [
    ...when(atChance, "atChance", `Round ${rounds[0]} can't be told from chance, or is below it: ${start}.`),
    ...when(
      chance === null && at(accuracy, 0) < 0.1,
      "floor",
      `${floor}, so H2 and H3 hold almost whatever talk does.`,
    ),
    ...when(missingShare > 0.05, "missingVotes", `${percent(missingShare)} of the votes are missing.`),
    ...when(
      questions < FEW,
      "fewQuestions",
      `There ${questions === 1 ? "is" : "are"} only ${counted(questions, "question")}.`,
    ),
    ...when(rounds.length === 1, "oneRound", "There is only one round, so there was no talk."),
    ...when(rounds[0] !== 0, "noRoundZero", `There is no round 0, so round ${rounds[0]} is taken as the answer alone.`),
  ];
}

export function h1Warnings({ heldBeforeTalk }: H1, { unanimity, minds }: Measures): Warning[] {
  return [
    ...when(
      heldBeforeTalk,
      "heldBeforeTalk",
      `H1 held before any talk: ${percent(at(unanimity, 0))} of questions began unanimous.`,
    ),
    ...when(minds < 2, "oneMind", "One mind can't be unanimous."),
  ];
}

function unmoved({ changed }: Measures): Warning[] {
  const text = `${changed === 0 ? "No vote" : `Only ${percent(changed)} of votes`} changed. A crowd that never changes passes H2 and H3.`;
  return when(changed !== null && changed < 0.05, "unmoved", text);
}

/** For a difference of two scores. */
export function fewChanged({ rows }: Paired, what: string): Warning[] {
  const count = countOf(rows, ([difference]) => difference !== 0);
  const text = `${what} differs on ${count === 0 ? "no question" : `only ${counted(count, "question")}`}, so its interval may be too narrow.`;
  return when(count < FEW, "fewChanged", text);
}

export function h2Warnings({ metBothConditions, verdict }: H2, measures: Measures, gains: Paired): Warning[] {
  const both = "The interval meets both of H2's conditions. A gain fails the claim, so it fails.";
  return [
    ...when(metBothConditions, "bothConditions", both),
    ...(verdict === "fails" ? [] : unmoved(measures)),
    ...fewChanged(gains, "From first round to last, the crowd's score"),
  ];
}

/** A gain needs some question that the crowd, or its best member, gets wrong. */
export function noRoom(accuracy: number, models: Exploratory["models"]): Warning[] {
  const best = models.toSorted((one, other) => other.first.share - one.first.share)[0];
  if (accuracy > CEILING)
    return when(
      true,
      "ceiling",
      `The crowd was right on ${percent(accuracy)} before any talk, which leaves little room to gain.`,
    );
  if (!best || best.first.share <= CEILING) return [];
  const alone = `Its best member, ${withoutPath(best.model)}, was right on ${percent(best.first.share)} alone`;
  return when(true, "ceiling", `${alone}, so talk had ${best.first.share === 1 ? "no" : "little"} room to gain on it.`);
}

/** `questions` are those that give a case. More runs of the same questions are no more of them. */
export function h3Warnings({ withoutLastVote }: H3, measures: Measures, questions: number): Warning[] {
  const text = `${counted(withoutLastVote, "case")} with no readable last vote counted as still wrong.`;
  const few = `Only ${counted(questions, "question")} began with a wrong plurality, so this verdict says little.`;
  return [
    ...when(withoutLastVote, "noLastVote", text),
    ...unmoved(measures),
    ...when(questions > 0 && questions < FEW, "fewCases", few),
  ];
}

export function fewCases(
  { questionsWithCases: [one, other] }: Pick<CavingDifference, "questionsWithCases">,
  crowds: string[],
): Warning[] {
  const text = `Too few questions give a case (${one} in ${crowds[0]} and ${other} in ${crowds[1]}) for an interval to be trusted.`;
  return when(Math.min(one, other) < FEW, "fewCases", text);
}

/** A favourite takes half of a model's votes, and 20 points more than its share of the right answers. */
export function favourites(shares: LetterShares, { polls }: CrowdPolls): Warning[] {
  const keyShare = (letter: string): number => sumOf(polls, ({ truth }) => Number(truth === letter)) / polls.length;
  const found = Object.entries(shares).flatMap(([model, letters]) =>
    Object.entries(letters)
      .filter(([letter, share]) => share >= 0.5 && share >= keyShare(letter) + 0.2)
      .map(([letter, share]) => `${model} gave option ${letter} ${percent(share)} of its round-0 votes`),
  );
  return when(
    found.length,
    "favourite",
    `A favourite option can make agreement without talk: ${found.slice(0, 4).join("; ")}.`,
  );
}

export function positionWarnings(position: Position | null): Warning[] {
  if (!position?.lopsided) return [];
  const ranked = position.places.toSorted((one, other) => other.share - one.share);
  const most = at(ranked, 0);
  const least = at(ranked, -1);
  const lean = `minds took up ${percent(most.share)} of the differing answers that they heard in place ${most.place}, and ${percent(least.share)} of those in place ${least.place}`;
  const text = position.tiedTo
    ? `Position or skill may decide: ${lean}. The order of hearing goes with which mind speaks, so only another order can tell which.`
    : `Position may decide: ${lean}, where equal minds would treat all places alike.`;
  return [{ code: "position", text }];
}

export function turnsOnReading(others: { reading: string; verdict: Verdict }[]): Warning[] {
  const changes = others.map(
    ({ reading, verdict }) => `by the rule “${reading}”, it ${verdict === "inconclusive" ? "is " : ""}${verdict}`,
  );
  return when(changes.length, "turnsOnReading", `This verdict turns on the reading: ${changes.join("; ")}.`);
}
