// How a mind is reached, and at what price. None of this is frozen with the plan.
import { statSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { readText } from "../files/text.js";

/** Dollars per million tokens. */
export interface Price {
  input: number;
  cachedInput: number;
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
}

/** Cached tokens are part of `input`. */
export interface Usage {
  input: number;
  cached: number;
  output: number;
}

export function isLoopback(url: string): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(url).hostname);
}

export function isFree(price: Price): boolean {
  return price.input + price.cachedInput + price.output === 0;
}

export function priceOf({ input, cached, output }: Usage, price: Price): number {
  return ((input - cached) * price.input + cached * price.cachedInput + output * price.output) / 1e6;
}

/** From the environment, or else `.env` in the study's folder, or in the folder where the command was typed. */
export function keyOf({ apiKeyEnv }: Provider, folder: string): string | undefined {
  if (!apiKeyEnv) return undefined;
  const files = [folder, process.cwd(), process.env.INIT_CWD ?? "."].map((place) => join(place, ".env"));
  const saved = files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => parseEnv(readText(file, 1)));
  return [process.env, ...saved].map((variables) => variables[apiKeyEnv]?.trim()).find(Boolean);
}
