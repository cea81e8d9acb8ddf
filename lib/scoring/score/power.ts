// The chance of each verdict in a new study like this one.
import { CrowdsError } from "../../errors.js";
import { distinct } from "../../lists.js";
import { requireKind, requireOptions, SUBJECT } from "../../options.js";
import { whole } from "../../phrases.js";
import { MOST_QUESTIONS } from "../../questions/question.js";
import { REGISTERED } from "../../registered.js";
import { aboutOf } from "../../show/words/describe.js";
import { describeValue } from "../../show/words/prediction-words.js";
import { isSimulated, studyOf, tableOf, type Subject } from "../../study/subject.js";
import type { Interval } from "../bootstrap.js";
import { pairedCaving, questionsWithCases, type Paired } from "../compare.js";
import { chancesOf, needOf, type Chances, type Need } from "../figures/chances.js";
import { h2Rule, H4_RULE, pairedGain } from "../hypotheses.js";
import { arrange, hasPlanted, type CrowdPolls } from "../polls.js";
import { pairedFor, type Predictions } from "../predictions.js";
import type { Band, Condition } from "../verdict.js";
import type { PredictionScore } from "./predictions.js";
import { rulesFor } from "./rules.js";
import { h4Crowds, score } from "./score.js";
import { fewCases, fewChanged } from "./warnings.js";

const H4_EFFECT = 0.2;
/** For a prediction that this study gives no support to, the truth is put this far past its bound. */
const MARGIN = 0.05;

export interface PowerOptions {
  /** The sizes of study to try. */
  questions?: number[];
  /**
   * The true effects to try, as fractions of 1: gains for H2, the same sizes of less caving for H4, and for your own
   * predictions, values of their measure.
   */
  effects?: number[];
  h4?: [string, string];
  /** Predictions besides the plan's. */
  predictions?: Predictions;
}

/** `needed` is the questions for a four in five chance, as `sentence` explains. */
interface Needs extends Need {
  sentence: string;
  warnings: string[];
}

/** What `crowds power --json` prints. Its own `needed`, `sentence` and `warnings` are for H4. */
export interface Power extends Needs {
  about: string;
  simulated: boolean;
  /** `assumed` is the true value that `needed` is for. */
  predictions: Record<string, Needs & { says: string; frozen: boolean; assumed: number | null; chances: Chances[] }>;
  crowds: Record<string, Needs & { h2: Chances[] }>;
  h4: Chances[] | null;
}

const NO_NEED: Need = { needed: null, neededRange: null };

/** `gap` is how far the truth lies from the bound that the interval must clear. */
function needsFor(paired: Paired, gap: number, what: string, warnings: string[]): Needs {
  const need = needOf(paired, gap);
  const range = ({ low, high }: Interval): string =>
    `That rests on one sample's spread, and could be anything from ${whole(low)} to ${whole(high)}.`;
  const sentence =
    need.needed === null || need.neededRange === null
      ? `These questions show no spread, so they can't say how many would show that ${what}.`
      : `About ${whole(need.needed)} questions give a four in five chance that ${what}. ${range(need.neededRange)}`;
  return { ...need, sentence, warnings };
}

function h2Power(crowd: CrowdPolls, sizes: number[], effects: number[], band: Band): Power["crowds"][string] {
  const gains = pairedGain(crowd);
  const warnings = fewChanged(gains, "From first round to last, the crowd's score").map(({ text }) => text);
  return {
    h2: chancesOf(gains, sizes, effects, h2Rule(band)),
    ...needsFor(gains, band.holds, `H2 holds for crowd ${crowd.name} if talk brings no gain`, warnings),
  };
}

function gapTo({ above = -Infinity, below = Infinity }: Condition, truth: number): number {
  return Math.min(truth - above, below - truth);
}

function likelyTruth({ above, below }: Condition): number {
  if (above !== undefined && below !== undefined) return (above + below) / 2;
  return above === undefined ? (below ?? 0) - MARGIN : above + MARGIN;
}

