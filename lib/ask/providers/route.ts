// How a mind is reached, and at what price. None of this is frozen with the plan.
import type { Fields } from "../../debate/plan.js";

/** Dollars per million tokens. */
export interface Price {
  input: number;
  cachedInput: number;
  /** For tokens that the service says it wrote to its cache. */
  cacheWrite?: number;
  output: number;
}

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

/** Tokens read from the cache, and those written to it, are part of `input`. */
export interface Usage {
  input: number;
  cached: number;
  written?: number;
  output: number;
}

export function isLoopback(url: string): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(url).hostname);
}

export function isFree(price: Price): boolean {
  return price.input + price.cachedInput + (price.cacheWrite ?? 0) + price.output === 0;
}

/** What OpenAI and Anthropic charge for a write to the cache, as a multiple of the price of input. */
const CACHE_WRITE_MARK_UP = 1.25;

export function priceOf({ input, cached, written = 0, output }: Usage, price: Price): number {
  const { cacheWrite = CACHE_WRITE_MARK_UP * price.input } = price;
  const prompt = (input - cached - written) * price.input + cached * price.cachedInput + written * cacheWrite;
  return (prompt + output * price.output) / 1e6;
}

/** Sums of many small charges gather floating-point dust. */
export function roundedUsd(usd: number): number {
  return Number(usd.toPrecision(12));
}
