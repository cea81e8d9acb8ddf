// The predictions, scored for a study or any table of votes, with all that a reader needs beside them.
import type { Cost } from "../../ask/record/cost.js";
import type { Crowd } from "../../debate/plan.js";
import { CrowdsError } from "../../errors.js";
import { groupBy } from "../../lists.js";
import { requireKind, requireOptions, SUBJECT } from "../../options.js";
import { REGISTERED } from "../../registered.js";
import { aboutOf, TABLE_TITLE } from "../../show/words/describe.js";
import type { Deviation } from "../../show/words/deviations.js";
import type { Health } from "../../study/health.js";
import type { Study } from "../../study/study.js";
import { finishedDebates, isSimulated, studyOf, tableOf, type Subject } from "../../study/subject.js";
import { explore, type Exploratory } from "../figures/exploratory.js";
import { kindsOf, type KindScore } from "../figures/kinds.js";
import { letterShares, type LetterShares } from "../figures/letters.js";
import { positionOf, type Position } from "../figures/position.js";
import { rivalReadings } from "../figures/robustness.js";
import { measure, type Measures } from "../figures/summary.js";
import { cavesLess, type H4, type Rules } from "../hypotheses.js";
import { pooled } from "../outcomes.js";
import { arrange, crowdNamed, requireCrowd, type CrowdPolls, type Vote } from "../polls.js";
import type { Predictions } from "../predictions.js";
import { underRival, type Rival } from "../rivals.js";
import { compare, type Comparison } from "./comparisons.js";
import { judgeCrowd, judgeH4, type Evidence, type Judged } from "./judged.js";
import { scorePredictions, type PredictionScore } from "./predictions.js";
import { provenanceOf, type Provenance } from "./provenance.js";
import { rulesFor, rulesWarnings, type GivenRules } from "./rules.js";
import * as warn from "./warnings.js";
import { warned, type Warned, type Warning } from "./warnings.js";

/** H1 to H3 are null among planted minds. The crowd's own warnings include every fault of its run, and a verdict has those that could change it. */
export interface CrowdScore extends Measures, Exploratory, Judged, Warned {
  simulated: boolean;
  letters: LetterShares;
  /** Null for a table of votes, which doesn't say in what order answers were heard. */
  position: Position | null;
  kinds: KindScore[];
}

/** What `crowds score --json` prints. Shares and differences are fractions of 1, and null means that there is no case. */
export interface Score {
  title: string;
  /** Whose results these are, in a sentence or two. */
  about: string;
  simulated: boolean;
  /** The researcher's own, by name. */
  predictions: Record<string, PredictionScore>;
  crowds: Record<string, CrowdScore>;
  h4: (H4 & Warned) | null;
  rules: Rules;
  /** Exploratory. Unless others are asked for: each control's crowd minus the control. */
  comparisons: Comparison[];
  notes: string[];
  /** The rest is for a study only. */
  cost?: Cost;
  /** Its author's own. */
  caveats?: string[];
  planFingerprint?: string;
  differences?: Deviation[];
  health?: Record<string, Health>;
}

/** Whatever departs from the rules that were fixed in advance marks the verdicts as exploratory. */
export interface ScoreOptions extends GivenRules {
  /** Pairs of crowds to compare, the first minus the second. */
  compare?: [string, string][];
  /** Predictions to score besides the plan's. They are marked as not frozen. */
  predictions?: Predictions;
  rival?: Rival;
  /** Warnings of your own, by crowd. */
  cautions?: Map<string, string[]>;
}

/** H4 is null where the registered crowds, C and A, are not both there. Other names must be there. */
export function h4Crowds(crowds: CrowdPolls[], wanted: string[]): [CrowdPolls, CrowdPolls] | undefined {
  const find = wanted.join() === REGISTERED.h4.join() || crowds.length === 0 ? crowdNamed : requireCrowd;
  const [first, second] = wanted.map((name) => find(crowds, name));
  if (first && first === second) throw new CrowdsError("H4 needs two different crowds.");
  return first && second && [first, second];
}

