// Reads text as people save it: Unicode, or one of the code pages that Excel saves in, with any line ends.
import iconv from "iconv-lite";
import { chardet } from "jschardet";
import { CrowdsError } from "../../lib/errors.js";

const UNICODE = ["utf-8", "utf-16", "utf-16le", "utf-16be"];
export const CODE_PAGES = ["windows-1252", "windows-1250", "windows-1251", "gb18030", "cp932", "cp949", "big5"];

/** What people have in place of a text file, by its first bytes. */
const NOT_TEXT: [RegExp, string][] = [
  [/^PAR1[^\t\n\r -~]/, 'a Parquet file. Convert it with: pandas.read_parquet(FILE).to_csv("new.csv", index=False)'],
  [
    /^PK[^\t\n\r -~]{2}|^\xd0\xcf/,
    "a workbook or a zip archive, and not a text file. Save the sheet as CSV, or unpack it",
  ],
  [/^[^\t\n\r -~]\x8b/, "compressed with gzip. Unpack it"],
];

export interface Decoded {
  /** With LF line ends, and no byte-order mark. */
  text: string;
  /** Says which code page was used. A file with few accents can fit two, and only its author can tell which is right. */
  notice?: string;
}

/** `path` is for messages. `codePage` replaces the detected one, in a file that is not Unicode. */
export function decodeText(path: string, bytes: Uint8Array, codePage?: string): Decoded {
  const other = NOT_TEXT.find(([start]) => start.test(String.fromCharCode(...bytes.subarray(0, 8))));
  if (other) throw new CrowdsError(`${path} is ${other[1]}.`);
  const detected = chardet.detect(bytes, {
    maxBytes: bytes.length || 1,
    includeEncodings: ["ascii", ...UNICODE, ...CODE_PAGES],
  });
  if (!detected.encoding && bytes.includes(0))
    throw new CrowdsError(`${path} is not a text file. Save it as CSV or JSON Lines, in UTF-8.`);
  const isUnicode = /^utf/i.test(detected.encoding ?? "utf-8");
  const encoding = (isUnicode ? undefined : codePage) ?? detected.encoding ?? "utf-8";
  const text = iconv.decode(bytes, encoding).replace(/\r\n?/g, "\n");
  if (isUnicode || !/[^\0-\x7f]/.test(text)) return { text };
  const name = path.replace(/^.*[/\\]/, "");
  const notice = `${name} is not in Unicode, and was read as ${encoding.toLowerCase()}. If its accents or letters look wrong, save it as UTF-8.`;
  return { text, notice };
}
