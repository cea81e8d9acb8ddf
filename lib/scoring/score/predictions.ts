// A researcher's own predictions, scored: those that froze with the plan, and any that are given afterwards.
import type { Reply } from "../../ask/record/entries.js";
import { CrowdsError } from "../../errors.js";
import { isSame } from "../../hash.js";
import { at, countOf, distinct, groupBy } from "../../lists.js";
import { counted, whole } from "../../phrases.js";
import { predictionsFile, requirePredictions, type Roster } from "../../study/predictions.js";
import { repliesBehind, testTopics } from "../../study/replay.js";
import type { Study } from "../../study/study.js";
import { checked, fieldName, type Path } from "../../study/yaml.js";
import { differenceOf, questionsWithCases, type Paired } from "../compare.js";
import type { Position } from "../figures/position.js";
import { JUDGES, otherVerdicts } from "../figures/robustness.js";
import type { Quantity } from "../measures.js";
import type { CrowdPolls } from "../polls.js";
import { pairedFor, type Prediction, type Predictions } from "../predictions.js";
import { meets, verdictOn, type Verdict } from "../verdict.js";
import type { Evidence } from "./judged.js";
import { couldChange, movedInterval } from "./stakes.js";
import {
  FEW,
  fewChanged,
  positionWarnings,
  SIMULATED,
  turnsOnReading,
  warned,
  when,
  type Warned,
  type Warning,
} from "./warnings.js";

/** A prediction as it was declared, with what came of it. `value`, `low` and `high` are null where there is no case. */
export interface PredictionScore extends Prediction, Warned {
  value: number | null;
  low: number | null;
  high: number | null;
  verdict: Verdict;
  /** True only for one that froze with the plan. */
  frozen: boolean;
  questions: number;
}

/** What predictions are scored on. */
interface OwnEvidence extends Evidence {
  studies: Study[];
  positions: Map<string, Position | null>;
}

const NOT_FROZEN: Warning = {
  code: "afterTheFact",
  text: "Not frozen: this prediction was not in a frozen plan, so it is exploratory.",
};

function rosterOf({ name, rounds, polls }: CrowdPolls): Roster {
  const seats = polls.flatMap(({ minds, models }) => minds.map((seat, index) => ({ seat, model: models[index] })));
  return { name, rounds, seats };
}

function requireGiven(given: unknown, frozen: Predictions, crowds: CrowdPolls[]): Predictions {
  const describe = (path: Path, problem: string): string => `${fieldName(path)}: ${problem}.`;
  const refuse = (path: Path, problem: string): never => {
    throw new CrowdsError(describe(path, problem));
  };
  const { predictions } = checked({ predictions: given }, predictionsFile, describe);
  requirePredictions(predictions, crowds.map(rosterOf), refuse);
  for (const [name, prediction] of Object.entries(predictions))
    if (Object.hasOwn(frozen, name) && !isSame(frozen[name], prediction))
      refuse(["predictions", name], "another prediction froze under this name. Give this one a name of its own");
  return predictions;
}

/** Those of its crowd's replies that lead up to the round which it measures. */
function repliesFor(study: Study, { crowd, round = Infinity }: Quantity): Reply[] {
  const topics = testTopics(study).filter((topic) => topic.crowd.name === crowd);
  return topics
    .flatMap((topic) => repliesBehind(study, topic))
    .flatMap(({ reply }) => ((reply.round ?? 0) <= round ? reply : []));
}

function reuseWarnings(studies: Study[], quantities: Quantity[]): Warning[] {
  const areOld = studies.flatMap((study) =>
    distinct(quantities.flatMap((quantity) => repliesFor(study, quantity))).map(
      ({ origin }) => origin !== undefined && origin.time < (study.record.frozen?.time ?? ""),
    ),
  );
  const old = countOf(areOld, Boolean);
  const text =
    old === areOld.length
      ? `All ${whole(old)} replies that it rests on existed before the plan froze, so its result could have been known.`
      : `${whole(old)} of the ${whole(areOld.length)} replies that it rests on existed before the plan froze.`;
  return when(old > 0, "reused", text);
}

/** An interval is too narrow where few questions give a case, or depart from the rest. */
function fewWarnings(paired: Paired, { minus }: Prediction): Warning[] {
  const { rows, unit } = paired;
  if (!unit) {
    const least = Math.min(...questionsWithCases(paired));
    return when(
      least < FEW,
      "fewCases",
      `Only ${counted(least, "question")} gave a case, too few for an interval to be trusted.`,
    );
  }
  if (minus) return fewChanged(paired, "The measure");
  const others = rows.length - Math.max(...[...groupBy(rows, String).values()].map(({ length }) => length));
  return when(
    others < FEW,
    "fewChanged",
    `All but ${counted(others, "question")} have one score, so its interval may be too narrow.`,
  );
}

/** The warnings of its crowds, each once. A frozen prediction is no exploration, whichever crowds it names. */
function crowdWarnings(
  names: string[],
  frozen: boolean,
  evidence: Evidence,
  more: (name: string) => Warning[],
): Warning[] {
  const all = names.flatMap((name) =>
    [...evidence.warningsOf(name), ...more(name)].map((warning) => ({ name, warning })),
  );
  const kept = all.filter(
    ({ warning }) => !evidence.shared.includes(warning) && !(frozen && warning.code === "exploratory"),
  );
  return [...groupBy(kept, ({ warning }) => warning.text).values()].map((same) => {
    const { warning } = at(same, 0);
    return warning === SIMULATED
      ? warning
      : { ...warning, text: `${same.map(({ name }) => name).join(" and ")}: ${warning.text}` };
  });
}

function scoreOne(prediction: Prediction, frozen: boolean, evidence: OwnEvidence): PredictionScore {
  const { of, minus, holds } = prediction;
  const quantities = minus ? [of, minus] : [of];
  const paired = pairedFor(prediction, evidence.crowds);
  const { difference: value, low, high } = differenceOf(paired, evidence.rules.bootstrap);
  const verdict = verdictOn({ low, high }, prediction);
  const metBoth = verdict === "fails" && low !== null && high !== null && meets({ low, high }, holds);
  const questions = paired.unit ? paired.rows.length : Math.min(...questionsWithCases(paired));
  const atStake = (name: string): Warning[] => [
    ...positionWarnings(evidence.positions.get(name) ?? null),
    ...couldChange(evidence.faultsOf(name), questions, movedInterval({ low, high }, prediction)),
  ];
  const warnings = warned(
    frozen ? reuseWarnings(evidence.studies, quantities) : [NOT_FROZEN],
    crowdWarnings(distinct(quantities.map(({ crowd }) => crowd)), frozen, evidence, atStake),
    evidence.shared.filter(({ code }) => code === "afterTheFact"),
    when(metBoth, "bothConditions", "The interval meets both of its conditions, so it fails."),
    fewWarnings(paired, prediction),
    turnsOnReading(otherVerdicts(JUDGES.own(prediction), verdict, evidence)),
  );
  return { ...prediction, value, low, high, verdict, frozen, questions: paired.rows.length, ...warnings };
}

/** The frozen ones come first. */
export function scorePredictions(given: unknown, evidence: OwnEvidence): Record<string, PredictionScore> {
  const frozen = evidence.studies[0]?.plan.predictions ?? {};
  const all = { ...frozen, ...(given === undefined ? {} : requireGiven(given, frozen, evidence.crowds)) };
  return Object.fromEntries(
    Object.entries(all).map(([name, prediction]) => [
      name,
      scoreOne(prediction, Object.hasOwn(frozen, name), evidence),
    ]),
  );
}
