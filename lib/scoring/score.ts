// Scores H1 to H4, for a finished study or for any table of votes.
import { checkArgument, STUDY_OR_VOTES } from "../arguments.js";
import { costOf, type Cost } from "../ask/record/record.js";
import type { Vote } from "../debate/votes.js";
import { byName } from "../lists.js";
import { readGiven } from "../schemas.js";
import type { Rules } from "../study/plan.js";
import { tableOf } from "../study/rows.js";
import { studyOf, type Study, type StudyOrVotes } from "../study/study.js";
import { givenRules, rulesFor, rulesOfTable, type GivenRules } from "./hypotheses.js";
import { judgeCrowd, judgeH4, type CrowdResults, type H4 } from "./judge.js";
import { arrange, marksOfCrowds, type CrowdPolls, type Poll } from "./polls.js";
import { summarise, type Summary } from "./summary.js";

export interface CoreCrowdScore extends Summary, CrowdResults {
  simulated: boolean;
  draft: boolean;
}

/** The registered results. Shares and differences are fractions of 1, and null means that there is no case. */
export interface CoreScore {
  simulated: boolean;
  draft: boolean;
  crowds: Record<string, CoreCrowdScore>;
  h4: H4 | null;
  rules: Required<Rules>;
  /** Only for a study. */
  cost?: Cost;
}

/** The polls of some votes, by crowd. The crowds of a draft are marked so, whether or not their votes are. */
export function crowdsIn(votes: readonly Vote[], study?: Study): CrowdPolls[] {
  return arrange(votes).map((crowd) => (study?.plan.draft ? { ...crowd, draft: true } : crowd));
}

export function scoreCrowds(crowds: CrowdPolls[], rules: Required<Rules>): CoreScore {
  const scoreOf = (crowd: CrowdPolls): CoreCrowdScore => ({
    ...summarise(crowd, rules),
    ...marksOfCrowds([crowd]),
    ...judgeCrowd(crowd, rules),
  });
  return { ...marksOfCrowds(crowds), crowds: byName(crowds, scoreOf), h4: judgeH4(crowds, rules), rules };
}

/** Scores a finished study by the rules that it froze, or a table of votes by the registered rules. */
export function score(studyOrVotes: StudyOrVotes, options: GivenRules = {}): CoreScore {
  checkArgument("score takes", STUDY_OR_VOTES, studyOrVotes);
  const study = studyOf(studyOrVotes);
  const votes = tableOf(studyOrVotes);
  const rules = rulesFor(study?.plan ?? rulesOfTable(votes), readGiven("score's options", options, givenRules));
  return { ...scoreCrowds(crowdsIn(votes, study), rules), cost: study && costOf([study.record]) };
}

/** One row for each crowd and question, with the members' votes by round. */
export function pollsOf(studyOrVotes: StudyOrVotes): Poll[] {
  checkArgument("pollsOf takes", STUDY_OR_VOTES, studyOrVotes);
  return arrange(tableOf(studyOrVotes)).flatMap(({ polls }) => polls);
}
