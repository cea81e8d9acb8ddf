// Delimited text as spreadsheets save it, and as they can safely open it.
import Papa from "papaparse";
import { CrowdsError } from "../../lib/errors.js";
import { at, countOf } from "../../lib/lists.js";
import { plain } from "../../lib/phrases.js";

const DELIMITERS = [",", "\t", ";", "|"];
const FORMULA = /^(?![+-]\d+(?:\.\d+)?$)'*[=+\-@\t\r]/;

/** A column's name without its case, spaces and punctuation. */
export function columnName(cell: string): string {
  return cell.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/**
 * The delimiter that cuts the most of the first rows into one number of cells. In a tie, the one that cuts more cells.
 * Papa's own guess is misled by a title above the header, and by questions that hold commas.
 */
export function delimiterOf(text: string): string {
  const declared = /^"?sep=(.)"?\n/i.exec(text)?.[1];
  if (declared) return declared;
  const fits = DELIMITERS.map((delimiter) => {
    const { data, errors } = Papa.parse<string[]>(text.slice(0, 200_000), {
      ...parserSettings(text.slice(0, 200_000), delimiter),
      preview: 50,
      skipEmptyLines: true,
    });
    const widths = data.map((row) => row.length).filter((width) => width >= 2);
    const rows = Math.max(0, ...widths.map((width) => countOf(widths, (other) => other === width) + width / 1000));
    return errors.length > 0 ? rows / 2 : rows;
  });
  return at(DELIMITERS, fits.indexOf(Math.max(...fits)));
}

/** Many programs write tab-separated text with no quoting, so that a cell may open with a quotation of its own. */
function parserSettings(text: string, delimiter: string): Papa.ParseConfig {
  const isUnquoted = delimiter === "\t" && /(?:^|\t)"[^"\t\n]+" *[^"\t\n ]/m.test(text);
  return { delimiter, newline: "\n", quoteChar: isUnquoted ? "\0" : '"' };
}

/** Visits each row that has any text, with its trimmed cells and the line on which it starts. */
export function eachRow(
  path: string,
  text: string,
  delimiter: string,
  visit: (cells: string[], line: number) => void,
): void {
  let line = 1;
  let lineEnd = text.indexOf("\n");
  Papa.parse<string[]>(text, {
    ...parserSettings(text, delimiter),
    fastMode: false, // which would hold every line in memory at once
    step({ data, errors, meta }: Papa.ParseStepResult<string[]>) {
      if (errors.length > 0)
        throw new CrowdsError(`${path}, line ${line}: a quoted cell doesn't end with its closing quote.`);
      const cells = data.map((cell) => cell.trim());
      if (cells.some(Boolean)) visit(cells, line);
      for (; lineEnd >= 0 && lineEnd < meta.cursor; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    },
  });
}

/** In `a, "b, c"` the second cell is a quoted one. Quoted cells are passed over whole. */
export function withoutSpaceBeforeQuotes(text: string, delimiter: string): string {
  if (delimiter === "\t" || !text.includes(' "')) return text;
  const start = `(?<=^|\\n|[${delimiter.replace(/[\\\]^]/, "\\$&")}])`;
  return text.replace(new RegExp(`${start} *("[^"]*(?:""[^"]*)*")`, "g"), "$1");
}

/** Control characters are spelt out. A cell that would run as a formula gets an apostrophe, which `unguarded` takes off. */
export function toCsv(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "string" ? plain(cell) : cell)));
  return `${Papa.unparse(cells, { newline: "\n", escapeFormulae: FORMULA })}\n`;
}

export function unguarded(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
