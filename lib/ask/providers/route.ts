// How a mind is reached, and at what price. None of this is frozen with the plan.
import type { Fields } from "../../debate/plan.js";
import { sha256 } from "../../hash.js";
import type { Secret } from "../../secret.js";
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
  secrets: Secret<Fields>;
  /** Those fields as earlier releases recorded them, where that was otherwise. */
  formerFields?: Fields;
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
