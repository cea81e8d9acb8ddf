// Results as plain text, for a terminal.
import { texts } from "../../lib/lists.js";
import { fromTo, percent, points, whole } from "../../lib/phrases.js";
import type { Chances } from "../../lib/scoring/figures/chances.js";
import type { Power } from "../../lib/scoring/score/power.js";
import type { Finished } from "../../lib/scoring/score/report.js";
import type { CrowdScore, Score } from "../../lib/scoring/score/score.js";
import * as words from "../../lib/show/words/criteria.js";
import { describeRate, type Criterion } from "../../lib/show/words/criteria.js";
import * as ownWords from "../../lib/show/words/prediction-words.js";
import { aligned, paragraphs } from "./print.js";

/** What else goes with the place of an answer. */
const TIED_TO = {
  key: "the key sets the order",
  plurality: "the plurality sets the order",
  planted: "planted minds have places of their own",
  hub: "the hub has a place of its own",
  minds: "the minds differ, and each has a fixed place in the order",
};

function flagged(warnings: string[]): string[] {
  return warnings.map((warning) => `      ! ${warning}`);
}

function criterionLines({ prediction, verdict, figure, context, warnings }: Criterion): string[] {
  return [
    `  ${words.PREDICTIONS[prediction]}: ${verdict.toUpperCase()}, ${figure}`,
    `      ${context}`,
    ...flagged(warnings),
  ];
}

function crowdLines(name: string, scored: CrowdScore, criteria: Criterion[]): string[] {
  const { accuracy, single, anyRight, pooledVote, caving, correcting, missing, letters, models, position, kinds } =
    scored;
  const adoption = words.describeAdoption(scored);
  const list = (shares: number[]): string => shares.map(percent).join(", ");
  const shares = (of: Record<string, number>): string =>
    Object.entries(of)
      .slice(0, 10)
      .map(([letter, share]) => `${letter} ${percent(share)}`)
      .join(", ");
  return texts(
    `Crowd ${name}`,
    `  Accuracy by round: ${list(accuracy)}`,
    ...criteria.filter(({ crowd, prediction }) => crowd === name && prediction !== "h4").flatMap(criterionLines),
    ...(adoption ? [`  ${adoption}`, ...flagged(scored.warnings)] : []),
    `  Caving: ${describeRate(caving)}. Correcting: ${describeRate(correcting)}. Missing votes: ${describeRate(missing)}.`,
    ...Object.entries(letters)
      .slice(0, 10)
      .map(([model, own]) => `  Round 0 votes of ${model}: ${shares(own)}`),
    !adoption && `  Exploratory, by round. One mind is right: ${list(single)}. Some mind is right: ${list(anyRight)}.`,
    position &&
      `  Exploratory. Differing answers taken up, by the place in which they were heard: ${list(position.places.map(({ share }) => share))}. ` +
        (position.expected === null && position.tiedTo
          ? `Here ${TIED_TO[position.tiedTo]}, so even equal minds would lean.`
          : `Equal minds would give ${percent(position.expected)}.`),
    ...kinds
      .slice(0, 10)
      .map(
        ({ kind, questions, gain }) =>
          `  Exploratory. Gain on the ${whole(questions)} of kind ${kind}: ${points(gain)}`,
      ),
    pooledVote !== undefined && `  Exploratory. One vote over all its rounds is right: ${percent(pooledVote)}.`,
    models.length > 0 &&
      `  Exploratory. Right alone: ${models.map(({ model, first }) => `${model} ${percent(first.share)}`).join(", ")}.`,
  );
}

function predictionLines({ predictions }: Score): string[] {
  const lines = Object.entries(predictions).flatMap(([name, scored]) => [
    `  ${name} (${ownWords.describeFreeze(scored)}): ${scored.verdict.toUpperCase()}, ${ownWords.describeOwnFigure(scored)}`,
    `      "${scored.says}"`,
    `      ${ownWords.describeOwnRule(scored)}`,
    ...flagged(scored.warnings),
  ]);
  return lines.length > 0 ? texts("Own predictions", ...lines, ownWords.describeMultiplicity(predictions)) : [];
}

