// One or more studies and tables of votes, scored side by side. Repeats of one plan are pooled as well.
import { hearsNoOther } from "../../debate/plan.js";
import { CrowdsError } from "../../errors.js";
import { requireKind, SETTINGS, SUBJECT } from "../../options.js";
import { areRepeats, pooledVotes } from "../../study/pool.js";
import { crowdOf, type Study } from "../../study/study.js";
import { studyOf, tableOf, whyUnfinished, type Subject } from "../../study/subject.js";
import type { Vote } from "../polls.js";
import type { Comparison } from "./comparisons.js";
import { scoreVotes, type CrowdScore, type Score, type ScoreOptions } from "./score.js";

export interface Finished {
  name: string;
  /** The runs behind the votes: none for a table, and several where they are pooled. */
  studies: Study[];
  votes: readonly Vote[];
  score: Score;
}

/** One crowd of one study, with what a table of several needs. */
export interface CrowdRow extends CrowdScore {
  study: string;
  name: string;
  /** Its name, after its study's where there are several. */
  label: string;
  /** False for a control whose minds hear no other mind, and among planted minds. */
  talks: boolean;
  /** By round, the tokens that one question took. Null where they are not known. */
  tokens: number[] | null;
}

/** Studies and tables of votes, scored side by side. Where repeats are pooled, the rows are those of the pool. */
export class Report {
  crowds: CrowdRow[] = [];
  comparisons: (Comparison & { label: string; simulated: boolean })[] = [];
  /** @internal */
  finished: Finished[] = [];
  /** @internal */
  unfinished: { name: string; study: Study; why: string }[] = [];
  /** @internal */
  pooled?: Finished;
  /** @internal */
  labelOf = (name: string, text: string): string =>
    this.finished.length + this.unfinished.length > 1 ? `${name}: ${text}` : text;
}

function pool(studies: Study[], options: ScoreOptions): Finished {
  const { votes, notes } = pooledVotes(studies);
  const score = scoreVotes(votes, studies, options);
  const title = `${studies.length} runs, pooled`;
  return { name: "pooled", studies, votes, score: { ...score, title, notes: [...notes, ...score.notes] } };
}

/** Scores studies and tables of votes for `showReport`, each under a short name of your choice. */
export function reportOn(subjects: Record<string, Subject>, options: ScoreOptions = {}): Report {
  if (Array.isArray(subjects) || studyOf(subjects as unknown as Subject))
    throw new CrowdsError("Give each study a name, as in reportOn({ mine: study }).");
  requireKind("reportOn takes", { ...SETTINGS, words: "an object such as { mine: study }" }, subjects);
  const report = new Report();
  for (const [name, subject] of Object.entries(subjects)) {
    requireKind(`In reportOn, ${name} must be`, SUBJECT, subject);
    const study = studyOf(subject);
    const why = whyUnfinished(subject);
    if (study && why) {
      report.unfinished.push({ name, study, why });
      continue;
    }
    const studies = study ? [study] : [];
    const votes = tableOf(subject);
    const score = scoreVotes(votes, studies, options);
    report.finished.push({ name, studies, votes, score: study ? score : { ...score, title: `Votes from ${name}` } });
  }
  const studies = report.finished.flatMap((one) => one.studies);
  if (studies.length > 1 && studies.length === Object.keys(subjects).length && areRepeats(studies))
    report.pooled = pool(studies, options);
  for (const { name: study, score, studies: runs } of report.pooled ? [report.pooled] : report.finished) {
    for (const [name, own] of Object.entries(score.crowds)) {
      const talks = !own.planted && !hearsNoOther(runs[0] && crowdOf(runs[0], name));
      const tokens = score.health?.[name]?.tokens ?? null;
      report.crowds.push({ ...own, study, name, label: report.labelOf(study, name), talks, tokens });
    }
    const { comparisons, simulated } = score;
    report.comparisons.push(
      ...comparisons.map((one) => ({ ...one, simulated, label: report.labelOf(study, one.crowds.join(" − ")) })),
    );
  }
  return report;
}
