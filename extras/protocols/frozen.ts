// What a plan holds of a crowd's own protocol.
import type { Fields } from "../../lib/ask/providers/request.js";
import type { DebateTask } from "../../lib/debate/calls.js";

/** What a plan holds of a function. Its text differs between compilers, so what freezes is what it does. */
export interface FrozenProtocol {
  /** For readers, as last recorded. */
  text: string;
  /** What it asked of scripted minds: by trial and then by call, the start of the request's hash. */
  trials?: Record<string, Record<string, string>>;
  /** What it did in each seeded debate, as a short hash. Plans that froze in earlier releases have none. */
  seeded?: string[];
  /** The question file's other fields that it read, by question. */
  fields?: Record<string, Fields>;
  usesKey?: true;
}

declare module "../../lib/debate/design.js" {
  interface Crowd {
    protocol?: FrozenProtocol;
  }
}

/** A pilot has no talk, so no function holds it. */
export function hasOwnProtocol({ phase, crowd }: DebateTask): boolean {
  return phase === "test" && crowd.protocol !== undefined;
}
