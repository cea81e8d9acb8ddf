// Reads a file as the command does. The code pages are large, so a page loads this only when a table is picked.
import { decodeText, type Decoded } from "../../extras/text-files/decode.js";
import { VOTE_FILE_MIB } from "../../extras/vote-tables/votes.js";

export type Decode = (file: File) => Promise<Decoded>;

crowdsLoaded("decode.js", (async (file) => {
  if (file.size > VOTE_FILE_MIB * 2 ** 20) throw new Error(`${file.name} is past the limit of ${VOTE_FILE_MIB} MiB.`);
  return decodeText(file.name, new Uint8Array(await file.arrayBuffer()));
}) satisfies Decode);
