// A study as it may be published. Pages, downloads and shared copies are all made from this. It scores the same.
import { debateKey, slotKey, WITHHELD, type Held, type Reply, type Stamped } from "../ask/record/entries.js";
import { recordOf } from "../ask/record/record.js";
import type { Call } from "../debate/debate.js";
import type { Crowd } from "../debate/plan.js";
import { CrowdsError } from "../errors.js";
import { countOf, isObject } from "../lists.js";
import { counted } from "../phrases.js";
import { gistOf } from "./gist.js";
import { quoteFinder } from "./quotes.js";
import { allTopics, repliesBehind } from "./replay.js";
import { publicRequests, publicStudy } from "./sources.js";
import { crowdOf, Study } from "./study.js";

/** The SHA-256 of data/local/stand-in.md, which is this project's own. */
const OUR_STAND_IN = "cb2923c44cba9e5940028ea2078c65ebf32187b8ad4377a016061c471cd33df3";

/** A crowd that takes over another's replies has its calibration too, so this covers all who hear them. */
export function isPrivate({ setup }: Study, { calibration }: Crowd): boolean {
  return !!calibration && ![OUR_STAND_IN, ...(setup?.publicCalibrations ?? [])].includes(calibration.sha256);
}

function withEntries(study: Study, entries: Stamped[]): Study {
  return new Study({ ...study, record: recordOf(entries) });
}

/** `change` is what stands in place of a reply's words, or undefined where they stay. */
export function withoutWords(
  study: Study,
  change: (reply: Reply) => Pick<Reply, "text" | "withheld"> | undefined,
): Study {
  const behind = repliesBehind(study, allTopics(study));
  const calls = new Map<Reply, Call>(behind.map(({ reply, call }) => [reply, call]));
  const entries = study.record.entries.map((entry): Stamped => {
    if (entry.type !== "reply" && entry.type !== "retelling") return entry;
    const reply = entry.type === "reply" ? entry : study.record.replies.get(slotKey(entry));
    const words = reply?.text ? change(reply) : undefined;
    if (!words) return entry;
    const reason = entry.reason && words.text;
    if (entry.type === "retelling") return { ...entry, reason };
    const call = calls.get(entry);
    return { ...entry, ...words, reason, logprobs: undefined, gist: call && gistOf(call, entry) };
  });
  return withEntries(study, entries);
}

/** A protocol may put what was said into a prompt, a note or a made-up answer. */
function withoutTexts(held: Stamped<Held>): Stamped<Held> {
  const turns = held.turns.map((turn) => ({
    ...turn,
    hears: turn.hears?.map((one) => (typeof one === "number" ? one : { ...one, vote: null, reason: WITHHELD })),
    notes:
      turn.notes &&
      Object.fromEntries(
        Object.entries(turn.notes).map(([name, value]) => [name, typeof value === "string" ? WITHHELD : value]),
      ),
  }));
  return { ...held, turns, paragraphs: held.paragraphs?.map(() => WITHHELD) };
}

/** Only what stands today. What a draft's edits have outdated may have been said under another calibration. */
function current(study: Study): Study {
  const { record } = study;
  const inUse = new Map([...record.replies.values()].map((reply) => [reply.hash, reply]));
  const entries = record.entries.flatMap((entry): Stamped[] => {
    if (entry.type === "reuse") return entry.spares?.length ? [{ ...entry, spares: [] }] : [entry];
    if (!record.isDraft) return [entry];
    if (entry.type === "draft")
      return record.decision ? [entry, { ...entry, type: "pilot", decision: record.decision }] : [entry];
    if (entry.type === "protocol")
      return record.protocols.get(entry.crowd) === entry.protocol && crowdOf(study, entry.crowd) ? [entry] : [];
    if (entry.type === "debate")
      return record.debates.get(debateKey(entry.crowd, entry.question)) === entry && crowdOf(study, entry.crowd)
        ? [entry]
        : [];
    if (entry.type !== "reply") return [entry];
    return [inUse.get(entry.hash) ?? { ...entry, text: "", reason: "", logprobs: undefined, outdated: true }];
  });
  return withEntries(study, entries);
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
    copy = withEntries(
      copy,
      copy.record.entries.map((entry) =>
        entry.type === "debate" && hidden.has(entry.crowd) ? withoutTexts(entry) : entry,
      ),
    );
  }
  // The old hashes could confirm a guess at what was left out.
  const requests = publicRequests(copy, hidden.size > 0);
  const rehashed = (entry: Stamped): Stamped =>
    entry.type === "reply" && requests.size > 0
      ? { ...entry, request: requests.get(entry) ?? "", probed: undefined }
      : entry;
  copy = publicStudy(withEntries(copy, copy.record.entries.map(rehashed)));
  requireNoQuote(study, copy);
  return copy;
}

/** Undefined where none are. */
export function describeWithheld({ record }: Study): string | undefined {
  const count = countOf([...record.replies.values()], (reply) => reply.withheld);
  if (count === 0) return undefined;
  return `The words of ${counted(count, "reply", "replies")} are withheld, since their minds had a private calibration. Every vote still counts.`;
}
