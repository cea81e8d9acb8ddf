// An error often ends the program that gets it, and calls that are in flight are already paid for. So the library holds
// an error back until every call in flight, in any cache or study, is recorded.
import { setImmediate as nextTurn } from "node:timers/promises";

const attempts = new Set<Promise<unknown>>();
/** While an error is held back, no new call goes out. */
let pause: Promise<void> | undefined;

/** Runs one attempt at a call, from reserving its cost to writing its entry in the record. */
export async function inFlight<T>(attempt: () => Promise<T>): Promise<T> {
  while (pause) await pause;
  const running = attempt();
  attempts.add(running);
  try {
    return await running;
  } finally {
    attempts.delete(running);
  }
}

/**
 * Throws the error once no call is in flight. Queued calls wait one more turn of the event loop, in case the error ends
 * the program.
 */
export async function throwWhenRecorded(error: unknown): Promise<never> {
  const landed = Promise.allSettled(attempts);
  const own: Promise<void> = landed.then(async () => {
    await nextTurn();
    if (pause === own) pause = undefined;
  });
  pause = own;
  await landed;
  throw error;
}
