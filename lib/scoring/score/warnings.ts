// What qualifies a result. A warning is a sentence for people and a code for programs.
import { at, countOf } from "../../lists.js";
import { counted, percent, whole } from "../../phrases.js";
import { withoutPath } from "../../study/results/sources.js";
import type { Exploratory } from "../figures/exploratory.js";
import type { Position } from "../figures/position.js";
import type { Measures } from "../figures/summary.js";
import { shareOf } from "../outcomes.js";
import type { CrowdPolls } from "../polls.js";

/** With fewer questions than this behind it, a verdict by a registered rule says little. */
export const FEW = 10;
/** Above this accuracy, a gain of 5 points is impossible. */
const CEILING = 0.95;

export interface Warning {
  code: string;
  /** The same for every result that has this doubt, so that a table can give it once. */
  text: string;
  /** The figures that raised it here. */
  detail?: string;
  /** Where it is about one crowd. */
  crowd?: string;
}

/** Something that went wrong in a run. */
export interface Fault extends Warning {
  /** The test replies whose votes it may have changed. */
  replies: { question: string; round?: number }[];
}

export interface Warned {
  warnings: string[];
  /** One for each warning. The wording may change between releases, and these don't. */
  warningCodes: string[];
}

export function when(condition: unknown, code: string, text: string, detail?: string): Warning[] {
  return condition ? [{ code, text, detail }] : [];
}

export function withDetail(text: string, detail?: string): string {
  return detail ? `${text.slice(0, -1)} (${detail}).` : text;
}

export function warned(all: Warning[]): Warned {
  return {
    warnings: all.map(({ text, detail, crowd }) => `${crowd ? `${crowd}: ` : ""}${withDetail(text, detail)}`),
    warningCodes: all.map(({ code }) => code),
  };
}

/** What these votes are no evidence of. */
export function marks({ simulated, draft }: { simulated: boolean; draft: boolean }): Warning[] {
  return [
    ...when(simulated, "simulated", "Simulated minds: this is no evidence about language models."),
    ...when(draft, "draft", "A draft: nothing was frozen, so this confirms nothing."),
  ];
}

export function crowdWarnings({ accuracy, chance, atChance, missing, rounds, questions }: Measures): Warning[] {
  const missingShare = shareOf(missing) ?? 0;
  const start = `${percent(at(accuracy, 0))} right`;
  const isFloor = chance === null && at(accuracy, 0) < 0.1;
  const guess = `${start}, where guessing gets ${percent(chance)}`;
  return [
    ...when(atChance, "atChance", "The first answers can't be told from chance, or are below it.", guess),
    ...when(isFloor, "floor", "Few first answers are right, so H2 and H3 hold almost whatever talk does.", start),
    ...when(missingShare > 0.05, "missingVotes", "Many votes are missing.", percent(missingShare)),
    ...when(questions < FEW, "fewQuestions", `There are under ${FEW} questions.`, String(questions)),
    ...when(rounds.length === 1, "oneRound", "There is only one round of votes."),
    ...when(rounds[0] !== 0, "noRoundZero", `There is no round 0, so round ${rounds[0]} is taken as the answer alone.`),
  ];
}

/** `shares` are those of the crowd's rounds that are past the limit. */
export function unreadWarnings(shares: Map<number | "decision", number>, maxUnread: number, own: Measures): Warning[] {
  const rounds = [...shares].map(
    ([round, share]) => `${percent(share)} ${round === "decision" ? "of decisions" : `in round ${round}`}`,
  );
  const path = (accuracy: (number | null)[]): string =>
    `from ${percent(accuracy[0] ?? null)} to ${percent(accuracy.at(-1) ?? null)}`;
  const { readWhole } = own;
  const figures = [
    `accuracy went ${path(own.accuracy)} on all ${counted(own.debates, "debate")}, with unread replies as missing votes`,
    readWhole?.debates
      ? `and ${path(readWhole.accuracy)} on the ${whole(readWhole.debates)} that were read whole, which are a biased sample`
      : "and no debate was read whole",
  ];
  const text = `Over ${percent(maxUnread)} of a round's replies were not read, which is too many for a verdict. Give an answerPattern that reads them, or --answer-pattern for a log, or else mend the prompt.`;
  return when(shares.size > 0, "unread", text, `${rounds.join(", ")}; ${figures.join(", ")}`);
}

/** What makes agreement with no persuasion. A favourite takes half of a model's votes, and 20 points more than of the keys. */
export function agreementWarnings({ polls }: CrowdPolls, { letters, minds }: Measures): Warning[] {
  const keyShare = (letter: string): number => countOf(polls, ({ truth }) => truth === letter) / polls.length;
  const favourites = Object.entries(letters).flatMap(([model, shares]) =>
    Object.entries(shares)
      .filter(([letter, share]) => share >= 0.5 && share >= keyShare(letter) + 0.2)
      .map(([letter, share]) => `${model} gave option ${letter} ${percent(share)} of its first votes`),
  );
  const ended = countOf(polls, ({ carried }) => carried);
  return [
    ...when(minds < 2, "oneMind", "One mind can't be unanimous."),
    ...when(
      favourites.length,
      "favourite",
      "A favourite option can make agreement without talk.",
      favourites.slice(0, 4).join(", "),
    ),
    ...when(
      ended,
      "carried",
      "Debates that ended early keep their last votes, which can raise unanimity.",
      `${ended} of ${counted(polls.length, "debate")}`,
    ),
  ];
}

export function unmoved({ changed }: Exploratory): Warning[] {
  const text = "Few votes changed, and a crowd that never changes passes H2 and H3.";
  return when(changed !== null && changed < 0.05, "unmoved", text, percent(changed));
}

/** A gain needs some question that the crowd, or its best member, gets wrong. */
export function noRoom({ accuracy, models }: Measures & Exploratory): Warning[] {
  const starts = [
    { who: "the crowd", share: at(accuracy, 0) },
    ...models.map(({ model, first }) => ({ who: withoutPath(model), share: first.share })),
  ];
  const best = starts.find(({ share }) => share > CEILING);
  const detail = best && `${best.who} began ${percent(best.share)} right`;
  return when(best, "ceiling", "Talk had little room to gain on the best first answers.", detail);
}

export function positionWarnings(position: Position | null): Warning[] {
  if (!position?.lopsided) return [];
  const most = at(
    position.places.toSorted((one, other) => other.share - one.share),
    0,
  );
  const text = position.tiedTo
    ? "Minds most often copied one place in the prompt, for its position or for its speaker's skill."
    : "Equal minds most often copied one place in the prompt, so another order may give another result.";
  return when(true, "position", text, `place ${most.place}, ${percent(most.share)}`);
}
