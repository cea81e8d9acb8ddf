// A table as LaTeX. It needs only the booktabs package, and whatever its cells hold stays text.
import { at, sumOf } from "../../lib/lists.js";
import { stampOf, wordsOf, type Sheet, type Value } from "../../lib/show/sheet.js";

/** About as many characters as fit across a page. A wider table wraps its cells. */
const LINE = 60;
const LONGEST_WORD = 24;
const EMS_IN_A_LETTER = 0.55;

const COMMANDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "^": "\\textasciicircum{}",
  "~": "\\textasciitilde{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  '"': "\\texttt{\\char34}",
  "`": "\\textasciigrave{}",
  "−": "$-$",
  "×": "$\\times$",
  "→": "$\\rightarrow$",
  "\u00a0": "\\nobreakspace{}",
  "…": "\\ldots{}",
};

/** What pdfLaTeX sets with no further package: ASCII, and Latin letters with the common accents. */
const SETTABLE = /^(?:[ -~ßøØæÆœŒłŁ]|[a-z][\u0300-\u0303\u0308\u030a\u030c\u0327])$/i;

function escaped(character: string): string {
  if (Object.hasOwn(COMMANDS, character)) return COMMANDS[character] ?? "";
  if ("#$%&_{}".includes(character)) return `\\${character}`;
  // At the start of a row, these would be taken as an argument of the row before.
  if ("[]*".includes(character)) return `{${character}}`;
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x180 && SETTABLE.test(character.normalize("NFD"))) return character;
  if ("‘’“”–—".includes(character)) return character;
  const name = `{[}U+${code.toString(16).toUpperCase().padStart(4, "0")}{]}`;
  // XeLaTeX and LuaLaTeX take any letter. pdfLaTeX would stop at it.
  return /\p{C}/u.test(character) ? name : `\\ifdefined\\Umathchar ${character}\\else${name}\\fi{}`;
}

export function latexText(text: string): string {
  const line = text
    .normalize("NFC")
    .replace(/[^\S\u00a0]+/g, " ")
    .trim();
  // A hash has no space at which to wrap, and two hyphens would become a dash.
  const breakable = (word: string): string =>
    (word.match(/.{1,16}/gu) ?? []).map((part) => [...part].map(escaped).join("")).join("\\allowbreak{}");
  const set = (word: string): string =>
    word.length > LONGEST_WORD ? breakable(word) : [...word].map(escaped).join("");
  return line
    .split(" ")
    .map(set)
    .join(" ")
    .replace(/-(?=-)/g, "-{}");
}

/** An interval as a paper's table has it, on one line: "58% (48.2, 67.2)". */
function briefly(value: Value): string {
  const words = wordsOf(value);
  return typeof value === "string" ? words : words.replace(/\((\S+?)%? to (\S+?)%?\)/, "($1,\u00a0$2)");
}

function longest(texts: string[]): number {
  return texts.reduce((most, { length }) => Math.max(most, length), 1);
}

/** Each column has room for its longest word, and they share the rest of the line by how much more they hold. */
function wrappedColumns(columns: string[][]): string[] {
  const words = columns.map((cells) => Math.min(LONGEST_WORD, longest(cells.flatMap((cell) => cell.split(/[ \n]/)))));
  const wants = columns.map((cells, column) =>
    Math.max(1, Math.min(LINE, longest(cells.slice(1))) - at(words, column)),
  );
  const ems = words.map((word) => word * EMS_IN_A_LETTER * Math.min(1, LINE / sumOf(words, Number)));
  const rest = `(\\linewidth-${sumOf(ems, Number).toFixed(2)}em-${2 * columns.length}\\tabcolsep-1pt)`;
  return ems.map(
    (own, column) => `p{\\dimexpr ${own.toFixed(2)}em+${rest}/${sumOf(wants, Number)}*${at(wants, column)}\\relax}`,
  );
}

export function latexOf({ caption, header, rows, marks, notes = [] }: Sheet): string {
  const cells = [header, ...rows.map((row) => row.map(briefly))];
  const columns = header.map((_, column) => cells.map((row) => at(row, column)));
  const width = sumOf(columns, (own) => 2 + longest(own));
  const wraps = width > LINE;
  const isText = (column: number): boolean => rows.every((row) => typeof (row[column] ?? "") === "string");
  const kinds = wraps ? wrappedColumns(columns) : header.map((_, column) => (isText(column) ? "l" : "r"));
  const line = (row: string[]): string =>
    `${row.map((cell) => (wraps ? "\\raggedright " : "") + latexText(cell)).join(" & ")} \\tabularnewline`;
  return [
    `% ${latexText(caption)}. It needs \\usepackage{booktabs}.`,
    wraps ? "{\\footnotesize\\setlength{\\tabcolsep}{3pt}%" : "{%",
    `\\begin{tabular}{${kinds.join("")}}`,
    "\\toprule",
    ...(marks.length > 0 ? [`\\multicolumn{${header.length}}{l}{\\textbf{${stampOf(marks)}}} \\tabularnewline`] : []),
    line(header),
    "\\midrule",
    ...cells.slice(1).map(line),
    "\\bottomrule",
    ...notes.map((one) => `\\multicolumn{${header.length}}{p{0.95\\linewidth}}{${latexText(one)}} \\tabularnewline`),
    "\\end{tabular}}\n",
  ].join("\n");
}
