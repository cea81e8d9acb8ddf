// Finds a calibration's words in what a study's author wrote.

const RUN_OF_WORDS = 8;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{Ideographic}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[\p{L}\p{N}]+/gu) ?? [];
}

/** Tells whether a text has eight words in a row from the calibration, or the whole of a shorter one. */
export function quoteFinder(calibration: string): (text: string) => boolean {
  const length = Math.min(RUN_OF_WORDS, wordsOf(calibration).length);
  const runsOf = (text: string): string[] =>
    wordsOf(text).flatMap((_, start, words) =>
      start + length <= words.length ? words.slice(start, start + length).join(" ") : [],
    );
  const runs = new Set(runsOf(calibration));
  return (text) => runsOf(text).some((run) => runs.has(run));
}
