// Which of a study's calls an older study has already paid for.
import { requestHash } from "../ask/providers/request.js";
import { GIVEN_UP, sampleOf, slotKey, slotOf, type Reply, type Slot, type Stamped } from "../ask/record/entries.js";
import { walkDebate, type Call } from "../debate/debate.js";
import type { Talk } from "../debate/plan.js";
import { isSame } from "../hash.js";
import { ensure } from "../lists.js";
import { READER } from "../reading/reply.js";
import {
  hearsAGap,
  pilotDecision,
  pilotTopics,
  readingOf,
  replyTo,
  saidTo,
  testTopics,
  UNKNOWN_ANSWER,
} from "./replay.js";
import { settingsAt, valueIn } from "./settings.js";
import { crowdOf, Study } from "./study.js";

interface Offer {
  from: Study;
  reply: Stamped<Reply>;
}

/** The round is part of it, since a prompt that recurs in a later round is a sample of its own. */
function keyOf({ phase, crowd, round, mind }: Slot, request: string): string {
  return JSON.stringify([phase, crowd, round, mind, request]);
}

function offersOf(olds: Study[]): Map<string, Offer[]> {
  const offers = new Map<string, Offer[]>();
  for (const from of olds)
    for (const reply of from.record.replies.values())
      if (reply.finish !== GIVEN_UP && !reply.withheld)
        ensure(offers, keyOf(reply, reply.request), () => []).push({ from, reply });
  return offers;
}

/** A simulated mind's request doesn't show that it is simulated, or its traits. */
function isSameMind({ from, reply }: Offer, { mind }: Call): boolean {
  return isSame(crowdOf(from, reply.crowd)?.minds[reply.mind - 1]?.simulate, mind.simulate);
}

/** The old vote stands, as the old study's later rounds heard it, unless this study reads replies by other settings. */
function copyOf({ from, reply }: Offer, call: Call): Stamped<Reply> {
  const old: Talk = crowdOf(from, reply.crowd)?.talk ?? from.plan;
  const origin = reply.origin ?? {
    plan: from.fingerprint ?? "",
    hash: reply.hash,
    time: reply.time,
    reader: from.plan.reader,
  };
  const copy = { ...reply, ...slotOf(call), origin };
  const names = ["peersSee", ...settingsAt("reading").map(([name]) => name)];
  if (names.every((name) => valueIn(old, name) === valueIn(call.talk, name))) return copy;
  const { vote, reason, cut } = readingOf(call, reply);
  return { ...copy, vote, reason, long: cut || undefined, origin: { ...origin, reader: READER } };
}

/** The study as it will stand once it has taken all that it can from `olds`, and the replies that it takes. Nothing is written. */
export function withReused(study: Study, olds: Study[]): { study: Study; taken: Stamped<Reply>[] } {
  if (olds.length === 0) return { study, taken: [] };
  const offers = offersOf(olds);
  const record = { ...study.record, replies: new Map(study.record.replies) };
  const after = new Study({ ...study, record });
  const used = new Set([...record.replies.values()].map(sampleOf));
  const taken: Stamped<Reply>[] = [];
  const take = (call: Call): void => {
    const fitting = (offers.get(keyOf(slotOf(call), requestHash(call))) ?? []).filter(
      (offer) => !used.has(sampleOf(offer.reply)) && isSameMind(offer, call),
    );
    const offer = fitting.find(({ reply }) => reply.question === call.question.id) ?? fitting[0];
    if (!offer) return;
    const copy = copyOf(offer, call);
    used.add(sampleOf(copy));
    record.replies.set(slotKey(copy), copy);
    taken.push(copy);
  };
  for (const topicsOf of [pilotTopics, testTopics]) {
    for (const topic of topicsOf(after))
      walkDebate(after.plan, topic, (call) => {
        if (!replyTo(after, call) && !hearsAGap(after, call)) take(call);
        return saidTo(after, call) ?? UNKNOWN_ANSWER;
      });
    record.decision ??= pilotDecision(after);
  }
  return { study: after, taken };
}
