// How a mind is reached, and at what price. None of this is frozen with the plan.
import type { Fields } from "../../debate/plan.js";
import type { Price } from "./price.js";

export interface Provider {
  name: string;
  dialect?: string;
  baseUrl: string;
  apiKeyEnv?: string;
  concurrency: number;
  /** Seconds for one attempt, its body included. */
  timeout: number;
  attempts: number;
}

export interface Route {
  provider: Provider;
  price?: Price;
  /** The fields of `body` that the plan hides, as they are sent. */
  secrets?: Fields;
}

export function isLoopback(url: string): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(url).hostname);
}
