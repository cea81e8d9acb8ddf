// Tells `model(…).ask` when it is called from inside a debate, where its cache could do harm.
import { AsyncLocalStorage } from "node:async_hooks";
import { fingerprint } from "../hash.js";
import { ensure } from "../lists.js";
import type { Message } from "./messages.js";

/** Set while a study's protocol runs. It ends that debate with an error, which the protocol can't catch. */
export const protocolContext = new AsyncLocalStorage<(problem: string) => never>();

/** A study runs its protocols hundreds of times on scripted minds, so a call of their own would be paid for each time. */
export function refuseInProtocol(): void {
  protocolContext.getStore()?.(
    "it calls `model(…).ask`, which is outside the study's record and budget, and would be paid for in every estimate. " +
      "Use the `ask` that the protocol is given, and make any other model the crowd's `judge`",
  );
}

/** How often each cached reply has been asked for, in the debates of one question that `debate` is holding. */
interface Asked {
  debates: number;
  times: Map<string, number>;
}

/** By the question's text. */
const underWay = new Map<string, Asked>();
const debateContext = new AsyncLocalStorage<Asked>();

/** Holds a debate whose replies come from a user's function, which may take them from a cache. */
export async function withOwnSamples<T>(question: string, hold: () => Promise<T>): Promise<T> {
  const asked = ensure(underWay, question, () => ({ debates: 0, times: new Map<string, number>() }));
  asked.debates++;
  try {
    return await debateContext.run(asked, hold);
  } finally {
    if (--asked.debates === 0) underWay.delete(question);
  }
}

export const MOST_SAMPLES = 1e9;

/** A sample's number that depends only on these parts. */
export function sampleFor(...parts: unknown[]): number {
  return parseInt(fingerprint(parts).slice(0, 12), 16) % MOST_SAMPLES;
}

/** The sample to ask for. A request that recurs in a debate gets a new one each time, or the crowd would be unanimous by accident. */
export function sampleInDebate(messages: readonly Message[], request: string, sample: number): number {
  // A user's own queue may run a call outside its debate's context, so we look for the question first.
  const [, asked = debateContext.getStore()] =
    [...underWay].find(([question]) => messages.some(({ content }) => content.includes(question))) ?? [];
  if (!asked?.debates) return sample;
  const key = `${request}/${sample}`;
  const before = asked.times.get(key) ?? 0;
  asked.times.set(key, before + 1);
  return before === 0 ? sample : sampleFor(sample, before);
}
