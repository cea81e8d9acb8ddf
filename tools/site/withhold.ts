// A study as it may be published. Pages, downloads and shared copies are all made from this. It scores the same.
import { slotKey, type Held, type Reply, type Stamped } from "../../lib/ask/record/entries.js";
import { recordOf } from "../../lib/ask/record/record.js";
import type { Call } from "../../lib/debate/debate.js";
import { CrowdsError } from "../../lib/errors.js";
import { countOf, isObject, mapValues } from "../../lib/lists.js";
import { counted } from "../../lib/phrases.js";
import { gistOf } from "../../lib/study/results/gist.js";
import { allTopics, repliesBehind } from "../../lib/study/replay.js";
import { publicCrowd, publicHost, publicPlan, publicRequests, withoutPath } from "../../lib/study/results/sources.js";
import { crowdOf, formerText, isPrivate, mindOf, Study } from "../../lib/study/study.js";

/** What stands in place of a reply's words, once they are withheld. */
export const WITHHELD = "(Withheld.)";

/** Its entries keep their old hashes. */
function withEntries(study: Study, change: (entry: Stamped) => Stamped | Stamped[]): Study {
  return new Study({ ...study, record: recordOf(study.record.entries.flatMap(change)) });
}

/** `change` is what stands in place of a reply's words, or undefined where they stay. */
export function withoutWords(
  study: Study,
  change: (reply: Reply) => Pick<Reply, "text" | "withheld"> | undefined,
): Study {
  const behind = repliesBehind(study, allTopics(study));
  const calls = new Map<Reply, Call>(behind.map(({ reply, call }) => [reply, call]));
  return withEntries(study, (entry) => {
    if (entry.type !== "reply" && entry.type !== "retelling") return entry;
    const reply = entry.type === "reply" ? entry : study.record.replies.get(slotKey(entry));
    const words = reply?.text ? change(reply) : undefined;
    if (!words) return entry;
    const reason = entry.reason && words.text;
    if (entry.type === "retelling") return { ...entry, reason };
    const call = calls.get(entry);
    return { ...entry, ...words, reason, logprobs: undefined, gist: call && gistOf(call, entry) };
  });
}

/** A protocol may put what was said into a prompt, a note or a made-up answer. */
function withoutTexts(held: Stamped<Held>): Stamped<Held> {
  const turns = held.turns.map((turn) => ({
    ...turn,
    hears: turn.hears?.map((one) => (typeof one === "number" ? one : { ...one, vote: null, reason: WITHHELD })),
    notes: turn.notes && mapValues(turn.notes, (value) => (typeof value === "string" ? WITHHELD : value)),
  }));
  return { ...held, turns, paragraphs: held.paragraphs?.map(() => WITHHELD) };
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
      return inUse.get(entry.hash) ?? { ...entry, text: "", reason: "", logprobs: undefined, outdated: true };
    if (entry.type !== "protocol" && entry.type !== "debate") return entry;
    return stands.has(entry.type === "debate" ? entry : entry.protocol) && crowdOf(study, entry.crowd) ? entry : [];
  });
}

/** A server's error may repeat an address, or the prompt. Only its status is kept. */
function publicEntry(study: Study, entry: Stamped): Stamped {
  if (entry.type === "plan") return { ...entry, plan: publicPlan(entry.plan) };
  if (entry.type === "amendment") return { ...entry, crowd: publicCrowd(entry.crowd) };
  if (entry.type !== "reply") return entry;
  return {
    ...entry,
    model: entry.model && withoutPath(entry.model),
    host: publicHost(entry, mindOf(study, entry)),
    cause: entry.cause?.match(/^HTTP \d+/)?.[0],
  };
}

const RUN_OF_WORDS = 8;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{Ideographic}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu) ?? [];
}

/** Tells whether a text has eight words in a row from the calibration, or the whole of a shorter one. */
function quoteFinder(calibration: string): (text: string) => boolean {
  const length = Math.min(RUN_OF_WORDS, wordsOf(calibration).length);
  const runsOf = (text: string): string[] =>
    wordsOf(text).flatMap((_, start, words) =>
      start + length <= words.length ? words.slice(start, start + length).join(" ") : [],
    );
  const runs = new Set(runsOf(calibration));
  return (text) => runsOf(text).some((run) => runs.has(run));
}

function* textsIn(value: unknown): Generator<string> {
  if (typeof value === "string") yield value;
  else if (Array.isArray(value) || isObject(value)) for (const inner of Object.values(value)) yield* textsIn(inner);
}

/** What the author wrote can't be withheld. It is looked through where the calibration is at hand. */
function requireNoQuote(study: Study, copy: Study): void {
  const { title, remarks, plan, record } = copy;
  const written = {
    "The study's settings": [title, remarks, { ...plan, questions: undefined }, [...record.protocols.values()]],
    "A protocol as it froze": plan.crowds.map((crowd) => formerText(copy, crowd)),
    "A question": plan.questions,
    "A protocol's prompt": [...record.debates.values()],
  };
  for (const crowd of plan.crowds.filter((one) => isPrivate(study, one) && !one.startFrom)) {
    const quotes = quoteFinder(study.setup?.access.get(crowd.name)?.calibration?.text ?? "");
    const [place] = Object.entries(written).find(([, value]) => [...textsIn(value)].some(quotes)) ?? [];
    if (place)
      throw new CrowdsError(
        `${place} would repeat words from crowd ${crowd.name}'s calibration, so nothing was written. ` +
          "If the calibration may be quoted, give the crowd `calibrationIsPublic: true`.",
      );
  }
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
  }
  // The old hashes could confirm a guess at what was left out.
  const requests = publicRequests(copy, hidden.size > 0);
  const rehashed = (entry: Stamped): Stamped =>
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
