// Refuses to publish a study whose author's own words hold a key, or quote a private calibration.
import { isPrivate } from "../../extras/privacy/calibrations.js";
import { keysOf } from "../../extras/privacy/git.js";
import { keysInCode } from "../../extras/privacy/keys-in-code.js";
import { formerText } from "../../extras/protocols/write-transcript.js";
import type { Study } from "../../extras/study.js";
import { CrowdsError } from "../../lib/errors.js";
import { isObject } from "../../lib/lists.js";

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

/** What the author wrote can't be withheld. It is searched for the keys and the calibrations that are at hand. */
export function requireNoQuote(study: Study, copy: Study): void {
  const { title, remarks, plan, record } = copy;
  const written = {
    "The study's settings": [title, remarks, { ...plan, questions: undefined }, [...record.protocols.values()]],
    "A protocol as it froze": plan.crowds.map((crowd) => formerText(copy, crowd)),
    "A question": plan.questions,
    "A protocol's prompt": [...record.debates.values()],
  };
  const placeWhere = (test: (text: string) => boolean): string | undefined =>
    Object.entries(written).find(([, value]) => [...textsIn(value)].some(test))?.[0];
  const recordedCode = [
    ...(study.record.frozen?.plan.crowds ?? []).map(({ protocol }) => protocol),
    ...study.record.protocols.values(),
  ];
  const keys = [
    ...(study.setup ? keysOf(study) : []),
    ...recordedCode.flatMap((protocol) => keysInCode(protocol?.text ?? "")),
  ];
  const withKey = keys.length > 0 && placeWhere((text) => keys.some((key) => text.includes(key)));
  if (withKey)
    throw new CrowdsError(
      `${withKey} would give away a key, so nothing was written. Replace that key with a new one, and start a study without it.`,
    );
  for (const crowd of plan.crowds.filter((one) => isPrivate(study, one) && !one.startFrom)) {
    const quotes = quoteFinder(study.setup?.access.get(crowd.name)?.calibration?.text?.reveal() ?? "");
    const place = placeWhere(quotes);
    if (place)
      throw new CrowdsError(
        `${place} would repeat words from crowd ${crowd.name}'s calibration, so nothing was written. ` +
          "If the calibration may be quoted, give the crowd `calibrationIsPublic: true`.",
      );
  }
}
