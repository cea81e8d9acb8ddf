// The one place that knows how formats 1 and 2 differ from today's. It works in memory, so every stored hash stands.
import { harmless } from "../ask/providers/secrets.js";
import type { StudyRecord } from "../ask/record/record.js";
import type { Crowd, Plan } from "../debate/plan.js";

/** Plans that an earlier reader froze took `model: 3.10` for "3.1". */
const FIRST_READER_TO_KEEP_SPELLINGS = 3;
/** Earlier readers chose a file's code page by other rules. */
const FIRST_READER_WITH_TODAYS_CODE_PAGES = 5;

/** All that a record has frozen, in today's terms. */
export interface Frozen {
  plan: Plan;
  amendments: Crowd[];
  /** In its study.yaml, a name that looks like a number stays as it was typed. */
  keepsSpellings: boolean;
  /** It may have read study.yaml or a calibration in another code page than today's release detects. That reading stands. */
  mayHaveOtherCodePage: boolean;
  /** It took replies from sources that it didn't record, so one that is gone has been read. */
  hasUnrecordedSources: boolean;
}

/** They froze `body` with any secret in it. `request` stays as it is, since every request's hash rests on it. */
function withHarmlessBodies(crowd: Crowd): Crowd {
  return { ...crowd, minds: crowd.minds.map((mind) => ({ ...mind, body: mind.body && harmless(mind.body) })) };
}

export function upgrade({ frozen, amendments, reused, replies }: StudyRecord): Frozen | undefined {
  if (!frozen) return undefined;
  const { plan } = frozen;
  return {
    // Their predictions froze with the percentile bootstrap, which was then the only interval.
    plan: { ...plan, crowds: plan.crowds.map(withHarmlessBodies), interval: plan.interval ?? "percentile" },
    amendments: amendments.map(({ crowd }) => withHarmlessBodies(crowd)),
    keepsSpellings: plan.reader >= FIRST_READER_TO_KEEP_SPELLINGS,
    mayHaveOtherCodePage: plan.reader < FIRST_READER_WITH_TODAYS_CODE_PAGES,
    hasUnrecordedSources: reused.length === 0 && [...replies.values()].some(({ origin }) => origin),
  };
}
