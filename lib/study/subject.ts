// What there is to score: a study, or anyone's table of votes. Either comes as plain rows too.
import { callFor, votesIn, type Call, type Debate } from "../debate/debate.js";
import { CrowdsError } from "../errors.js";
import { distinct, groupBy } from "../lists.js";
import { anyOf, DEBATE, listOf, requireKind, STUDY, SUBJECT } from "../options.js";
import { counted, listed, whole } from "../phrases.js";
import { arrange, type Poll, type Vote } from "../scoring/polls.js";
import type { Stopped } from "../scoring/tables/stopped.js";
import { checkedVotes } from "../scoring/tables/votes.js";
import { replay, replyTo, testTopics, unaskedCalls } from "./replay.js";
import { isAmendment, Study } from "./study.js";

/** A study, or a table of votes. */
export type Subject = Study | readonly Vote[];

/** A vote, with the reply behind it. A planted mind has no reply. */
export interface AnswerRow extends Vote {
  kind: string;
  reason: string;
  text?: string;
  finish?: string;
  inputTokens?: number;
  outputTokens?: number;
  /** A control's round 0 is another crowd's call. Leave these out of a sum of tokens. */
  borrowed: boolean;
}

export function studyOf(subject: Subject): Study | undefined {
  return subject instanceof Study ? subject : undefined;
}

/** The amendments that still lack replies. They are left out of a score, and hold up no other crowd's. */
export function pendingAmendments(study: Study): string[] {
  const added = testTopics(study).filter(({ crowd }) => isAmendment(study, crowd));
  return distinct(added.filter((topic) => replay(study, [topic]).unasked.length > 0).map(({ crowd }) => crowd.name));
}

/** The calls that a study lacks, by crowd, in words. */
export function describeUnasked(calls: Call[]): string {
  const byCrowd = [...groupBy(calls, ({ crowd }) => crowd.name)];
  return `${counted(calls.length, "call")}: ${listed(byCrowd.map(([name, own]) => `${whole(own.length)} in crowd ${name}`))}`;
}

/** What an unfinished study lacks. */
export function whyUnfinished(subject: Subject): string | undefined {
  const study = studyOf(subject);
  if (!study) return undefined;
  const calls = unaskedCalls(study);
  if (calls.every(({ crowd }) => isAmendment(study, crowd)) && study.questions.length > 0) return undefined;
  const { size } = study.record.replies;
  const state = size === 0 ? "has not been run" : `is unfinished, with ${counted(size, "reply", "replies")} recorded`;
  return `This study ${state}, so there is no verdict. It lacks ${describeUnasked(calls)}.`;
}

export function finishedDebates(study: Study): Debate[] {
  const pending = pendingAmendments(study);
  const { debates, unasked } = replay(
    study,
    testTopics(study).filter(({ crowd }) => !pending.includes(crowd.name)),
  );
  if (debates.length > 0 && unasked.length === 0) return debates;
  throw new CrowdsError(`${whyUnfinished(study)} \`crowds run\` makes them.`);
}

export function isSimulated(subject: Subject): boolean {
  if (subject instanceof Study) return subject.plan.crowds.some(({ minds }) => minds.some(({ simulate }) => simulate));
  return subject.some(({ simulated }) => simulated);
}

/** Rows from a script are read and checked as a file's are. */
export function tableOf(subject: Subject, stopped?: Stopped): readonly Vote[] {
  return subject instanceof Study ? votesOf(subject) : checkedVotes(subject, stopped);
}

/** One row for each vote of a finished study's test set, or of any debates. */
export function votesOf(source: Study | readonly Debate[]): Vote[] {
  requireKind("votesOf takes", anyOf(STUDY, listOf("a list of debates", DEBATE.fits)), source);
  return votesIn(source instanceof Study ? finishedDebates(source) : source);
}

/** One row for each crowd and question, with the members' votes by round. */
export function pollsOf(subject: Subject): Poll[] {
  requireKind("pollsOf takes", SUBJECT, subject);
  return arrange(tableOf(subject)).flatMap(({ polls }) => polls);
}

/** One row for each answer of a finished study's test set, with its model, kind, reason, raw text and tokens. */
export function answersOf(study: Study): AnswerRow[] {
  requireKind("answersOf takes", STUDY, study);
  const { plan } = study;
  const byCrowd = groupBy(finishedDebates(study), ({ crowd }) => crowd);
  return plan.crowds.flatMap((crowd) =>
    (byCrowd.get(crowd.name) ?? []).flatMap((debate) => {
      const { question, answers } = debate;
      const reasons = answers.flat().map(({ reason }) => reason);
      return votesIn([debate]).map((vote, index) => {
        const mind = crowd.minds[Number(vote.mind) - 1];
        const call = mind && callFor(plan, { phase: "test", crowd, question }, vote.round, mind);
        const { text, finish, usage } = (call && replyTo(study, call)) ?? {};
        return Object.assign(vote, {
          kind: question.kind,
          reason: reasons[index] ?? "",
          text,
          finish,
          inputTokens: usage?.input,
          outputTokens: usage?.output,
          borrowed: call !== undefined && call.crowd !== crowd,
        });
      });
    }),
  );
}
