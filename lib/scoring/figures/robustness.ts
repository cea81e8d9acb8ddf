// Exploratory: would any verdict change under a rival reading, or with another seed for the bootstrap?
import { votesIn } from "../../debate/debate.js";
import { isSame } from "../../hash.js";
import { at, range } from "../../lists.js";
import { RIVAL_READERS, rivalDebates } from "../../study/gist.js";
import type { Study } from "../../study/study.js";
import { differenceOf, pairedCaving } from "../compare.js";
import { cavesLess, consensus, noGain, pairedGain, wrongHeld, type Rules } from "../hypotheses.js";
import { arrange, crowdNamed, hasPlanted, requireCrowd, type CrowdPolls, type Vote } from "../polls.js";
import { pairedFor, type Prediction, type Predictions } from "../predictions.js";
import { RIVALS, underRival, type Rival } from "../rivals.js";
import { verdictOn, type Verdict } from "../verdict.js";

const OTHER_SEEDS = 5;

/** What the minds were shown is still what our reader made of the replies. */
function rivalVotes(study: Study, crowds: CrowdPolls[]): Vote[] {
  return votesIn(rivalDebates(study).filter(({ crowd }) => crowdNamed(crowds, crowd)));
}

/** The same debates, read in another way. */
export interface Reading {
  reading: string;
  rival?: Rival;
  reread: (crowds: CrowdPolls[]) => CrowdPolls[];
}

/** Only a study has replies for a rival reader to read. */
export function rivalReadings(crowds: CrowdPolls[], study?: Study): Reading[] {
  const ofRules = (Object.keys(RIVALS) as Rival[]).map((rival): Reading => ({
    reading: RIVALS[rival],
    rival,
    reread: (ours) => underRival(ours, rival),
  }));
  if (!study) return ofRules;
  const theirs = arrange(rivalVotes(study, crowds));
  return [{ reading: RIVAL_READERS[study.plan.answerWith].reading, reread: () => theirs }, ...ofRules];
}

/** One criterion. A bootstrap is slow, so one that needs it gives its `rows`: while they stay, so does its verdict. */
interface Judge {
  /** The rival rules that bear on it. None has `firstRuleWins`, since H2's `metBothConditions` tells of that. */
  rivals: Rival[];
  verdict(crowds: CrowdPolls[], rules: Rules): Verdict;
  rows?(crowds: CrowdPolls[]): unknown;
}

export const JUDGES = {
  h1: (name: string): Judge => ({
    rivals: ["everyMindVotes"],
    verdict: (crowds, rules) => consensus(requireCrowd(crowds, name), rules).verdict,
  }),
  h2: (name: string): Judge => ({
    rivals: ["noVoteIsChance"],
    verdict: (crowds, rules) => noGain(requireCrowd(crowds, name), rules).verdict,
    rows: (crowds) => pairedGain(requireCrowd(crowds, name)),
  }),
  h3: (name: string): Judge => ({
    rivals: ["noVoteIsChance", "tieIsNotWrong"],
    verdict: (crowds, rules) => wrongHeld(requireCrowd(crowds, name), rules).verdict,
  }),
  h4: (first: string, second: string): Judge => ({
    rivals: ["missingIsNotRight"],
    verdict: (crowds, rules) => cavesLess(requireCrowd(crowds, first), requireCrowd(crowds, second), rules).verdict,
    rows: (crowds) => pairedCaving(requireCrowd(crowds, first), requireCrowd(crowds, second)),
  }),
  own: (prediction: Prediction): Judge => ({
    rivals: ["noVoteIsChance", "everyMindVotes", "missingIsNotRight"],
    verdict: (crowds, { bootstrap }) => verdictOn(differenceOf(pairedFor(prediction, crowds), bootstrap), prediction),
    rows: (crowds) => pairedFor(prediction, crowds),
  }),
};

/** The readings that give another verdict. */
export function otherVerdicts(
  judge: Judge,
  ours: Verdict,
  { crowds, rules, rivals }: { crowds: CrowdPolls[]; rules: Rules; rivals: Reading[] },
): { reading: string; verdict: Verdict }[] {
  const rows = judge.rows?.(crowds);
  return rivals.flatMap(({ reading, rival, reread }) => {
    if (rival && !judge.rivals.includes(rival)) return [];
    const theirs = reread(crowds);
    if (rows && isSame(rows, judge.rows?.(theirs))) return [];
    const verdict = judge.verdict(theirs, rules);
    return verdict === ours ? [] : { reading, verdict };
  });
}

function judgesOf(crowds: CrowdPolls[], rules: Rules, predictions: Predictions): [name: string, judge: Judge][] {
  const unplanted = crowds.filter((crowd) => !hasPlanted(crowd));
  const judges = unplanted.flatMap(({ name }) =>
    (["h1", "h2", "h3"] as const).map((which): [string, Judge] => [
      `${which.toUpperCase()} for ${name}`,
      JUDGES[which](name),
    ]),
  );
  if (rules.h4.every((name) => crowdNamed(crowds, name))) judges.push(["H4", JUDGES.h4(...rules.h4)]);
  for (const [name, prediction] of Object.entries(predictions)) judges.push([name, JUDGES.own(prediction)]);
  return judges;
}

/** Each change reads as "H2 for A: inconclusive → holds". */
export function rescorings(
  votes: readonly Vote[],
  rules: Rules,
  study?: Study,
  predictions: Predictions = {},
): { reading: string; changes: string[] }[] {
  const crowds = arrange(votes);
  const judges = judgesOf(crowds, rules, predictions);
  const ours = judges.map(([, judge]) => judge.verdict(crowds, rules));
  const changesWith = (theirCrowds: CrowdPolls[], theirRules: Rules): string[] =>
    judges.flatMap(([name, judge], index) => {
      const verdict = judge.verdict(theirCrowds, theirRules);
      return verdict === ours[index] ? [] : `${name}: ${at(ours, index)} → ${verdict}`;
    });
  return [
    ...rivalReadings(crowds, study).map((rival) => ({
      reading: rival.reading,
      changes: changesWith(rival.reread(crowds), rules),
    })),
    ...range(OTHER_SEEDS).map((index) => ({
      reading: `Bootstrap seed ${index + 1}`,
      changes: changesWith(crowds, { ...rules, bootstrap: { ...rules.bootstrap, seed: index + 1 } }),
    })),
  ];
}
