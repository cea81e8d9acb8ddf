// A researcher's own predictions in words, for the terminal and the pages alike.
import { texts } from "../../lists.js";
import { either, listed, percent, points } from "../../phrases.js";
import { MEASURES, type Quantity } from "../../scoring/measures.js";
import type { Prediction } from "../../scoring/predictions.js";
import type { PredictionScore } from "../../scoring/score/predictions.js";
import { failings, type Condition } from "../../scoring/verdict.js";
import { withoutPath } from "../../study/sources.js";

function describeQuantity({ crowd, measure, round, model, seat }: Quantity): string {
  const minds = texts(model && withoutPath(model), seat !== undefined && `seat ${seat}`).join(" in ");
  const where = round === undefined ? "" : ` ${measure === "pooledVote" ? "up to" : "in"} round ${round}`;
  return `crowd ${crowd}'s ${MEASURES[measure].words}${minds && `, for ${minds},`}${where}`.replace(/,$/, "");
}

/** A value of the prediction's measure: a difference is in points, and a share in per cent. */
export function describeValue({ minus }: Prediction, value: number): string {
  if (!minus) return percent(value);
  return value === 0 ? "0" : `${points(value)} points`;
}

export function describeOwnRule(prediction: Prediction): string {
  const { of, minus, holds } = prediction;
  const where = ({ above, below }: Condition): string =>
    texts(
      above !== undefined && `above ${describeValue(prediction, above)}`,
      below !== undefined && `below ${describeValue(prediction, below)}`,
    ).join(" and ");
  const measure = minus ? `${describeQuantity(of)} minus ${describeQuantity(minus)}` : describeQuantity(of);
  return `The measure is ${measure}. It holds if the whole 95% interval is ${where(holds)}, and fails if it is ${either(failings(prediction).map(where))}.`;
}

export function describeOwnFigure({ minus, value, low, high }: PredictionScore): string {
  if (value === null || low === null || high === null) return "no cases";
  return minus ? points({ difference: value, low, high }) : percent({ share: value, low, high });
}

export function describeFreeze({ frozen }: PredictionScore): string {
  return frozen ? "frozen with the plan" : "not frozen";
}

export function describeMultiplicity(predictions: Record<string, PredictionScore>): string {
  const names = Object.keys(predictions);
  if (names.length < 2) return "";
  return `Each of ${names.length > 6 ? `these ${names.length}` : listed(names)} is judged on its own: none is corrected for the others.`;
}

/** One prediction, whole, as a paper would give it. */
export function describePrediction(name: string, scored: PredictionScore): string {
  const outcome = { holds: "holds", fails: "fails", inconclusive: "is inconclusive", unscored: "is unscored" }[
    scored.verdict
  ];
  return texts(
    `Prediction ${name} (${describeFreeze(scored)}): "${scored.says}"`,
    describeOwnRule(scored),
    `It ${outcome}, at ${describeOwnFigure(scored)}.`,
    ...scored.warnings,
  ).join(" ");
}
