// The predictions, scored for a study or any table of votes, with all that a reader needs beside them.
import * as z from "zod";
import { requireKind, SUBJECT } from "../../options.js";
import { map, readGiven, oneOf } from "../../schemas.js";
import { aboutOf, tableTitle } from "../../show/words/describe.js";
import { predictions } from "../../study/file/predictions.js";
import type { Study } from "../../study/study.js";
import { studyOf, tableOf, type Subject } from "../../study/results/subject.js";
import { compare, explore, kindsOf, type Comparison, type KindScore } from "../figures/exploratory.js";
import { rivalReadings } from "../figures/robustness.js";
import { measure, unreadRounds } from "../figures/summary.js";
import {
  givenRules,
  h4For,
  rulesFor,
  rulesOfTable,
  rulesWarnings,
  twoCrowds,
  type GivenRules,
  type Rules,
} from "../hypotheses.js";
import { arrange, requireCrowd, type CrowdPolls, type Vote } from "../polls.js";
import type { Predictions } from "../predictions.js";
import { STOPPED, type Stopped } from "../tables/stopped.js";
import { judgeCrowd, judgeH4, type Evidence, type H4, type Judged, type Known } from "./judged.js";
import { scorePredictions, type PredictionScore } from "./predictions.js";
import { provenanceOf, type CrowdFacts, type Facts } from "./provenance.js";
import { crowdWarnings, marks, unreadWarnings, warned, type Warned, type Warning } from "./warnings.js";

/** The crowd's own warnings include every fault of its run, and a verdict has those that could change it. */
export type CrowdScore = Known["figures"] &
  Judged &
  Warned & { simulated: boolean; draft: boolean; calls?: number; kinds: KindScore[] };

/** What `crowds score --json` prints. Shares and differences are fractions of 1, and null means that there is no case. */
export interface Score extends Partial<Facts> {
  title: string;
  /** Whose results these are, in a sentence or two. */
  about: string;
  simulated: boolean;
  draft: boolean;
  /** The researcher's own, by name. */
  predictions: Record<string, PredictionScore>;
  crowds: Record<string, CrowdScore>;
  h4: H4 | null;
  rules: Required<Rules>;
  /** Exploratory. Unless others are asked for: each control's crowd minus the control. */
  comparisons: (Comparison & Warned)[];
  notes: string[];
}

/** Whatever departs from the rules that were fixed in advance marks the verdicts as exploratory. */
export interface ScoreOptions extends GivenRules {
  /** Pairs of crowds to compare, the first minus the second. */
  compare?: [string, string][];
  /** Predictions to score besides the study's. They are marked as not frozen. */
  predictions?: Predictions;
  /** What a table means where a question has no rows after some round. */
  stopped?: Stopped;
}

export const scoreOptions = map({
  ...givenRules.shape,
  compare: z.array(twoCrowds),
  predictions,
  stopped: oneOf(STOPPED),
}).partial();

const NO_FACTS: CrowdFacts = { warnings: [], faults: [], position: null };

/** The crowds of some votes. Those of a draft are marked, whether or not their votes are. */
export function crowdsIn(votes: readonly Vote[], study?: Study): CrowdPolls[] {
  return arrange(votes).map((crowd) => (study?.plan.draft ? { ...crowd, draft: true } : crowd));
}

/** `studies` are the runs of one plan that the votes come from, if any. */
export function scoreVotes(votes: readonly Vote[], studies: Study[], options: ScoreOptions): Score {
  const [study] = studies;
  const arranged = crowdsIn(votes, study);
  const fixed: Rules = study?.plan ?? rulesOfTable(votes);
  const rules = rulesFor(fixed, options);
  const names = arranged.map(({ name }) => name);
  const provenance = study && provenanceOf(studies, names, votes);

  const known = new Map<string, Known>();
  const evidence: Evidence = {
    crowds: arranged,
    rules,
    rivals: rivalReadings(arranged, studies.length === 1 ? study : undefined),
    known: (name) => known.get(name) as Known,
    shared: rulesWarnings(fixed, rules),
  };
  const unreadIn = (crowd: CrowdPolls): Warning[] =>
    unreadWarnings(unreadRounds(crowd, rules), rules.maxUnread, evidence.known(crowd.name).figures);
  const scores = arranged.map((crowd): [string, CrowdScore] => {
    const { name, simulated, draft } = crowd;
    const { warnings: ofStudy, faults, position, independent, calls } = provenance?.of(name) ?? NO_FACTS;
    const control = arranged.find((other) => other.name === independent);
    const figures = { ...measure(crowd, rules), ...explore(crowd, rules.bootstrap, control), position };
    const warnings = [...crowdWarnings(figures), ...ofStudy];
    known.set(name, { figures, warnings, faults });
    const all = warned([...marks(crowd), ...unreadIn(crowd), ...evidence.shared, ...warnings, ...faults]);
    const kinds = provenance ? kindsOf(crowd, provenance.kindOf, rules) : [];
    return [name, { ...figures, calls, kinds, simulated, draft, ...all, ...judgeCrowd(crowd, evidence) }];
  });

  const claim = h4For(arranged, rules);
  const pair: Rules["h4"] = claim ? [claim.of.crowd, claim.minus.crowd] : rules.h4;
  const starts = pair.map((name) => known.get(name)?.figures.accuracy[0]);
  const marked = { simulated: arranged.some((one) => one.simulated), draft: arranged.some((one) => one.draft) };
  const comparisons = (options.compare ?? provenance?.controls ?? []).map(([one, other]) => {
    const [first, second] = [requireCrowd(arranged, one), requireCrowd(arranged, other)];
    const unread = [first, second].flatMap((crowd) => unreadIn(crowd).map((own) => ({ ...own, crowd: crowd.name })));
    return { ...compare(first, second, rules.bootstrap), ...warned([...marks(marked), ...unread]) };
  });
  return {
    title: study?.title ?? tableTitle(votes),
    about: aboutOf(studies, votes),
    ...marked,
    predictions: scorePredictions(options.predictions, studies, evidence),
    crowds: Object.fromEntries(scores),
    h4: claim ? judgeH4(claim, evidence, provenance?.h4Warnings(pair, starts) ?? []) : null,
    rules: options.h4 ? { ...rules, h4: pair } : rules,
    comparisons,
    notes: [],
    ...provenance?.facts,
  };
}

/** Scores a finished study, or a table of votes. Votes with several `run`s are pooled by question. */
export function score(subject: Subject, options: ScoreOptions = {}): Score {
  requireKind("score takes", SUBJECT, subject);
  const given = readGiven("score's options", options, scoreOptions);
  const study = studyOf(subject);
  return scoreVotes(tableOf(subject, given.stopped), study ? [study] : [], given);
}
