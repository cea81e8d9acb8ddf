// All that a score takes from a reply's words. A reply that is published without them carries this in their place.
import { isRefusal } from "../../ask/providers/outcome.js";
import type { Gist, Reply } from "../../ask/record/entries.js";
import { breaksGrammar } from "../../ask/record/flags.js";
import type { Call, Debate } from "../../debate/debate.js";
import type { AnswerWith } from "../../debate/plan.js";
import type { Answered } from "../../debate/sitting.js";
import { spelledNumber } from "../../questions/number.js";
import type { Question } from "../../questions/question.js";
import { ANSWER_KINDS } from "../../reading/kinds.js";
import { splitThinking } from "../../reading/thinking.js";
import { heardAs, readingOf, replyTo, testTopics, walk } from "../replay.js";
import type { Study } from "../study.js";

interface RivalReader {
  reading: string;
  voteOf(said: string, question: Question, answerWith: AnswerWith): string | undefined;
}

const EXACT_FORM: RivalReader = {
  reading: 'Only the exact form "ANSWER: X" is a vote',
  voteOf(said, question, answerWith) {
    const kind = ANSWER_KINDS[answerWith];
    const forms = new Map(kind.votes(question).map((vote) => [`ANSWER: ${kind.written(question, vote)}`, vote]));
    return said
      .split("\n")
      .map((line) => forms.get(line.trim()))
      .findLast(Boolean);
  },
};

const LAST_NUMBER: RivalReader = {
  reading: "The last number anywhere in a reply is its vote",
  voteOf: (said) => spelledNumber(said.match(/[-−]?\d+(?:,\d{3})*(?:\.\d+)?/g)?.at(-1) ?? ""),
};

export const RIVAL_READERS: Record<AnswerWith, RivalReader> = {
  letter: EXACT_FORM,
  text: EXACT_FORM,
  number: LAST_NUMBER,
};

/** Reading every reply again is the slow part of a score, and a notebook scores many times. */
export const gists = new WeakMap<Reply, Gist>();

export function gistOf(call: Call, reply: Reply): Gist {
  const known = reply.gist ?? gists.get(reply);
  if (known) return known;
  const { answerWith } = call.talk;
  const { vote, long } = readingOf(call, reply);
  const said = isRefusal(reply.finish) ? "" : splitThinking(reply.text).said;
  const gist: Gist = {
    vote,
    rivalVote: RIVAL_READERS[answerWith].voteOf(said, call.question, answerWith) ?? null,
    cut: long,
    brokeGrammar: breaksGrammar(reply, call.mind) || undefined,
  };
  gists.set(reply, gist);
  return gist;
}

/** The test set's debates with the rival reader's votes. What the minds were shown is still what our reader made of the replies. */
export function rivalDebates(study: Study): Debate[] {
  const reread = (call: Call): Answered => {
    const reply = replyTo(study, call);
    return { ...heardAs(study, call, reply), vote: reply ? gistOf(call, reply).rivalVote : null };
  };
  return testTopics(study).flatMap((topic) => walk(study, topic, reread)?.debate() ?? []);
}
