// A study as it may be published. Pages, downloads and shared copies are all made from this. It scores the same.
import { isPrivate } from "../../extras/privacy/calibrations.js";
import { publicCrowd, publicPlan, publicProtocol, publicRequests } from "../../extras/privacy/public.js";
import { publicHost } from "../../extras/privacy/sources.js";
import type { DebateEntry, Entry } from "../../extras/record/entries.js";
import { mindOf, type Study } from "../../extras/study.js";
import { withoutPath } from "../../lib/ask/providers/names.js";
import type { Stamped } from "../../lib/ask/record/entries.js";
import type { Crowd } from "../../lib/debate/design.js";
import { countOf, ensure, mapValues } from "../../lib/lists.js";
import { counted } from "../../lib/phrases.js";
import { crowdOf } from "../../lib/study/study.js";
import { withEntries, withoutWords } from "./entries.js";
import { requireNoQuote } from "./quotes.js";

/** What stands in place of a reply's words, once they are withheld. */
export const WITHHELD = "(Withheld.)";

/** A protocol may put what was said into a prompt, a note or a made-up answer. */
function withoutTexts(held: Stamped<DebateEntry>): Stamped<DebateEntry> {
  const turns = held.turns.map((turn) => ({
    ...turn,
    hears: turn.hears?.map((one) => (typeof one === "number" ? one : { ...one, vote: null, reason: WITHHELD })),
    notes: turn.notes && mapValues(turn.notes, (value) => (typeof value === "string" ? WITHHELD : value)),
  }));
  return { ...held, turns, paragraphs: held.paragraphs?.map(() => WITHHELD) };
}

const WORDS_IN_A_NAME = /\p{L}+|\d{3,}/gu;

/**
 * A protocol may name a step or a note after words in a reply. So a name is kept only where each of its words is in the
 * protocol's text or its scripted trials, which are published anyway. Any other name becomes "withheld1", and so on.
 */
function withPublicNames(study: Study, crowd: Crowd): Study {
  const { text = "", trials = {} } = crowd.protocol ?? {};
  const known = new Set([text, ...Object.values(trials).flatMap(Object.keys)].join(" ").match(WORDS_IN_A_NAME));
  const isPublic = (name: string): boolean =>
    !/^withheld/.test(name) && (name.match(WORDS_IN_A_NAME) ?? []).every((word) => known.has(word));
  const renamed = new Map<string, string>();
  const publicName = (name: string): string =>
    isPublic(name) ? name : ensure(renamed, name, () => `withheld${renamed.size + 1}`);
  const withStep = <T extends { step?: string }>(one: T): T => ({ ...one, step: one.step && publicName(one.step) });
  return withEntries(study, (entry) => {
    if (entry.type === "reply" && entry.crowd === crowd.name) return withStep(entry);
    if (entry.type !== "debate" || entry.crowd !== crowd.name) return entry;
    const turns = entry.turns.map(({ hears, notes, ...turn }) => ({
      ...withStep(turn),
      hears: hears?.map((one) => (typeof one === "number" ? one : withStep(one))),
      notes: notes && Object.fromEntries(Object.entries(notes).map(([name, value]) => [publicName(name), value])),
    }));
    return { ...entry, turns };
  });
}

/** Only what stands today. What a draft's edits have outdated may have been said under another calibration. */
function current(study: Study): Study {
  const { record } = study;
  const inUse = new Map([...record.replies.values()].map((reply) => [reply.hash, reply]));
  const stands = new Set([...record.protocols.values(), ...record.debates.values()]);
  return withEntries(study, (entry) => {
    if (entry.type === "reuse" && entry.spares?.length) return { ...entry, spares: [] };
    if (!record.isDraft) return entry;
    if (entry.type === "draft" && record.decision)
      return [entry, { ...entry, type: "pilot", decision: record.decision }];
    if (entry.type === "reply")
      return (
        inUse.get(entry.hash) ?? {
          ...entry,
          text: "",
          reason: "",
          step: undefined,
          logprobs: undefined,
          outdated: true,
        }
      );
    if (entry.type !== "protocol" && entry.type !== "debate") return entry;
    return stands.has(entry.type === "debate" ? entry : entry.protocol) && crowdOf(study, entry.crowd) ? entry : [];
  });
}

/** A server's error may repeat an address, or the prompt. Only its status is kept. */
function publicEntry(study: Study, entry: Stamped<Entry>): Stamped<Entry> {
  if (entry.type === "plan") return { ...entry, plan: publicPlan(entry.plan) };
  if (entry.type === "amendment") return { ...entry, crowd: publicCrowd(entry.crowd) };
  if (entry.type === "protocol") return { ...entry, protocol: publicProtocol(entry.protocol) };
  if (entry.type !== "reply") return entry;
  return {
    ...entry,
    // A hash of an address could confirm a guess at it.
    server: undefined,
    model: entry.model && withoutPath(entry.model),
    host: publicHost(entry, mindOf(study, entry)),
    cause: entry.cause?.match(/^HTTP \d+/)?.[0],
  };
}

/** Without the words of every crowd that has a private calibration, and with no secret, address or path. */
export function withheld(study: Study): Study {
  const hidden = new Set(study.plan.crowds.filter((crowd) => isPrivate(study, crowd)).map(({ name }) => name));
  let copy = current(study);
  if (hidden.size > 0) {
    copy = withoutWords(copy, ({ crowd }) => (hidden.has(crowd) ? { text: WITHHELD, withheld: true } : undefined));
    copy = withEntries(copy, (entry) =>
      entry.type === "debate" && hidden.has(entry.crowd) ? withoutTexts(entry) : entry,
    );
    copy = study.plan.crowds.filter(({ name, protocol }) => protocol && hidden.has(name)).reduce(withPublicNames, copy);
  }
  // The old hashes could confirm a guess at what was left out.
  const requests = publicRequests(copy, hidden.size > 0);
  const rehashed = (entry: Stamped<Entry>): Stamped<Entry> =>
    entry.type === "reply" && requests.size > 0
      ? { ...entry, request: requests.get(entry) ?? "", probed: undefined }
      : entry;
  copy = withEntries(copy, (entry) => publicEntry(study, rehashed(entry)));
  copy.plan = publicPlan(study.plan);
  requireNoQuote(study, copy);
  return copy;
}

/** Undefined where none are. */
export function describeWithheld({ record }: Study): string | undefined {
  const count = countOf([...record.replies.values()], (reply) => reply.withheld);
  if (count === 0) return undefined;
  return `The words of ${counted(count, "reply", "replies")} are withheld, since their minds had a private calibration. Every vote still counts.`;
}
