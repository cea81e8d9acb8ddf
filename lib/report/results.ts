// What there is to score: a study's debates, or anyone's table of votes.
import { existsSync, statSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Debate } from "../debate/talk.js";
import { CrowdsError } from "../errors.js";
import { groupBy } from "../lists.js";
import { counted, listed, whole } from "../phrases.js";
import { REGISTERED_RULES, type Rules } from "../scoring/rules.js";
import { readVotes } from "../scoring/votes-file.js";
import { arrange, requireCrowd, type Vote } from "../scoring/votes.js";
import { replay, testTopics, unaskedCalls } from "../study/replay.js";
import { openStudy, type Study } from "../study/study.js";
import { votesIn } from "../study/votes.js";

export interface Results {
  title: string;
  /** Absent for a table of votes, which also has no debates. */
  study?: Study;
  /** What an unfinished study lacks. It then has no debates and no votes here, so that nothing can give it a verdict. */
  unfinished?: string;
  debates: Debate[];
  votes: readonly Vote[];
  rules: Rules;
}

export interface ResultsOptions {
  /** H4's two crowds: the first one's caving minus the second's. */
  h4?: [string, string];
  /** For a table of votes: how many options its questions have. */
  options?: number;
}

function whatIsMissing(study: Study): string {
  const calls = unaskedCalls(study);
  const byCrowd = [...groupBy(calls, ({ crowd }) => crowd.name)].map(
    ([name, own]) => `${whole(own.length)} in crowd ${name}`,
  );
  const state =
    study.record.replies.size === 0
      ? "has not been run"
      : `is unfinished, with ${counted(study.record.replies.size, "reply", "replies")} recorded`;
  return `This study ${state}, so there is no verdict. It lacks ${counted(calls.length, "call")}: ${listed(byCrowd)}.`;
}

export function resultsOf(study: Study): Results {
  const { thresholds, bootstrap, h4 } = study.plan;
  const { debates, unasked } = replay(study, testTopics(study));
  const about = { title: study.title, study, rules: { thresholds, bootstrap, h4 } };
  if (debates.length === 0 || unasked.length > 0)
    return { ...about, unfinished: whatIsMissing(study), debates: [], votes: [] };
  return { ...about, debates, votes: Object.freeze(votesIn(debates)) };
}

/** `path` is a study's folder, or a CSV file of votes. */
export function openResults(path: string, { h4, options }: ResultsOptions = {}): Results {
  if (!existsSync(path)) throw new CrowdsError(`There is no study folder or file of votes at ${path}.`);
  const folder = basename(path) === "study.yaml" ? dirname(path) : statSync(path).isDirectory() && path;
  const results: Results = folder
    ? resultsOf(openStudy(folder))
    : {
        title: `Votes from ${basename(path)}`,
        debates: [],
        votes: Object.freeze(readVotes(path, options)),
        rules: REGISTERED_RULES,
      };
  if (!h4 || results.unfinished) return results;
  const [first, second] = h4.map((name) => requireCrowd(arrange(results.votes), name).name) as [string, string];
  if (first === second) throw new CrowdsError("H4 needs two different crowds.");
  return { ...results, rules: { ...results.rules, h4: [first, second] } };
}

export function requireFinished(results: Results): Results {
  if (results.unfinished) throw new CrowdsError(`${results.unfinished} \`crowds run\` makes them.`);
  return results;
}

export function isSimulated({ study, votes }: Pick<Results, "study" | "votes">): boolean {
  return study
    ? study.plan.crowds.some(({ minds }) => minds.some(({ simulate }) => simulate))
    : votes.some(({ simulated }) => simulated);
}
