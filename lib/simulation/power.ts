// Each verdict's chance, by effect size and number of questions, from simulated studies. data/power.json keeps the grid.
import { readFileSync } from "node:fs";
import { mean } from "simple-statistics";
import { countOf, range } from "../lists.js";
import { packagePath } from "../package.js";
import type { Prediction } from "../report/criteria.js";
import type { Verdict } from "../scoring/rules.js";
import { score } from "../scoring/score.js";
import { DEFAULT_TRAITS } from "./mind.js";
import { simulate } from "./votes.js";

/** Crowd A always has the default traits but for `insight`. In the coupling sweep, crowd C has the value. */
export const SWEEPS = { coupling: [0.6, 0.45, 0.35, 0.25, 0.1], insight: [0, 0.02, 0.05, 0.1, 0.2] };
export const QUESTION_COUNTS = [50, 100, 400];
export const POWER_FILE = packagePath("data/power.json");

export interface PowerCell extends Record<Verdict, number> {
  prediction: Prediction;
  trait: keyof typeof SWEEPS;
  value: number;
  questions: number;
  runs: number;
  /** The prediction's own measure, as a mean over the runs. */
  effect: number;
  /** Runs whose interval left out 0. Null for a prediction with no interval. */
  missedZero: number | null;
}

interface Run {
  verdict: Verdict;
  effect: number | null;
  low?: number | null;
  high?: number | null;
}

function runOnce(
  trait: keyof typeof SWEEPS,
  value: number,
  questions: number,
  seed: string,
): Partial<Record<Prediction, Run | null>> {
  if (trait === "insight") {
    const { h2, h3 } = score(simulate({ questions, seed, insight: value })).crowds.A ?? {};
    return { h2: h2 && { ...h2, effect: h2.d }, h3: h3 && { ...h3, effect: h3.share } };
  }
  const { crowds, h4 } = score([
    ...simulate({ questions, seed }),
    ...simulate({ crowd: "C", questions, seed, coupling: value }),
  ]);
  const h1 = crowds.C?.h1;
  return { h1: h1 && { ...h1, effect: h1.share }, h4: h4 && { ...h4, effect: h4.difference } };
}

export function powerCells(trait: keyof typeof SWEEPS, value: number, questions: number): PowerCell[] {
  // With no true effect we measure a rate near one in twenty, which takes more runs.
  const runs = value === DEFAULT_TRAITS[trait] ? 1000 : 200;
  const studies = range(runs).map((run) => runOnce(trait, value, questions, `${trait} ${value} ${questions} ${run}`));
  const predictions: Prediction[] = trait === "insight" ? ["h2", "h3"] : ["h1", "h4"];
  return predictions.map((prediction) => {
    const own = studies.flatMap((study) => study[prediction] ?? []);
    const count = (verdict: Verdict): number => countOf(own, (run) => run.verdict === verdict);
    const effect = Number(mean(own.flatMap((run) => run.effect ?? [])).toFixed(4));
    const missedZero = own.some((run) => "low" in run)
      ? countOf(own, ({ low, high }) => (low ?? 0) > 0 || (high ?? 0) < 0)
      : null;
    return {
      prediction,
      trait,
      value,
      questions,
      runs,
      effect,
      holds: count("holds"),
      inconclusive: count("inconclusive"),
      fails: count("fails"),
      missedZero,
    };
  });
}

export function powerGrid(): PowerCell[] {
  return (JSON.parse(readFileSync(POWER_FILE, "utf8")) as { cells: PowerCell[] }).cells;
}
