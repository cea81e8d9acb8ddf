// What the replies show about the run itself: reasoning, changed models and hosts, cut-off replies, truncated prompts.
import type { Crowd, Mind } from "../debate/design.js";
import { callFor, type Call, type Debate } from "../debate/talk.js";
import { countOf, distinct, groupBy } from "../lists.js";
import { counted, listed, whole } from "../phrases.js";
import type { Reply } from "../study/entries.js";
import { FLAGS, flagsOf, type Flag } from "../study/flags.js";
import { pilotTopics, replay, replyTo } from "../study/replay.js";
import type { Study } from "../study/study.js";
import { readsTheSame } from "../study/verify.js";

/** Counts over the replies that a crowd's results rest on, its pilot and a borrowed round 0 included. */
export interface Health extends Record<Flag, number> {
  replies: number;
  unreadable: number;
  longReasons: number;
  /** Votes that today's reader would read otherwise. The recorded ones stand. */
  readOtherwise: number;
  /** For each model that was asked for, each "model on host" that answered. */
  answeredBy: Record<string, string[]>;
}

interface Answered {
  call: Call;
  reply: Reply;
}

function answeredIn(study: Study, phase: Call["phase"], { crowd, question, answers }: Debate): Answered[] {
  return answers.flatMap((_, round) =>
    crowd.minds.flatMap((mind: Mind) => {
      const call = callFor(study.plan, { phase, crowd, question }, round, mind, []);
      const reply = replyTo(study, call);
      return reply ? [{ call, reply }] : [];
    }),
  );
}

/** A server that cuts prompts to fit its context reports one token count for long prompts of quite different sizes. */
function atCeiling(answered: Answered[]): Set<Reply> {
  const byCount = groupBy(
    answered.map(({ reply }) => reply),
    ({ model, usage }) => `${model}/${usage?.input}`,
  );
  const spread = (replies: Reply[]): number => {
    const sizes = replies.map(({ sent }) => sent).sort((one, other) => one - other);
    return (sizes.at(-1) ?? 0) - (sizes[0] ?? 0);
  };
  const isCeiling = (replies: Reply[]): boolean =>
    replies.length > answered.length / 4 && (replies[0]?.usage?.input ?? 0) >= 2000 && spread(replies) > 200;
  return new Set([...byCount.values()].filter(isCeiling).flat());
}

function healthOf(study: Study, answered: Answered[]): Health {
  const ceiling = atCeiling(answered);
  const flags = answered.map(({ call, reply }) => [
    ...flagsOf(reply, call.mind),
    ...(ceiling.has(reply) ? ["truncated"] : []),
  ]);
  const counts = Object.fromEntries(
    Object.keys(FLAGS).map((flag) => [flag, countOf(flags, (raised) => raised.includes(flag))]),
  ) as Record<Flag, number>;
  const byModel = [
    ...groupBy(
      answered.filter(({ reply }) => reply.model !== null),
      ({ call }) => call.mind.model,
    ),
  ];
  return {
    replies: answered.length,
    unreadable: countOf(answered, ({ reply }) => reply.vote === null),
    longReasons: countOf(answered, ({ reply }) => reply.long),
    readOtherwise: countOf(answered, ({ call, reply }) => !readsTheSame(study, call, reply).vote),
    ...counts,
    answeredBy: Object.fromEntries(
      byModel.map(([model, own]) => [
        model,
        distinct(own.map(({ reply }) => `${reply.model} on ${reply.host}`)).sort(),
      ]),
    ),
  };
}

export function healthByCrowd(study: Study, debates: Debate[]): Record<string, Health> {
  const pilot = replay(study, pilotTopics(study)).debates;
  const answered = (crowd: Crowd, phase: Call["phase"], among: Debate[]): Answered[] =>
    among.filter((debate) => debate.crowd.name === crowd.name).flatMap((debate) => answeredIn(study, phase, debate));
  return Object.fromEntries(
    study.plan.crowds.map((crowd) => [
      crowd.name,
      healthOf(study, [...answered(crowd, "pilot", pilot), ...answered(crowd, "test", debates)]),
    ]),
  );
}

export function healthWarnings(health: Health): string[] {
  const flagged = (Object.keys(FLAGS) as Flag[])
    .filter((flag) => health[flag] > 0)
    .map((flag) => `${whole(health[flag])} of ${whole(health.replies)} replies ${FLAGS[flag]}.`);
  const mixed = Object.entries(health.answeredBy)
    .filter(([, sources]) => sources.length > 1)
    .map(([model, sources]) => `The model or host behind ${model} changed: ${listed(sources)}.`);
  const reread =
    health.readOtherwise > 0
      ? [`Today's reader would read ${counted(health.readOtherwise, "vote")} otherwise. The recorded votes stand.`]
      : [];
  return [...flagged, ...mixed, ...reread];
}