/** The crowd itself, or its control of the same size, where that hears nothing. */
function independentOf(designs: Crowd[], name: string): string | undefined {
  const own = designs.find((crowd) => crowd.name === name);
  const isControl = ({ startFrom, minds }: Crowd): boolean => startFrom === name && minds.length === own?.minds.length;
  return [own, ...designs.filter(isControl)].find((crowd) => crowd?.hears === "nothing")?.name;
}

/** `studies` are the runs of one plan that the votes come from, if any. */
export function scoreVotes(votes: readonly Vote[], studies: Study[], options: ScoreOptions): Score {
  requireOptions(options, ["h4", "compare", "predictions", "thresholds", "bootstrap", "rival", "cautions"]);
  const [study] = studies;
  const arranged = underRival(arrange(votes), options.rival);
  const fixed: Rules = study?.plan ?? REGISTERED;
  const rules = rulesFor(fixed, options);
  const designs = study?.plan.crowds.filter(({ name }) => crowdNamed(arranged, name)) ?? [];
  const provenance: Provenance | undefined = study && provenanceOf(studies, designs, votes);
  const simulatedCrowds = new Set(votes.filter(({ simulated }) => simulated).map(({ crowd }) => crowd));
  const ofRules = rulesWarnings(fixed, rules, options.rival !== undefined);
  const debates = groupBy(studies.flatMap(finishedDebates), ({ crowd }) => crowd);

  const general = new Map<string, Warning[]>();
  const positions = new Map<string, Position | null>();
  const evidence: Evidence = {
    crowds: arranged,
    rules,
    rivals: options.rival ? [] : rivalReadings(arranged, studies.length === 1 ? study : undefined),
    warningsOf: (name) => general.get(name) ?? [],
    faultsOf: (name) => provenance?.faultsOf(name) ?? [],
    shared: ofRules,
  };
  const scores = arranged.map((crowd): [string, CrowdScore] => {
    const { name } = crowd;
    const independent = independentOf(designs, name);
    const explored = explore(crowd, rules.bootstrap, independent ? crowdNamed(arranged, independent) : undefined);
    const design = designs.find((one) => one.name === name);
    const position = study && design ? positionOf(study.plan, design, debates.get(name) ?? []) : null;
    const measures = measure(crowd, pooled(explored.switching));
    const known = { ...measures, letters: letterShares(crowd), position, kinds: kindsOf(crowd, studies, rules) };
    const simulated = simulatedCrowds.has(name);
    const cautions = options.cautions?.get(name) ?? [];
    const own = [
      ...(simulated ? [warn.SIMULATED] : []),
      ...warn.crowdWarnings(measures),
      ...ofRules,
      ...(provenance?.crowdWarnings(name) ?? []),
      ...cautions.map((text) => ({ code: "caution", text })),
    ];
    general.set(name, own);
    positions.set(name, position);
    const verdicts = judgeCrowd(crowd, { ...known, ...explored }, evidence);
    return [name, { ...known, simulated, ...warned(own, evidence.faultsOf(name)), ...verdicts, ...explored }];
  });

  const crowds = Object.fromEntries(scores);
  const pair = h4Crowds(arranged, rules.h4);
  const h4 = pair && cavesLess(...pair, rules);
  const controls = designs.flatMap(({ name, startFrom, planted }) =>
    startFrom && !planted ? [[startFrom, name]] : [],
  );
  return {
    title: study?.title ?? TABLE_TITLE,
    about: aboutOf(studies, votes),
    simulated: isSimulated(votes),
    predictions: scorePredictions(options.predictions, { ...evidence, studies, positions }),
    crowds,
    h4: h4 ? judgeH4(h4, evidence, provenance?.h4Warnings(h4.crowds, crowds) ?? []) : null,
    rules: options.h4 && h4 ? { ...rules, h4: h4.crowds } : rules,
    comparisons: (options.compare ?? controls).map(([first = "", second = ""]) =>
      compare(requireCrowd(arranged, first), requireCrowd(arranged, second), rules.bootstrap),
    ),
    notes: [],
    ...provenance?.facts,
  };
}

/** Scores a finished study, or a table of votes. Votes with several `run`s are pooled by question. */
export function score(subject: Subject, options: ScoreOptions = {}): Score {
  requireKind("score takes", SUBJECT, subject);
  const study = studyOf(subject);
  return scoreVotes(tableOf(subject), study ? [study] : [], options);
}
