// Reads text as people save it: Unicode, or one of the code pages that Excel saves in, with any line ends.
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { CrowdsError } from "./errors.js";

const UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16le", "utf-16be"];
const LATIN = ["windows-1252", "windows-1250"];
const OTHER_SCRIPTS = ["windows-1251", "gb18030", "cp932", "shift_jis", "cp949", "big5"];

/** What people have in place of a text file, by its first bytes. */
const NOT_TEXT: [RegExp, string][] = [
  [/^PAR1[^\t\n\r -~]/, 'a Parquet file. Convert it with: pandas.read_parquet(FILE).to_csv("new.csv", index=False)'],
  [
    /^PK[^\t\n\r -~]{2}|^\xd0\xcf/,
    "a workbook or a zip archive, and not a text file. Save the sheet as CSV, or unpack it",
  ],
  [/^[^\t\n\r -~]\x8b/, "compressed with gzip. Unpack it"],
];

/** Other scripts have whole words of such bytes. Without one, Italian's lone "è" would pass for the Russian "и". */
function hasWordOutsideAscii(bytes: Uint8Array): boolean {
  for (let place = 0, run = 0; place < bytes.length; place++) {
    run = (bytes[place] ?? 0) > 127 ? run + 1 : 0;
    if (run === 3) return true;
  }
  return false;
}

/** A file's text, with LF line ends and no byte-order mark. `name` is for messages. */
export function decodeText(name: string, bytes: Uint8Array): string {
  const other = NOT_TEXT.find(([start]) => start.test(String.fromCharCode(...bytes.subarray(0, 8))));
  if (other) throw new CrowdsError(`${name} is ${other[1]}.`);
  const includeEncodings = [...UNICODE, ...LATIN, ...(hasWordOutsideAscii(bytes) ? OTHER_SCRIPTS : [])];
  const { encoding } = chardet.detect(bytes, { includeEncodings, maxBytes: bytes.length || 1 });
  if (!encoding) throw new CrowdsError(`${name} is not a text file. Save it as CSV or JSON Lines, in UTF-8.`);
  return iconv.decode(bytes, encoding.replace(/-sig$/i, "")).replace(/\r\n?/g, "\n");
}
