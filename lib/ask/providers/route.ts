// How a mind is reached, and at what price. None of this is frozen with the plan.
import { sha256 } from "../../hash.js";
import type { Secret } from "../../secret.js";
import type { Price } from "./price.js";
import type { Fields } from "./request.js";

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
  secrets: Secret<Fields>;
  /** Looks up the API key. It does so each time, so that a key can be mended without a restart. */
  readKey: () => string | undefined;
}

export function isLoopback(url: string): boolean {
  return /^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(new URL(url).hostname);
}

/** One spelling of an address, so that a trailing slash doesn't make it another server's. */
export function plainAddress(baseUrl: string): string {
  return new URL(baseUrl).href.replace(/\/\/localhost(?=[:/])/, "//127.0.0.1").replace(/\/+$/, "");
}

/** The name under which a cache or a draft files a server's replies. It doesn't give the address away. */
export function serverName(address: string): string {
  return `server ${sha256(address).slice(0, 8)}`;
}

export function serverOf({ baseUrl }: Provider): string {
  return serverName(plainAddress(baseUrl));
}
