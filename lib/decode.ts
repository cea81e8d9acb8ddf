// Reads text as people save it: Unicode, or one of the code pages that Excel saves in, with any line ends.
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { CrowdsError } from "./errors.js";

const WESTERN = "windows-1252";
const LATIN = [WESTERN, "windows-1250"];
const OTHER_SCRIPTS = ["windows-1251", "gb18030", "cp932", "cp949", "big5"];
const MOST_WORDS = 5000;

/** What people have in place of a text file, by its first bytes. */
const NOT_TEXT: [RegExp, string][] = [
  [/^PAR1[^\t\n\r -~]/, 'a Parquet file. Convert it with: pandas.read_parquet(FILE).to_csv("new.csv", index=False)'],
  [
    /^PK[^\t\n\r -~]{2}|^\xd0\xcf/,
    "a workbook or a zip archive, and not a text file. Save the sheet as CSV, or unpack it",
  ],
  [/^[^\t\n\r -~]\x8b/, "compressed with gzip. Unpack it"],
];

/** The words that are not ASCII. The rest, such as a table's ids, would only drown them. */
function foreignWords(bytes: Uint8Array): string {
  const words: string[] = [];
  for (const [word, start] of iconv.decode(bytes, "latin1").matchAll(/[\x80-\xff](?<=([a-z]{0,30}).)[@-~\x80-\xff]*/gi))
    if (words.push(`${start}${word}`) === MOST_WORDS) break;
  return words.join(" ");
}

/** Western, unless another is far likelier: a lone "è" fits Czech's "č" and Russian's "и" as well. */
function codePageOf(bytes: Uint8Array): string {
  const words = foreignWords(bytes);
  const includeEncodings = /[\x80-\xff]{3}/.test(words) ? [...LATIN, ...OTHER_SCRIPTS] : LATIN;
  const guesses = chardet.detectAll(iconv.encode(words, "latin1"), { includeEncodings, ignoreThreshold: true });
  const western = guesses.find(({ encoding }) => encoding?.toLowerCase() === WESTERN)?.confidence ?? 0;
  return guesses.find(({ confidence }) => confidence > 2 * western + 0.005)?.encoding ?? WESTERN;
}

function decoded(name: string, bytes: Uint8Array): string {
  // Every line end of UTF-16 has a zero byte, and no other text has one.
  if (bytes.includes(0)) {
    const { encoding } = chardet.detect(bytes, { includeEncodings: ["utf-8", "utf-16", "utf-16le", "utf-16be"] });
    if (!encoding) throw new CrowdsError(`${name} is not a text file. Save it as CSV or JSON Lines, in UTF-8.`);
    return iconv.decode(bytes, encoding);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return iconv.decode(bytes, codePageOf(bytes));
  }
}

/** A file's text, with LF line ends and no byte-order mark. `name` is for messages. */
export function decodeText(name: string, bytes: Uint8Array): string {
  const other = NOT_TEXT.find(([start]) => start.test(String.fromCharCode(...bytes.subarray(0, 8))));
  if (other) throw new CrowdsError(`${name} is ${other[1]}.`);
  return decoded(name, bytes).replace(/\r\n?/g, "\n");
}