export function scoreText(score: Score): string {
  const { title, about, crowds, comparisons, notes, caveats = [], cost, health = {}, differences } = score;
  const criteria = words.criteriaOnce(score);
  const faults = words.otherFaults(score);
  const h4 = criteria.find(({ prediction }) => prediction === "h4");
  const cut = Object.entries(health).map(([name, { longReasons }]) => `${whole(longReasons)} in ${name}`);
  return paragraphs(
    [title, about],
    predictionLines(score),
    ...Object.entries(crowds).map(([name, scored]) => crowdLines(name, scored, criteria)),
    h4 ? [`Crowds ${h4.crowd}`, ...criterionLines(h4)] : [words.whyNoH4(score)],
    ...comparisons.map(({ crowds, accuracy, unanimity, caving, warnings }) => [
      `Exploratory: ${crowds.join(" − ")}, in the last round, with 95% intervals`,
      ...Object.entries({ Accuracy: accuracy, Unanimity: unanimity, Caving: caving }).map(
        ([name, paired]) => `  ${name}: ${points(paired)}`,
      ),
      ...flagged(warnings),
    ]),
    faults.length > 0
      ? ["The run's health: faults that could change no registered verdict", ...faults.map((fault) => `  ${fault}`)]
      : [],
    [
      ...caveats.map((caveat) => `The author's caveat: ${caveat}`),
      ...notes,
      words.describeComparisons(score),
      ...(cost
        ? [`Replies of which other minds were shown only a part: ${cut.join(", ")}.`, words.describeCost(cost)]
        : []),
    ],
    differences
      ? ["Differences from the registered study", ...differences.map(({ what, here }) => `  ${what}: ${here}`)]
      : [],
  );
}

/** Each study in full, and then all in one table. */
export function severalText(all: Finished[]): string {
  const rows = all.flatMap(({ name, score }) =>
    Object.entries(score.crowds).flatMap(([crowd, { unanimity, accuracy, h1, h2, h3, simulated }]) => {
      if (!h1 || !h2 || !h3) return [];
      const label = `${name}: ${crowd}${simulated ? " (simulated)" : ""}`;
      const verdicts = [h1, h2, h3].map(({ verdict, warnings }) => verdict + (warnings.length > 0 ? "!" : " "));
      return [[label, fromTo(unanimity), fromTo(accuracy), points(h2), ...verdicts]];
    }),
  );
  return paragraphs(
    ...all.map(({ name, score }) => [`==== ${name}`, scoreText(score)]),
    ["==== Side by side. A verdict marked ! has warnings, given above."],
    aligned([["crowd", "unanimous", "right", "gain", "H1 ", "H2 ", "H3 "], ...rows]),
  );
}

export function powerText({ about, predictions, crowds, h4, sentence, warnings }: Power): string {
  const rows = (all: Chances[]): string[] =>
    aligned([
      ["  true effect (points)", "questions", "holds", "inconclusive", "fails"],
      ...all.map((one) => [
        `  ${points(one.effect)}`,
        whole(one.questions),
        ...[one.holds, one.inconclusive, one.fails].map((chance) => `${Math.round(100 * chance)}%`),
      ]),
    ]);
  return paragraphs(
    [
      about,
      "Exploratory: the chance of each verdict in a new study, from this one's questions, drawn again and moved to a true effect.",
    ],
    ...Object.entries(predictions).map(([name, own]) => [
      `${name}${own.frozen ? "" : " (not frozen)"}: ${own.says}`,
      ...rows(own.chances),
      own.sentence,
      ...flagged(own.warnings),
    ]),
    ...Object.entries(crowds).map(([name, own]) => [
      `H2 for crowd ${name}`,
      ...rows(own.h2),
      own.sentence,
      ...flagged(own.warnings),
    ]),
    [...(h4 ? ["H4", ...rows(h4)] : []), sentence, ...flagged(warnings)],
  );
}
