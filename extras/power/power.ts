// The chance of each verdict in a new study like this one, by the sound interval.
import * as z from "zod";
import { checkArgument, STUDY_OR_VOTES } from "../../lib/arguments.js";
import { distinct } from "../../lib/lists.js";
import { counted, percent, points, whole } from "../../lib/phrases.js";
import { MOST_QUESTIONS } from "../../lib/questions/question.js";
import { fraction, integer, readGiven, settingsObject } from "../../lib/schemas.js";
import { pairedFor, type Claim } from "../../lib/scoring/claims.js";
import { questionsWithCases, valueOf } from "../../lib/scoring/compare.js";
import { claimsFor, h4For, rulesFor, rulesOfTable } from "../../lib/scoring/hypotheses.js";
import { marksOfCrowds, requireCrowd } from "../../lib/scoring/polls.js";
import { crowdsIn } from "../../lib/scoring/score.js";
import { isTooUnread } from "../../lib/scoring/summary.js";
import { meets } from "../../lib/scoring/verdict.js";
import { sidesOf, type Condition, type Quantity } from "../../lib/study/predictions.js";
import { FEW } from "../doubts/warnings.js";
import { familiesOf } from "../predictions/score.js";
import { aboutOf } from "../report/about.js";
import { scoreOptions, type ScoreOptions } from "../score.js";
import { studyOf, type StudyOrVotes } from "../study.js";
import { checkedTableOf } from "../vote-tables/rows.js";
import { chancesOf, needOf, type Chances, type Need } from "./chances.js";

const H4_EFFECT = 0.2;
/** For a prediction that this study gives no support to, the truth is put this far past its bound. */
const MARGIN = 0.05;

export interface PowerOptions extends Pick<ScoreOptions, "h4" | "predictions" | "maxUnread" | "stopped"> {
  /** The sizes of study to try. */
  questions?: number[];
  /**
   * The true effects to try, as fractions of 1: gains for H2, the same sizes of less caving for H4, and for your own
   * predictions, values of their measure.
   */
  effects?: number[];
}

const powerOptions = settingsObject({
  ...scoreOptions.pick({ h4: true, predictions: true, maxUnread: true, stopped: true }).shape,
  questions: z.array(integer(10, MOST_QUESTIONS)).optional(),
  effects: z.array(fraction).optional(),
});

/** `needed` is the questions for a four in five chance, as `sentence` explains. */
interface Needs extends Need {
  sentence: string;
  warnings: string[];
}

type Planned = Needs & { chances: Chances[] };

/** What `crowds power --json` prints. Its own `needed`, `sentence` and `warnings` are for H4. */
export interface Power extends Needs {
  about: string;
  simulated: boolean;
  draft: boolean;
  /** `assumed` is the true value that `needed` is for. */
  predictions: Record<string, Planned & { says: string; frozen: boolean; assumed: number | null }>;
  crowds: Record<string, Needs & { h2: Chances[] }>;
  h4: Chances[] | null;
}

function likelyTruth({ above, below }: Condition): number {
  if (above !== undefined && below !== undefined) return (above + below) / 2;
  return above === undefined ? (below ?? 0) - MARGIN : above + MARGIN;
}

function sentenceOf({ needed, neededRange }: Need, what: string): string {
  if (needed === null || neededRange === null) return `These questions can't say how many would show that ${what}.`;
  const range = `${whole(neededRange.low)} to ${whole(neededRange.high)}`;
  return `About ${whole(needed)} questions give a four in five chance that ${what}. That rests on one sample's spread, and could be anything from ${range}.`;
}

function lacking(sentence: string): Planned {
  return { chances: [], needed: null, neededRange: null, sentence, warnings: [] };
}

/** For your own predictions, H2 and H4: each verdict's chance in a new study like this one, by its size and the true effect. */
export function power(studyOrVotes: StudyOrVotes, options: PowerOptions = {}): Power {
  checkArgument("power takes", STUDY_OR_VOTES, studyOrVotes);
  options = readGiven("power's options", options, powerOptions);
  const { questions: sizes = [100, 200, 400], effects } = options;
  const study = studyOf(studyOrVotes);
  const votes = checkedTableOf(studyOrVotes, options.stopped);
  const crowds = crowdsIn(votes, study);
  const rules = rulesFor(study?.plan ?? rulesOfTable(votes), options);

  const isUnread = (side: Quantity): boolean => isTooUnread(requireCrowd(crowds, side.crowd), side, rules);
  /** The chances under each of `truths`, and the questions that are needed where `given` tells of the `assumed` one. */
  const planFor = (name: string, claim: Claim, truths: number[], assumed: number, given: string): Planned => {
    const paired = pairedFor(claim, crowds);
    const withCases = Math.min(...questionsWithCases(paired));
    if (sidesOf(claim).some(isUnread)) return lacking(`${name} is unscored, since too many replies were not read.`);
    if (withCases === 0) return lacking(`${name} has no cases to draw from.`);
    const need = needOf(paired, assumed, claim);
    return {
      chances: chancesOf(paired, sizes, truths, claim),
      ...need,
      sentence: sentenceOf(need, `${name} holds if ${given}`),
      warnings:
        withCases < FEW ? [`New studies are drawn from only ${counted(withCases, "question")} with a case.`] : [],
    };
  };

  // The truth is the first of `effects` under which it would hold; or else this study's value; or else just past the bound.
  const predictions = familiesOf(study, options.predictions, crowds)
    .flat()
    .map(([name, claim]) => {
      const { says, frozen, holds, minus } = claim;
      const value = valueOf(pairedFor(claim, crowds));
      const truths = [...(effects ?? []), ...(value === null ? [] : [value])];
      const assumed = truths.find((truth) => meets({ low: truth, high: truth }, holds)) ?? likelyTruth(holds);
      const given = `the truth is ${minus ? `${points(assumed)} points` : percent(assumed)}${assumed === value ? ", as it was here" : ""}`;
      const sorted = distinct([assumed, ...truths]).sort((one, other) => one - other);
      const plan = planFor(name, claim, sorted, assumed, given);
      return [name, { says, frozen, assumed: value === null ? null : assumed, ...plan }] as const;
    });
  const gains = distinct([0, ...(effects ?? [0.05, 0.1])]);
  const h2s = crowds.flatMap((crowd) => {
    const claim = claimsFor(crowd, rules)?.h2;
    if (!claim) return [];
    const { chances, ...needs } = planFor(`H2 for crowd ${crowd.name}`, claim, gains, 0, "talk brings no gain");
    return [[crowd.name, { h2: chances, ...needs }] as const];
  });
  const h4 = h4For(crowds, rules);
  const lessCaving = distinct([0, ...(effects ?? [0.1, H4_EFFECT]).map((effect) => 0 - Math.abs(effect))]);
  const given = `crowd ${h4?.of.crowd} truly caves ${100 * H4_EFFECT} points less than ${h4?.minus.crowd}`;
  const { chances, ...needs } = h4
    ? planFor("H4", h4, lessCaving, -H4_EFFECT, given)
    : lacking("H4 has no cases to draw from.");
  return {
    about: aboutOf(study ? [study] : [], votes),
    ...marksOfCrowds(crowds),
    predictions: Object.fromEntries(predictions),
    crowds: Object.fromEntries(h2s),
    h4: chances.length > 0 ? chances : null,
    ...needs,
  };
}
