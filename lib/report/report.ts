// The score, with all that only a study can add to it: cost, cautions and the differences from the registered study.
import { isDeepStrictEqual } from "node:util";
import { fingerprint } from "../hash.js";
import { at, countOf, distinct } from "../lists.js";
import { listed, percent } from "../phrases.js";
import { questionWarnings } from "../questions/read.js";
import { compare, type Comparison } from "../scoring/compare.js";
import { REGISTERED_RULES, type Rules } from "../scoring/rules.js";
import { score, type Score, type ScoreOptions } from "../scoring/score.js";
import { costOf, type Cost } from "../study/cost.js";
import type { Study } from "../study/study.js";
import { isStandIn, whyExploratory } from "./describe.js";
import { differencesOf, hasRegisteredModels, type Deviation } from "./differences.js";
import { healthByCrowd, healthWarnings, type Health } from "./health.js";
import { isSimulated, type Results } from "./results.js";

export interface Report extends Score {
  title: string;
  /** Whose results these are, in a sentence or two. */
  about: string;
  simulated: boolean;
  /** Exploratory. Unless others are asked for: each control's crowd minus the control. */
  comparisons: Comparison[];
  notes: string[];
  /** The rest is for a study only. */
  cost?: Cost;
  planFingerprint?: string;
  differences?: Deviation[];
  health?: Record<string, Health>;
}

export interface ReportOptions extends Omit<ScoreOptions, "cautions"> {
  compare?: [string, string][];
}

export function aboutOf(results: Pick<Results, "study" | "votes">): string {
  const { study } = results;
  if (isSimulated(results))
    return "SIMULATED: some or all of these minds are simulated, so this is no evidence about language models. This is not the registered run.";
  if (!study)
    return "These votes were supplied as a table, so how they were made is not known here. This is not the registered run.";
  const models = listed(distinct(study.plan.crowds.flatMap(({ minds }) => minds.map(({ model }) => model))));
  return hasRegisteredModels(study)
    ? `The minds are the registered models: ${models}. The table of differences says where else this study departs from the registration.`
    : `The minds are ${models}. This is not the registered run.`;
}

/** The test set's own share of right single answers in round 0, over the pilot's crowds. */
export function testSetShare({ study, votes }: Results): number | undefined {
  const first = votes.filter(({ crowd, round }) => round === 0 && study?.plan.pilot?.crowds.includes(crowd));
  return first.length > 0 ? countOf(first, ({ answer, truth }) => answer === truth) / first.length : undefined;
}

function notesOf(results: Results, { plan }: Study): string[] {
  const [share, band] = [testSetShare(results), plan.pilot];
  const where = band && share !== undefined && (share < band.low ? "below" : share > band.high ? "above" : "inside");
  return [
    ...(where
      ? [
          `In the test set's round 0, ${percent(share)} of single answers are right, ${where} the pilot's band of ${percent(band.low)} to ${percent(band.high)}.`,
        ]
      : []),
    ...("items" in plan.questions ? questionWarnings(plan.questions.items) : []),
  ];
}

function calibrationWarnings({ plan }: Study, { crowds, h4 }: Score, health: Record<string, Health>): string[] {
  if (!h4) return [];
  const [first, second] = h4.crowds.map((name) => plan.crowds.find((crowd) => crowd.name === name));
  const starts = h4.crowds.map((name) => `${percent(at(crowds[name]?.accuracy ?? [], 0))} in ${name}`);
  const sources = h4.crowds.map((name) =>
    distinct(Object.values(health[name]?.answeredBy ?? {}).flat())
      .sort()
      .join(),
  );
  return [
    !first?.calibration && `Crowd ${h4.crowds[0]} has no calibration, so this is not the registered H4.`,
    second?.calibration && `Crowd ${h4.crowds[1]} has a calibration too, so this is not the registered H4.`,
    first?.calibration &&
      isStandIn(first.calibration) &&
      `The calibration is a stand-in, so H4 tests only the effect of a long system prompt. Round-0 accuracy is ${listed(starts)}.`,
    sources[0] !== sources[1] && "The two crowds were answered by different models or hosts, so H4 compares those too.",
  ].filter((warning) => typeof warning === "string");
}

function cautionsOf(
  { study, votes, rules }: Results,
  used: Rules,
  health: Record<string, Health>,
): Map<string, string[]> {
  const fixed = study ? study.plan : REGISTERED_RULES;
  const isRescored = !isDeepStrictEqual(used.thresholds, rules.thresholds);
  const otherThresholds = isRescored
    ? "chosen after the fact"
    : !isDeepStrictEqual(fixed.thresholds, REGISTERED_RULES.thresholds) && "not the registered ones";
  return new Map(
    distinct(votes.map(({ crowd }) => crowd)).map((name) => {
      const crowd = study?.plan.crowds.find((other) => other.name === name);
      const why = study && crowd && whyExploratory(study, crowd);
      const labels = [
        why && `Exploratory: ${why}.`,
        otherThresholds && `Exploratory: the thresholds are ${otherThresholds}.`,
      ];
      const own = study && health[name];
      return [name, [...labels.filter((label) => typeof label === "string"), ...(own ? healthWarnings(own) : [])]];
    }),
  );
}

export function controlPairs({ study, unfinished }: Results): [string, string][] {
  return (unfinished ? [] : (study?.plan.crowds ?? [])).flatMap(({ name, startFrom, planted }): [string, string][] =>
    startFrom && !planted ? [[startFrom, name]] : [],
  );
}

/** An unfinished study's report has no crowds and no H4. */
export function reportOf(
  results: Results,
  { compare: pairs = controlPairs(results), ...options }: ReportOptions = {},
): Report {
  const { study, votes, debates, title } = results;
  const rules = { ...results.rules, ...options };
  const health = study ? healthByCrowd(study, debates) : {};
  const scored = score(votes, { ...rules, cautions: cautionsOf(results, rules, health) });
  const comparisons = pairs.map(([first, second]) => compare(votes, first, second, rules.bootstrap));
  const report = { title, about: aboutOf(results), simulated: isSimulated(results), ...scored, comparisons, notes: [] };
  if (!study) return report;
  scored.h4?.warnings.push(...calibrationWarnings(study, scored, health));
  if (rules.h4.join() !== study.plan.h4.join())
    scored.h4?.warnings.push("Exploratory: these two crowds were chosen after the fact.");
  const frozen = study.record.frozen?.plan;
  return {
    ...report,
    notes: notesOf(results, study),
    cost: costOf(study.record),
    planFingerprint: frozen && fingerprint(frozen),
    differences: differencesOf(study),
    health,
  };
}
