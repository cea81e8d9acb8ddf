// Exploratory: one crowd minus another, paired by question, in their last rounds.
import type { Bootstrap } from "../bootstrap.js";
import type { CavingDifference, Difference, Paired } from "../compare.js";
import { cavingDifference, differenceOf, NO_DIFFERENCE, pair } from "../compare.js";
import { figuresOf, type MeasureName } from "../measures.js";
import type { CrowdPolls } from "../polls.js";
import { fewCases, fewChanged, warned, type Warned } from "./warnings.js";

/** The first crowd's measures minus the second's. The warnings here are about accuracy and unanimity. */
export interface Comparison extends Warned {
  crowds: [string, string];
  questions: number;
  accuracy: Difference;
  unanimity: Difference;
  caving: CavingDifference & Warned;
}

export function compare(first: CrowdPolls, second: CrowdPolls, bootstrap: Bootstrap): Comparison {
  const crowds: [string, string] = [first.name, second.name];
  const paired = (measure: MeasureName): Paired => pair(figuresOf(first, { measure }), figuresOf(second, { measure }));
  const accuracy = paired("accuracy");
  const unanimity = Math.min(first.size, second.size) > 1 ? paired("unanimity") : undefined;
  const caving = cavingDifference(first, second, bootstrap);
  return {
    crowds,
    questions: accuracy.rows.length,
    accuracy: differenceOf(accuracy, bootstrap),
    unanimity: unanimity ? differenceOf(unanimity, bootstrap) : NO_DIFFERENCE,
    caving: { ...caving, ...warned(fewCases(caving, crowds)) },
    ...warned(fewChanged(accuracy, "Accuracy"), unanimity ? fewChanged(unanimity, "Unanimity") : []),
  };
}
