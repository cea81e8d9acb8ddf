// What the replies show about the run itself: reasoning, changed models and hosts, cut-off replies, truncated prompts.
import type { Reply } from "../ask/record/entries.js";
import { FLAGS, flagsOf, type Flag } from "../ask/record/flags.js";
import { at, countOf, distinct, groupBy, sumOf } from "../lists.js";
import { counted, listed, whole } from "../phrases.js";
import { warned, type Fault, type Warned } from "../scoring/score/warnings.js";
import { gistOf } from "./gist.js";
import { pilotTopics, repliesBehind, testTopics } from "./replay.js";
import { publicHost, withoutPath } from "./sources.js";
import type { Study } from "./study.js";

/** Counts over the replies that a crowd's results rest on, its pilot and a borrowed round 0 included. */
export interface Health extends Record<Flag, number>, Warned {
  replies: number;
  unreadable: number;
  /** Replies of which other minds were shown less than they said. */
  longReasons: number;
  /** Votes that the present reading rules would read otherwise. The recorded ones stand. */
  readOtherwise: number;
  /** By round, the tokens in and out that one test question took. Null where a server gave no count. */
  tokens: number[] | null;
  /** For each model that was asked for, each "model on host" that answered. */
  answeredBy: Record<string, string[]>;
}

/** A server that cuts prompts to fit its context reports one token count for long prompts of quite different sizes. */
function atCeiling(all: Reply[]): Set<Reply> {
  const isCeiling = (replies: Reply[]): boolean => {
    const sizes = replies.map(({ sent }) => sent).sort((one, other) => one - other);
    const spread = (sizes.at(-1) ?? 0) - (sizes[0] ?? 0);
    return replies.length > all.length / 4 && (replies[0]?.usage?.input ?? 0) >= 2000 && spread > 200;
  };
  return new Set([...groupBy(all, ({ model, usage }) => `${model}/${usage?.input}`).values()].filter(isCeiling).flat());
}

export function healthOf(studies: Study[], crowd: string): { health: Health; faults: Fault[] } {
  const answered = studies.flatMap((study) =>
    [...pilotTopics(study), ...testTopics(study)]
      .filter((topic) => topic.crowd.name === crowd)
      .flatMap((topic) => repliesBehind(study, topic))
      .map(({ call, reply }) => ({
        mind: call.mind,
        round: call.round ?? 0,
        reply,
        today: gistOf(call, reply),
      })),
  );
  const ceiling = atCeiling(answered.map(({ reply }) => reply));
  const flags = answered.map(({ mind, reply }) => [...flagsOf(reply, mind), ceiling.has(reply) && "truncated"]);
  const counts = Object.keys(FLAGS).map((flag) => [flag, countOf(flags, (raised) => raised.includes(flag))]);
  const named = answered.filter(({ reply }) => reply.model !== null);
  const answeredBy = [...groupBy(named, ({ mind }) => withoutPath(mind.model))].map(
    ([model, own]): [string, string[]] => [
      model,
      distinct(own.map(({ mind, reply }) => `${withoutPath(reply.model ?? "")} on ${publicHost(reply, mind)}`)).sort(),
    ],
  );
  const tested = answered.filter(({ reply }) => reply.phase === "test");
  const tokens = [...groupBy(tested, ({ round }) => round).values()].map(
    (own) =>
      sumOf(own, ({ reply: { usage, text } }) => (usage ? usage.input + usage.output : text ? NaN : 0)) /
      sumOf(studies, ({ questions }) => questions.length),
  );
  const tallies = {
    replies: answered.length,
    unreadable: countOf(answered, ({ reply }) => reply.vote === null && !reply.step),
    longReasons: countOf(answered, ({ reply, today }) => reply.long ?? today.cut),
    readOtherwise: countOf(answered, ({ reply, today }) => today.vote !== reply.vote),
    ...(Object.fromEntries(counts) as Record<Flag, number>),
    tokens: tokens.some(Number.isNaN) ? null : tokens,
    answeredBy: Object.fromEntries(answeredBy),
  };
  const repliesWith = (test: (one: (typeof answered)[number], index: number) => boolean): Fault["replies"] =>
    answered
      .filter(test)
      .flatMap(({ reply }) => (reply.phase === "test" ? { question: reply.question, round: reply.round ?? 0 } : []));
  const faults: Fault[] = (Object.keys(FLAGS) as Flag[])
    .filter((flag) => tallies[flag] > 0)
    .map((flag) => ({
      code: flag,
      text: `${whole(tallies[flag])} of ${whole(answered.length)} replies ${FLAGS[flag]}.`,
      replies: repliesWith((_, index) => at(flags, index).includes(flag)),
    }));
  for (const [model, sources] of answeredBy.filter(([, sources]) => sources.length > 1)) {
    const text = `The model or host behind ${model} changed: ${listed(sources)}.`;
    faults.push({ code: "changedSource", text, replies: repliesWith(() => true) });
  }
  if (tallies.readOtherwise > 0) {
    const text = `The present reading rules would read ${counted(tallies.readOtherwise, "vote")} otherwise than recorded.`;
    faults.push({
      code: "readOtherwise",
      text,
      replies: repliesWith(({ reply, today }) => today.vote !== reply.vote),
    });
  }
  return { health: { ...tallies, ...warned(faults) }, faults };
}
