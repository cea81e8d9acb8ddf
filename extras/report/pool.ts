// Several runs of one design, as one table of votes.
import type { Debate } from "../../lib/debate/state.js";
import { votesWithTurns, type Vote } from "../../lib/debate/votes.js";
import { isSame } from "../../lib/hash.js";
import { at, distinct, texts } from "../../lib/lists.js";
import { counted } from "../../lib/phrases.js";
import type { Question } from "../../lib/questions/question.js";
import type { Given, Plan } from "../../lib/study/plan.js";
import { finishedDebates, leastRoundIn } from "../../lib/study/rows.js";
import { crowdOf, requireStudyCrowd } from "../../lib/study/study.js";
import { pendingAmendments } from "../../lib/study/unfinished.js";
import { sampleOf } from "../record/entries.js";
import { repliesBehind, type Study } from "../study.js";
import { idGiver } from "./pooled-ids.js";

/** The same questions, or draws from one generator or one file that differ only in their seed. */
function areLikeQuestions(one: Plan["questions"], other: Plan["questions"]): boolean {
  if (!("items" in one) || !("items" in other)) return isSame({ ...one, seed: 0 }, { ...other, seed: 0 });
  const drawing = (given: Given): object => ({ ...given, items: undefined, sample: { ...given.sample, seed: 0 } });
  const areOneFile = one.sample?.file !== undefined && isSame(drawing(one), drawing(other));
  return areOneFile || isSame(one.items, other.items);
}

/** The reader's version aside, so that a repeat under a later release counts as one. */
export function areRepeats(studies: Study[]): boolean {
  const [first, ...others] = studies.map(({ record, plan }) => record.frozen?.plan ?? plan);
  const rest = (plan: Plan): object => ({ ...plan, reader: undefined, interval: undefined, questions: undefined });
  return others.every(
    (plan) => first && isSame(rest(plan), rest(first)) && areLikeQuestions(plan.questions, first.questions),
  );
}

/** Tells whether a debate rests on a reply that another study's record has already brought to the pool. */
function repeatFinder(): (study: Study, debate: Debate) => boolean {
  const firstRecord = new Map<string, string | undefined>();
  return (study, { crowd, question }) => {
    const record = study.record.lastHash;
    const task = { phase: "test" as const, crowd: requireStudyCrowd(study, crowd), question };
    const samples = repliesBehind(study, [task]).map(({ reply }) => `${crowd} ${sampleOf(reply)}`);
    if (samples.some((sample) => firstRecord.has(sample) && firstRecord.get(sample) !== record)) return true;
    for (const sample of samples) firstRecord.set(sample, record);
    return false;
  };
}

/** A question's `run` counts the times that it was put to that crowd. So runs on other questions make one larger run. */
export function pooledVotes(studies: Study[]): { votes: Vote[]; notes: string[] } {
  const pending = studies.flatMap(pendingAmendments);
  const shared = at(studies, 0)
    .plan.crowds.filter((crowd) => studies.every((study) => isSame(crowdOf(study, crowd.name), crowd)))
    .map(({ name }) => name)
    .filter((name) => !pending.includes(name));
  const isRepeat = repeatFinder();
  const idOf = idGiver();
  const runs = new Map<string, number>();
  const all = studies.flatMap((study) =>
    finishedDebates(study).flatMap((debate) => (shared.includes(debate.crowd) ? { study, debate } : [])),
  );
  const kept = all.filter(({ study, debate }) => !isRepeat(study, debate));
  const runOf = new Map<Question, number>();
  const debates = kept.map(({ debate }) => {
    // Runs may share a Question, so each debate gets one of its own, by which its votes find their run.
    const question = { ...debate.question, id: idOf(debate.question) };
    const key = `${debate.crowd}\n${question.id}`;
    runs.set(key, (runs.get(key) ?? 0) + 1);
    runOf.set(question, runs.get(key) ?? 1);
    return { ...debate, question };
  });
  const votes = votesWithTurns(debates, leastRoundIn(at(studies, 0))).map(({ vote, debate }) => ({
    ...vote,
    run: runOf.get(debate.question),
  }));
  const questions = distinct(votes.map(({ question }) => question)).length;
  const notes = texts(
    `${studies.length} runs of one plan are pooled: each question's figures are averaged over the runs, and then questions are resampled.`,
    questions > at(studies, 0).questions.length &&
      `Their seeds, or their pilots, drew different questions, so they make one study of ${counted(questions, "question")}.`,
    distinct(studies.map(({ record }) => record.lastHash)).length < studies.length &&
      "Some are copies of one record, which add no evidence.",
    kept.length < all.length &&
      `${counted(all.length - kept.length, "debate is", "debates are")} left out, since one run reused another's replies.`,
    studies.some(({ plan }) => plan.crowds.length > shared.length) &&
      "Amendments that the runs don't share are left out.",
  );
  return { votes, notes };
}
