// Two rules that a caller can set for all the `model(…).ask` calls that some work makes, however deep inside it they are.
import { AsyncLocalStorage } from "node:async_hooks";
import type { ChatRequest } from "../../lib/ask/providers/request.js";
import type { Slot } from "../../lib/ask/record/entries.js";
import { sampleFor } from "../../lib/ask/sample.js";
import { ensure } from "../../lib/lists.js";

/** While this is set, no call may be made. Its function throws the error to give. */
export const callsForbidden = new AsyncLocalStorage<() => never>();

/** How often each cached reply has been asked for, by the pieces of work that are about one text. */
interface Repeats {
  running: number;
  times: Map<string, number>;
}

const byText = new Map<string, Repeats>();
const current = new AsyncLocalStorage<Repeats>();

/**
 * While the work runs, a request that it repeats gets a new sample each time. Without this, four minds that are asked
 * the same question would share one cached reply, and agree by accident. `text` is what all its prompts contain.
 */
export async function withOwnSamples<T>(text: string, work: () => Promise<T>): Promise<T> {
  const repeats = ensure(byText, text, () => ({ running: 0, times: new Map() }));
  repeats.running++;
  try {
    return await current.run(repeats, work);
  } finally {
    if (--repeats.running === 0) byText.delete(text);
  }
}

/** The sample to ask for, which is the given one unless `withOwnSamples` has seen this request before. */
export function ownSample({ crowd: server, question: hash, mind: sample }: Slot, { messages }: ChatRequest): number {
  // A user's own queue may run a call outside the context that asked for it, so we look for the text first.
  const [, repeats = current.getStore()] =
    [...byText].find(([text]) => messages.some(({ content }) => content.includes(text))) ?? [];
  if (!repeats?.running) return sample;
  const key = `${server}/${hash}/${sample}`;
  const before = repeats.times.get(key) ?? 0;
  repeats.times.set(key, before + 1);
  return before === 0 ? sample : sampleFor(sample, before);
}
