// Numbers as people and models write them: in LaTeX, in Markdown, with units, as fractions.
import { spelledNumber, spelledValue } from "../../lib/questions/number.js";

const DIGITS = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|\.\d+`;
const FRACTION_PART = String.raw`(?:\{ ?(-?[\d.,]+) ?\}|(\d))`;

/** Each row turns one notation into plain text. They apply in order. */
const NOTATIONS: [notation: RegExp, plain: string][] = [
  // GSM8K's calculator: <<7*5=35>>35
  [/<<[^<>]{0,99}>>/g, ""],
  // An echo of the prompt's \boxed{}
  [/\\boxed\{ ?\}/g, ""],
  // \begin{align*}, and the \\ and & of its rows
  [/\\(?:begin|end)\{(?:align|equation|gather)\w*\*?\}|\\\\|&(?= ?=)/g, " "],
  // \( \], \left, \!
  [/\\(?:[()[\]!]|(?:left|right|displaystyle)(?![a-z]))/g, ""],
  // 1{,}000
  [/\{,\}/g, ","],
  // 4\,500 and 1_000_000
  [/(?<=\d)(?:\\[,;: ]|[\u2009\u202f]|_(?=\d{3}))(?=\d{3}(?!\d))/g, ""],
  // $9 500, and a 9 500 that ends the text. Elsewhere it may be two numbers, as in "3 500-gram bags".
  [/(?<=[$€£]\d{1,3}(?: \d{3}){0,5}) (?=\d{3}(?!\d))/g, ""],
  [/(?<=(?<![\d.,])\d{1,3}(?: \d{3}){0,5}) (?=\d{3}(?: \d{3}){0,5}(?:\.\d+)?[.*]{0,3}$)/g, ""],
  // \quad
  [/\\(?:[,;: ]|q?quad)|[\u2009\u202f]/g, " "],
  // 5\text{cm}, and then \textbf{5}
  [/\\(?:text\w*|math(?:rm|bf|it)|mbox) ?\{(\p{L}[^{}]*)\}/gu, " $1"],
  [/\\(?:text\w*|math(?:rm|bf|it)|mbox) ?\{([^{}]*)\}/g, "$1"],
  // \frac{1}{2}3 is a product
  [/(?<=\d\}\{\d{1,9}\})(?=\d)/g, "×"],
  // The whole part of 2\frac{1}{2} and of 2½
  [/(?<=\d)(?=\\[dt]?frac|[¼-¾⅐-⅞])/g, " "],
  // \frac{3}{4} and \frac34
  [new RegExp(String.raw`\\[dt]?frac ?${FRACTION_PART} ?${FRACTION_PART}`, "g"), "$1$2/$3$4"],
  // 45^\circ
  [/\^ ?\{?\\circ\}?|\\degree/g, "°"],
  [/\\%/g, "%"],
  [/\\(?:times|cdot)(?![a-z])/g, "×"],
  [/\\div/g, "÷"],
  [/\\approx/g, "≈"],
  [/[−–]|\bnegative (?=\d)/gi, "-"],
  // A power, as in 2**3, and then Markdown's bold, code and currencies
  [/(?<=\d)(?:\*\*| \*\* )(?=\d)/g, "^"],
  [/\*\*|__|`|\\?[$€£¥₹]/g, ""],
  [/\s+/g, " "],
];

/** The text on one line, with no LaTeX or Markdown around its numbers. What is no number, such as \sqrt, stays. */
export function plainMaths(text: string): string {
  const plain = NOTATIONS.reduce((sofar, [notation, replacement]) => sofar.replace(notation, replacement), text);
  return plain.replace(/[¼-¾⅐-⅞]/g, (glyph) => glyph.normalize("NFKC").replace("⁄", "/")).trim();
}

const POWERS: Record<string, number> = { hundred: 2, thousand: 3, million: 6, billion: 9, trillion: 12 };
/** 3/4 and 2 1/2 */
const FRACTION = String.raw`(?:(?<units>\d+) )?(?<over>${DIGITS})/(?<under>${DIGITS})`;
/** 1,200.5 and 1.2e3 and 3 × 10^8 */
const DECIMAL = String.raw`(?<digits>${DIGITS})(?:e(?<power>[-+]?\d\d?)| ?[×x*] ?10\^\{?(?<tens>[-+]?\d\d?)\}?)?`;
/** 2.5 million */
const SCALE = String.raw`(?: (?<scale>${Object.keys(POWERS).join("|")})\b)?`;
/** The dash of "5-6" is no sign. */
const SIGN = String.raw`(?<sign>(?<![\w)])[-+])?`;
const NUMBER = new RegExp(`${SIGN}(?:${FRACTION}|${DECIMAL})${SCALE}`, "gi");

/** A number in plain text, with all that stands on either side of it. It has no `value` if it is 1/0. */
export interface Numeral {
  value: string | undefined;
  before: string;
  after: string;
}

function valueOf(parts: Partial<Record<string, string>>): string | undefined {
  const { sign = "", units = "0", over, under = "", digits = "", tens = "0", power = tens, scale = "" } = parts;
  const exponent = Number(power) + (POWERS[scale.toLowerCase()] ?? 0);
  if (over === undefined) return spelledNumber(`${sign}${digits}e${exponent}`);
  const size = Number(units) + Number(spelledNumber(over)) / Number(spelledNumber(under));
  return spelledValue((sign === "-" ? -size : size) * 10 ** exponent);
}

export function numeralsIn(plain: string): Numeral[] {
  return [...plain.matchAll(NUMBER)].map(({ 0: written, index, groups = {} }) => ({
    value: valueOf(groups),
    before: plain.slice(0, index),
    after: plain.slice(index + written.length),
  }));
}

