// A page checks no types, so `talk(…).at(-1)`, with no await, would fail as a missing field, or give undefined.
import { CrowdsError } from "../../lib/errors.js";
import { ONLY_A_PROMISE } from "../cells/problem.js";

/** Makes it an error for a cell to read from a promise what no promise has. It is for a worker's own realm. */
export function guardPromises(): void {
  const get = (plain: object, key: string | symbol, promise: unknown): unknown => {
    const isMissing = key === Symbol.iterator || (typeof key === "string" && !(key in plain));
    const callers = isMissing ? (new Error().stack ?? "").split("\n", 3).join() : "";
    if (/\bcell-\d+:/.test(callers))
      throw new CrowdsError(`A value here is ${ONLY_A_PROMISE} For example: (await f()).at(-1)`);
    return Reflect.get(plain, key, promise);
  };
  Object.setPrototypeOf(Promise.prototype, new Proxy({}, { get }));
}
