// A draft may be edited freely. This works out which of its recorded replies and debates still count.
import { debatesOf } from "../../lib/study/replay.js";
import { crowdOf, testQuestions } from "../../lib/study/study.js";
import { hashOfAnswers } from "../protocols/write-transcript.js";
import type { Study } from "../study.js";
import { ReplyFinder } from "./finder.js";

/** In a draft, a slot may have had many requests. Its reply is the one to today's, in a debate that still stands whole. */
export function settleDraft(study: Study): void {
  const { replies, debates } = study.record;
  replies.clear();
  new ReplyFinder(study).fill();
  const questions = new Map(testQuestions(study).map((question) => [question.id, question]));
  const outdated = [...debates].filter(([, { crowd: name, question: id, heard }]) => {
    const crowd = crowdOf(study, name);
    const question = questions.get(id);
    const [debate] = crowd?.protocol && question ? debatesOf(study, [{ phase: "test", crowd, question }]) : [];
    return !debate || heard !== hashOfAnswers(debate.turns);
  });
  for (const [key] of outdated) debates.delete(key);
  if (outdated.length > 0) settleDraft(study);
}
