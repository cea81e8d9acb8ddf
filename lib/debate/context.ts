// Tells `model(…).ask` when it is called from inside a debate, where its cache could do harm.
import { AsyncLocalStorage } from "node:async_hooks";
import { fingerprint } from "../hash.js";
import { ensure } from "../lists.js";

/** Set while a study's protocol runs. It ends that debate with an error, which the protocol can't catch. */
export const protocolContext = new AsyncLocalStorage<(problem: string) => never>();

/** A study runs its protocols hundreds of times on scripted minds, so a call of their own would be paid for each time. */
export function refuseInProtocol(): void {
  protocolContext.getStore()?.(
    "it calls `model(…).ask`, which is outside the study's record and budget, and would be paid for in every estimate. " +
      "Use the `ask` that the protocol is given, and make any other model the crowd's `judge`",
  );
}

interface TurnContext {
  /** Tells this turn from the debate's others. */
  name: string;
  /** For each cached reply that this debate has asked for, the name of the first turn that did. */
  askedBy: Map<string, string>;
}

/** Set while the function that `debate` was given answers one turn. */
export const turnContext = new AsyncLocalStorage<TurnContext>();

export const MOST_SAMPLES = 1e9;

/** A sample's number that depends only on these parts. */
export function sampleFor(...parts: unknown[]): number {
  return parseInt(fingerprint(parts).slice(0, 12), 16) % MOST_SAMPLES;
}

/** The sample to ask for. Two turns that send the same request get different ones, or the crowd would be unanimous by accident. */
export function sampleInTurn(request: string, sample: number): number {
  const turn = turnContext.getStore();
  if (!turn) return sample;
  const first = ensure(turn.askedBy, `${request}/${sample}`, () => turn.name);
  return first === turn.name ? sample : sampleFor(sample, turn.name);
}
