// Finds a call's reply without paying for it: in its slot, among a draft's earlier replies, or in a study that is reused.
import { publicRequest, requestHash } from "../../ask/providers/request.js";
import { serverOf, type Route } from "../../ask/providers/route.js";
import {
  GIVEN_UP,
  placeOf,
  sampleOf,
  slotKey,
  slotOf,
  type Offer,
  type Reply,
  type Slot,
  type Stamped,
} from "../../ask/record/entries.js";
import { repliesIn } from "../../ask/record/record.js";
import type { Call } from "../../debate/debate.js";
import { talkOf, type Talk } from "../../debate/plan.js";
import { CrowdsError } from "../../errors.js";
import { fingerprint } from "../../hash.js";
import { groupBy, texts } from "../../lists.js";
import { READER } from "../../reading/reply.js";
import {
  heardAs,
  hearsAGap,
  isByFunction,
  pilotDecision,
  pilotTopics,
  readingOf,
  replyTo,
  testTopics,
  walk,
} from "../replay.js";
import { publicRequests } from "../results/sources.js";
import { crowdOf, Study } from "../study.js";
import { mayHaveComeFrom, wasFormerlyProbed } from "../upgrade.js";

/** A protocol asks otherwise than the record says that it did. */
export class AsksOtherwise extends CrowdsError {
  constructor(difference: string) {
    super(
      `The protocol is not the one that was recorded: ${difference}. Undo the change, or declare a new study, ` +
        "with `reuse` to take this one's replies. A study with `draft: true` may be edited freely.",
    );
  }
}

/** What another study can give. `source` is its name in the record. */
export interface Reusable {
  source: string;
  offers: Offer[];
}

/** The round is part of it, since a prompt that recurs in a later round is a sample of its own. */
function keyOf(slot: Slot, request: string): string {
  return slotKey({ ...slot, question: request });
}

function readingIn({ peersSee, answerWith, answerPattern }: Talk): string {
  return JSON.stringify([peersSee, answerWith, answerPattern]);
}

/** All that another study can give, each reply with its origin. */
export function offersFrom(from: Study): Offer[] {
  const { plan, record } = from;
  const requests = publicRequests(from);
  const fit = repliesIn(record).filter(
    ({ phase, finish, withheld }) => phase !== "probe" && finish !== GIVEN_UP && !withheld,
  );
  return fit.map((reply) => {
    const {
      hash,
      time,
      origin = { plan: from.fingerprint ?? "draft", hash, time, reader: reply.reader ?? plan.reader },
    } = reply;
    const crowd = record.isDraft ? undefined : crowdOf(from, reply.crowd);
    const request = requests.get(reply) ?? reply.request;
    return { reply: { ...reply, origin, request }, reading: crowd && readingIn(talkOf(plan, crowd)) };
  });
}

export class Shelf {
  private readonly offers: Map<string, Offer[]>;
  private readonly own: Set<Offer>;
  private readonly used: Set<string>;
  /** The replies that it has found in other studies. */
  readonly taken: Stamped<Reply>[] = [];

  /** It puts what it finds in the study's record, in memory. */
  constructor(
    readonly study: Study,
    others: Offer[] = [],
  ) {
    const { record } = study;
    this.own = new Set(record.isDraft ? repliesIn(record).map((reply) => ({ reply })) : []);
    const all = [...this.own, ...record.reused.flatMap(({ spares = [] }) => spares), ...others];
    this.offers = groupBy(all, ({ reply }) => keyOf(reply, reply.request));
    this.used = new Set(all.length > 0 ? [...record.replies.values()].map(sampleOf) : []);
  }

  find(call: Call): Stamped<Reply> | undefined {
    const placed = replyTo(this.study, call);
    if (placed ? !isByFunction(call) : this.offers.size === 0) return placed;
    const request = requestHash(call);
    // A page keeps only the start of each hash.
    if (placed && request.startsWith(placed.request)) return placed;
    if (placed && !this.study.record.isDraft) throw new AsksOtherwise(`the call of ${placeOf(placed)} has other words`);
    const route = this.study.setup?.access.get(call.crowd.name)?.routes[call.mind.seat - 1];
    const former = route?.formerFields && fingerprint({ ...publicRequest(call), ...route.formerFields });
    const fitting = texts(request, former)
      .flatMap((hash) => this.offers.get(keyOf(slotOf(call), hash)) ?? [])
      .filter(({ reply }) => !this.used.has(sampleOf(reply)) && (reply.host === "simulated") === !!call.mind.simulate)
      .filter((offer) => !route || this.isFromServerOf(route, call, offer));
    const offer = fitting.find(({ reply }) => reply.question === call.question.id) ?? fitting[0];
    if (!offer) return undefined;
    const copy = { ...copyOf(offer, call), request };
    this.used.add(sampleOf(copy));
    this.study.record.replies.set(slotKey(copy), copy);
    if (!this.own.has(offer)) this.taken.push(copy);
    return copy;
  }

  /** Another server may have other weights under the same name. A frozen study's replies name no server, since its address may change. */
  private isFromServerOf({ provider, formerFields }: Route, { mind }: Call, offer: Offer): boolean {
    const { reply } = offer;
    if (reply.server) return reply.server === serverOf(provider);
    if (!this.own.has(offer) || reply.origin || mind.simulate) return true;
    return (
      mayHaveComeFrom(provider, reply) &&
      wasFormerlyProbed(this.study.record, provider, { ...mind.request, ...formerFields })
    );
  }

  /** Finds all that the record's own debates can take, with none of a study's code. */
  fill(): this {
    const { study } = this;
    for (const topicsOf of this.offers.size > 0 ? [pilotTopics, testTopics] : []) {
      for (const topic of topicsOf(study))
        walk(study, topic, (call) => heardAs(study, call, hearsAGap(call) ? undefined : this.find(call)));
      study.record.decision ??= pilotDecision(study);
    }
    return this;
  }
}

/**
 * A reply stays as the old study's later rounds heard it, so that those can be reused too. It is read again where this
 * study has other settings for reading, or where an earlier reader gave it another vote than today's does.
 */
function copyOf({ reply, reading }: Offer, call: Call): Stamped<Reply> {
  const copy = { ...reply, ...slotOf(call) };
  const isSameReading = reading === readingIn(call.talk);
  if (isSameReading && reply.origin?.reader === READER) return copy;
  const today = readingOf(call, reply);
  if (isSameReading && today.vote === reply.vote) return copy;
  return { ...copy, ...today, origin: reply.origin && { ...reply.origin, reader: READER } };
}

/** A shelf whose `study` is a copy, in memory, that has all that it can get for nothing. */
export function lookAhead(study: Study, sources: Reusable[] = []): Shelf {
  const { record } = study;
  const copy = new Study({
    ...study,
    record: { ...record, replies: new Map(record.replies), debates: new Map(record.debates) },
  });
  return new Shelf(
    copy,
    sources.flatMap(({ offers }) => offers),
  ).fill();
}
