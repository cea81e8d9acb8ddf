// The command's own reading of a file's bytes. Its code pages are large, so a page loads it only when a table is picked.
import { decodeText } from "../../lib/decode.js";

crowdsLoaded("decode.js", decodeText);
