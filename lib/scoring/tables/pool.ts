// Several logs of the same questions, as the runs of one table.
import { at, distinct, ensure, texts } from "../../lists.js";
import { counted } from "../../phrases.js";
import type { Vote } from "../polls.js";

/** What runs of one design share: their crowds, their rounds, and their questions with their keys. */
function designOf(votes: readonly Vote[]): string {
  const cast = votes.filter(({ role }) => role !== "decision");
  const parts = cast.map(({ crowd, question, truth, round }) => `${crowd}\t${question}\t${truth}\t${round}`);
  return distinct(parts).sort().join("\n");
}

/** Undefined unless all are logs of one design. */
export function pooledLogs(logs: (readonly Vote[])[]): { votes: Vote[]; notes: string[] } | undefined {
  if (logs.length < 2 || !logs.every((votes) => votes[0]?.asked) || distinct(logs.map(designOf)).length > 1)
    return undefined;
  const isCopyOf = (log: readonly Vote[], other: readonly Vote[]): boolean =>
    log.length === other.length && log.every(({ text }, index) => text === at(other, index).text);
  const own = logs.filter((log, index) => !logs.slice(0, index).some((other) => isCopyOf(log, other)));
  // A table of replies may hold runs of its own.
  const runs = new Map<string, number>();
  const votes = own.flatMap((log, index) =>
    log.map((vote) => ({ ...vote, run: ensure(runs, `${index} ${vote.run}`, () => runs.size + 1) })),
  );
  const notes = texts(
    `${logs.length} logs of the same questions are pooled as runs: each question's figures are averaged over the runs, and then questions are resampled. A log doesn't name its models, so nothing checks that they are the same.`,
    own.length < logs.length &&
      `${counted(logs.length - own.length, "log is a copy", "logs are copies")} of another, and left out.`,
  );
  return { votes, notes };
}
