// Copies of a study in which some entries are changed. Pages use this too, so it reads no file.
import { replySummaryOf } from "../../extras/doubts/reread.js";
import type { Entry } from "../../extras/record/entries.js";
import { recordOf } from "../../extras/record/record.js";
import { repliesBehind, Study } from "../../extras/study.js";
import { slotKey, type Reply, type Stamped } from "../../lib/ask/record/entries.js";
import type { Call } from "../../lib/debate/calls.js";
import { allTasks } from "../../lib/study/tasks.js";

/** Its entries keep their old hashes. */
export function withEntries(study: Study, change: (entry: Stamped<Entry>) => Stamped<Entry> | Stamped<Entry>[]): Study {
  return new Study({ ...study, record: recordOf(study.record.entries.flatMap(change)) });
}

/** `change` is what stands in place of a reply's words, or undefined where they stay. */
export function withoutWords(
  study: Study,
  change: (reply: Reply) => Pick<Reply, "text" | "withheld"> | undefined,
): Study {
  const replies = repliesBehind(study, allTasks(study));
  const calls = new Map<Reply, Call>(replies.map(({ reply, call }) => [reply, call]));
  return withEntries(study, (entry) => {
    if (entry.type !== "reply" && entry.type !== "retelling") return entry;
    const reply = entry.type === "reply" ? entry : study.record.replies.get(slotKey(entry));
    const words = reply?.text ? change(reply) : undefined;
    if (!words) return entry;
    const reason = entry.reason && words.text;
    if (entry.type === "retelling") return { ...entry, reason };
    const call = calls.get(entry);
    return { ...entry, ...words, reason, logprobs: undefined, gist: call && replySummaryOf(study, call, entry) };
  });
}
