// The report's further tables about verdicts: which rows lead, the rules in full, and each crowd's figures.
import { at } from "../../lib/lists.js";
import { either, whole } from "../../lib/phrases.js";
import { failings } from "../../lib/scoring/verdict.js";
import { conditionWords, type VerdictRow } from "../../lib/show/verdicts.js";
import { rowsOf } from "../doubts/footnotes.js";
import type { CrowdScore, Score } from "../score.js";

/** The rows that a study set out to test, and then H1 to H3 for its controls and other exploratory crowds. */
export function splitRows(scored: Score): [main: VerdictRow[], others: VerdictRow[]] {
  const { design, predictions } = scored;
  const hasOwn = Object.keys(predictions).length > 0;
  const isMain = ({ kind, of }: VerdictRow): boolean => {
    const crowd = design?.[of.crowd];
    return (
      !crowd ||
      kind === "own" ||
      kind === "h4" ||
      (hasOwn ? !crowd.exploratory : ["debate", "own protocol"].includes(crowd.role))
    );
  };
  const rows = rowsOf(scored);
  return rows.some(isMain) ? [rows.filter(isMain), rows.filter((row) => !isMain(row))] : [rows, []];
}

/** Each different rule, in full. */
export function ruleRows(rows: VerdictRow[]): object[] {
  const once = new Map(rows.map((row) => [row.kind === "own" ? row.name : row.kind.toUpperCase(), row]));
  const judged = {
    share: "the figure itself",
    percentile: "its whole percentile interval",
    sound: "its whole sound interval",
  };
  return [...once].map(([prediction, row]) => ({
    prediction,
    "judged by": judged[row.judgedBy],
    "holds if": conditionWords(row, row.holds),
    "fails if": either(failings(row).map((one) => conditionWords(row, one))),
  }));
}

/** Each crowd in its `first` round and its last. Where a round is past the limit on unread replies, its figures would mislead. */
export function crowdFigures(crowd: string, own: CrowdScore, first: string): Record<string, unknown> {
  const { readWhole, h2, decision, calls, simulated, draft } = own;
  const inRound = (measure: "unanimity" | "accuracy", round: number): object | null =>
    readWhole || (measure === "unanimity" && own.minds < 2)
      ? null
      : { share: at(own[measure], round), ...at(own.intervals[measure], round) };
  return {
    crowd,
    [`unanimous ${first}`]: inRound("unanimity", 0),
    "unanimous after": inRound("unanimity", -1),
    [`right ${first}`]: inRound("accuracy", 0),
    "right after": inRound("accuracy", -1),
    gain: h2 && !readWhole && own.rounds.length > 1 ? { d: h2.d, low: h2.low, high: h2.high } : null,
    ...(decision && { "decision right": readWhole ? null : decision }),
    ...(calls !== undefined && { "calls a question": calls }),
    simulated,
    draft,
  };
}

export const BOTH_BIASED =
  "Where too many replies are unread, neither set of figures is a fair estimate. On all debates, an unread reply counts as a missing vote. " +
  "The debates that were read whole are a biased sample, because wrong votes are unread more often than right ones.";

interface Sample extends Pick<NonNullable<CrowdScore["readWhole"]>, "accuracy" | "gain" | "decision"> {
  /** Which debates these figures are for, such as "all 500". */
  sample: string;
}

/** For a crowd with too many unread replies: its figures on all debates, and on those that were read whole. */
export function unreadSamples(own: CrowdScore): Sample[] {
  const { readWhole, debates, accuracy, gain, decision } = own;
  if (!readWhole) return [];
  return [
    { sample: `all ${whole(debates)}`, accuracy, gain, decision },
    { ...readWhole, sample: `the ${whole(readWhole.debates)} read whole` },
  ];
}