/** The truth is the first of `effects` under which it would hold; or else this study's value; or else just past the bound. */
function ownPower(
  name: string,
  scored: PredictionScore,
  paired: Paired,
  sizes: number[],
  effects: number[],
): Power["predictions"][string] {
  const { says, frozen, value, holds } = scored;
  const warnings = scored.warnings.filter((_, index) => scored.warningCodes[index] !== "reused");
  if (value === null)
    return {
      says,
      frozen,
      assumed: null,
      chances: [],
      ...NO_NEED,
      sentence: `${name} has no cases to draw from.`,
      warnings,
    };
  const assumed = [...effects, value].find((truth) => gapTo(holds, truth) > 1e-9) ?? likelyTruth(holds);
  const seen = assumed === value ? ", as it was here" : "";
  return {
    says,
    frozen,
    assumed,
    chances: chancesOf(
      paired,
      sizes,
      distinct([assumed, value, ...effects]).sort((one, other) => one - other),
      scored,
    ),
    ...needsFor(
      paired,
      gapTo(holds, assumed),
      `${name} holds if the truth is ${describeValue(scored, assumed)}${seen}`,
      warnings,
    ),
  };
}

/** For your own predictions, H2 and H4: each verdict's chance in a new study like this one, by its size and the true effect. */
export function power(subject: Subject, options: PowerOptions = {}): Power {
  requireKind("power takes", SUBJECT, subject);
  requireOptions(options, ["questions", "effects", "h4", "predictions"]);
  const { questions: sizes = [100, 200, 400], effects } = options;
  if (!Array.isArray(sizes) || !sizes.every((size) => Number.isInteger(size) && size >= 10 && size <= MOST_QUESTIONS))
    throw new CrowdsError(`\`questions\` is a list of sizes, each a whole number from 10 to ${whole(MOST_QUESTIONS)}.`);
  if (effects && (!Array.isArray(effects) || effects.some((effect) => !(Math.abs(effect) <= 1))))
    throw new CrowdsError("`effects` is a list. An effect is a fraction of 1, such as 0.05.");
  const study = studyOf(subject);
  const votes = tableOf(subject);
  const arranged = arrange(votes);
  const rules = rulesFor(study?.plan ?? REGISTERED, { h4: options.h4 });
  const pair = h4Crowds(arranged, rules.h4);
  // A whole score reads every reply again, and only a prediction's warnings need that.
  const hasOwn = study?.plan.predictions !== undefined || options.predictions !== undefined;
  const scored = hasOwn ? score(subject, { h4: options.h4, predictions: options.predictions }).predictions : {};
  const predictions = Object.entries(scored).map(
    ([name, own]) => [name, ownPower(name, own, pairedFor(own, arranged), sizes, effects ?? [])] as const,
  );
  const trueGains = distinct([0, ...(effects ?? [0.05, 0.1])]);
  const crowds = arranged
    .filter((crowd) => !hasPlanted(crowd))
    .map((crowd) => [crowd.name, h2Power(crowd, sizes, trueGains, rules.thresholds.h2)] as const);
  const known = {
    about: aboutOf(study ? [study] : [], votes),
    simulated: isSimulated(votes),
    predictions: Object.fromEntries(predictions),
    crowds: Object.fromEntries(crowds),
  };
  const caving: Paired = pair ? pairedCaving(...pair) : { rows: [] };
  const withCases = questionsWithCases(caving);
  if (!pair || withCases.includes(0))
    return { ...known, h4: null, ...NO_NEED, sentence: "H4 has no cases to draw from.", warnings: [] };
  const [{ name: first }, { name: second }] = pair;
  const lessCaving = distinct([0, ...(effects ?? [0.1, H4_EFFECT]).map((effect) => 0 - Math.abs(effect))]);
  const what = `H4 holds if crowd ${first} truly caves ${100 * H4_EFFECT} points less than ${second}`;
  const warnings = fewCases({ questionsWithCases: withCases }, [first, second]).map(({ text }) => text);
  return {
    ...known,
    h4: chancesOf(caving, sizes, lessCaving, H4_RULE),
    ...needsFor(caving, H4_EFFECT, what, warnings),
  };
}