/** The "cm" of "12cm", and the "%" of "45%". */
const JOINED_UNIT = /^(?:[%元]|°[CF]?|(?:[ckm]m|[km]?g|ml|ft|lbs?|oz|mph|hrs?|mins?)\b)/i;
/** The power of "cm^2", which is no second number. */
export const UNIT_POWER = /(?<=\b(?:[ckm]?m|ft|in|yd|units?|inches|feet|meters|metres))(?:\^\{?[23]\}?|[²³])/g;
/** Whatever makes a number part of something larger. */
const GOES_ON = [
  // 2x, 2\sqrt{3}, 2^5, 3:30, 2(x+1), 0.33...
  /^(?:[\p{L}\p{N}\\^√(]|[_{][\w{]|[.,:]\d|\.\\|\.\.|…)/u,
  // 2 + 4i, 5-6, 9 \pi, 3 < x
  /^ ?(?:[+×·÷^±<>≤≥√π\\]|[-*/] ?(?:[-\d(\\√π]|\p{L}\b))/u,
  // 2 x, 5 k, 3 ab
  /^ (?![aAImgshlL]\b)\p{L}(?![\p{L}.'’-])/u,
  // 9 pi, 5 squared, 2 thirds, 3 dozen, 2 and a half, 12 or more
  /^ (?:pi|sqrt|root|squared|cubed|factorial|plus|minus|point|to the power|times (?:pi|the square)|or|dozen|lakhs?|crores?|bn|(?:hundred|thousand|[mb]illion)(?:s|ths?)?|halves|thirds?|(?:four|fif|six|eigh|ten)ths?|and (?:a|one|two|three)[ -](?:half|third|quarter)s?)\b/i,
];
/** The same, on the number's left: \sqrt{3}, x^2, 4 + 5, x < 5, "more than 5". */
const BEGAN_EARLIER =
  /(?:[\p{L}\d^√/]|\w_|[\w^_}]\{|\d[:,.]|(?:[+×·÷±<>≤≥√]|[\w)] ?[-*/]|\\[a-z]+|\b(?:than|between|plus|minus|times|root of)) ?\(?)$/u;

/** A number that is no part of a formula, a range or a comparison. */
export function standsAlone({ before, after }: Numeral): boolean {
  const rest = after.replace(JOINED_UNIT, "");
  return !BEGAN_EARLIER.test(before.slice(-20)) && !GOES_ON.some((pattern) => pattern.test(rest));
}

/** "about 5", "(5", "*5" */
const OPENING = /^(?:[ ([{"“'*_≈~]|(?:approximately|about|roughly|exactly|indeed|still|just|also)\b)*/i;
/** " metres per second.", "%)", " km/h" */
const UNITS = /^[\p{L}\p{Extended_Pictographic}\p{Mn}✓ %°/.,'’"”*_)\]}-]*$/u;
/** (1,200) and [2,100] may be a point and an interval. */
const PAIR = /^[([].*,.*[)\]]$/;

/** The number, if the plain text is one number with at most its units: "12 cm", but not "2 + 4i" or "3, -5". */
export function soleNumber(plain: string): string | undefined {
  const bare = plain
    .replace(/^<(.*)>$/, "$1")
    .replace(OPENING, "")
    .replace(UNIT_POWER, "");
  const [numeral] = numeralsIn(bare);
  const isSole = numeral?.before === "" && standsAlone(numeral) && UNITS.test(numeral.after) && !PAIR.test(plain);
  return isSole ? numeral.value : undefined;
}

/** An unknown that is worked on, as in "2x + 3" and "y - 1". The x of "4 x 12" is not one. */
export const UNKNOWN = /\d(?![gm]|x ?\d)[a-z]\b|(?<![\w'’]|\d )[a-z] ?[-+*/^×] ?[\w(]|[-+*^×] ?[a-z](?![\w'’]| \w)/i;
const OPERATOR = /[-+*/×·÷^]| x |\bof\b/;

/** One side of an equation that leads to a result: a name such as "x", or arithmetic such as "3 cups + 4 cups". */
function leadsToResult(side: string): boolean {
  const isOneSum = side.split(OPERATOR).every((term) => numeralsIn(term).length <= 1);
  return isOneSum && !UNKNOWN.test(side) && !/[,;] |\b(?:or|and)\b|[<>≤≥!]/.test(side);
}

/** A sole number, or the one that an equation gives: "x = 5", "31 - 4 = 27" and "27 = 31 - 4". */
export function wholeNumber(plain: string): string | undefined {
  const sides = plain.split(/[=≈]/).map((side) => side.trim());
  const [first = ""] = sides;
  if (sides.length === 1) return soleNumber(first);
  if (!sides.every(leadsToResult)) return undefined;
  return (first.includes("/") ? undefined : soleNumber(first)) ?? soleNumber(sides.at(-1) ?? "");
}

/** A box's command, up to its opening brace. */
export const BOX = /\\(?:boxed|fbox|framebox) ?\{/g;

/** What a box holds, given the text after its opening brace. One that never closes ends with its line. */
export function boxContents(text: string): { held: string; rest: string } {
  let depth = 1;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    if (depth === 0) return { held: text.slice(0, index), rest: text.slice(index + 1) };
  }
  const [held = ""] = text.split("\n");
  return { held, rest: text.slice(held.length) };
}

/** Plain text for what a box holds. It is all mathematics, so "- 5" is no item of a list, and "4 ab" has no unit. */
export function plainBox(held: string): string {
  const algebra = /(?<=\d) (?!(?:[ck]m|mm|kg|mg|ml|ft|lb|oz|hr)\b)(?=[a-z]{1,2}$)/;
  return plainMaths(held.trim().replace(algebra, "")).replace(/^- /, "-");
}
