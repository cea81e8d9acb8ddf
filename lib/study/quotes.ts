// A calibration is private, and a mind can still repeat it in a reply that goes into the record.

const RUN_OF_WORDS = 8;

function* runsOf(text: string): Generator<string> {
  const words = text.toLowerCase().match(/\p{Ideographic}|[\p{L}\p{N}]+/gu) ?? [];
  for (let start = 0; start + RUN_OF_WORDS <= words.length; start++)
    yield words.slice(start, start + RUN_OF_WORDS).join(" ");
}

/** Tells whether a reply has eight words in a row from the calibration. */
export function quoteFinder(calibration: string): (reply: string) => boolean {
  const runs = new Set(runsOf(calibration));
  return (reply) => [...runsOf(reply)].some((run) => runs.has(run));
}
