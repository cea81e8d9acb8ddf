// Stands in for node:crypto in a page, where the browser's own hash would have to be awaited.
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

export function hash(_algorithm: "sha256", text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}
