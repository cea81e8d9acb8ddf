// A study without the words of some replies. Their votes stay, and it scores the same.
import { slotKey, WITHHELD, type Reply, type Stamped } from "../ask/record/entries.js";
import { recordOf } from "../ask/record/record.js";
import { countOf } from "../lists.js";
import { counted } from "../phrases.js";
import { gistOf } from "./gist.js";
import { pilotTopics, repliesBehind, testTopics } from "./replay.js";
import { crowdOf, Study } from "./study.js";

/** `change` is what stands in place of a reply's words, or undefined where they stay. */
export function withoutWords(
  study: Study,
  change: (reply: Reply) => Pick<Reply, "text" | "withheld"> | undefined,
): Study {
  const topics = [...pilotTopics(study), ...testTopics(study)];
  const calls = new Map(topics.flatMap((topic) => repliesBehind(study, topic)).map(({ reply, call }) => [reply, call]));
  const entries = study.record.entries.map((entry): Stamped => {
    if (entry.type !== "reply" && entry.type !== "retelling") return entry;
    const reply = entry.type === "reply" ? entry : study.record.replies.get(slotKey(entry));
    const words = reply?.text ? change(reply) : undefined;
    if (!words) return entry;
    const reason = entry.reason && words.text;
    if (entry.type === "retelling") return { ...entry, reason };
    const call = calls.get(entry);
    return { ...entry, ...words, reason, gist: call && gistOf(call, entry) };
  });
  return new Study({ ...study, record: recordOf(entries) });
}

/** Without the words of every reply that quotes a private calibration. */
export function withheld(study: Study): Study {
  const isPrivate = ({ quotes, crowd }: Reply): boolean => {
    const calibration = crowdOf(study, crowd)?.calibration?.sha256 ?? "";
    return quotes === true && !study.setup?.publicCalibrations.includes(calibration);
  };
  if (!study.record.entries.some((entry) => entry.type === "reply" && isPrivate(entry))) return study;
  return withoutWords(study, (reply) => (isPrivate(reply) ? { text: WITHHELD, withheld: true } : undefined));
}

/** Undefined where none are. */
export function describeWithheld({ record }: Study): string | undefined {
  const count = countOf(record.entries, (entry) => entry.type === "reply" && entry.withheld);
  if (count === 0) return undefined;
  return `The words of ${counted(count, "reply", "replies")} that quoted a private calibration are withheld. Every vote still counts.`;
}
