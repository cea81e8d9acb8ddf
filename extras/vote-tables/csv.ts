// A table of votes as CSV, as people save it.
import { COLUMNS, VOTE_FIELDS, type Vote } from "../../lib/debate/votes.js";
import { CrowdsError } from "../../lib/errors.js";
import { at } from "../../lib/lists.js";
import { whole } from "../../lib/phrases.js";
import { areOptionLetters, LETTERS } from "../../lib/questions/question.js";
import { columnName, delimiterOf, eachRow, unguarded, withoutSpaceBeforeQuotes } from "../question-files/table.js";
import { VoteChecker } from "./check.js";
import { votesInRows, type TableOptions } from "./rows.js";
import { MOST_ROWS } from "./stopped.js";

/** A header may stand below a title, on one of so many lines. */
const TOP_LINES = 50;

/** Lettered questions are taken to run up to the last letter that the table uses. */
export function impliedOptions(votes: readonly Vote[]): number | undefined {
  const [truths, answers] = [new Set<string>(), new Set<string | null>()];
  for (const { answer, truth } of votes) {
    truths.add(truth);
    answers.add(answer);
  }
  if (!areOptionLetters([...truths])) return undefined;
  // An answer far past every key, such as X, is a stray and no option.
  const most = [...truths].some((truth) => truth > "J") ? "Z" : "J";
  const used = [...LETTERS].findLastIndex((letter) => truths.has(letter) || (answers.has(letter) && letter <= most));
  return Math.max(2, used + 1);
}

interface Header {
  names: string[];
  line: number;
  delimiter: string;
}

/** A table of replies has `text` in place of `answer`, and needs no crowd. */
function lackedBy(names: string[]): string[] {
  const hasReplies = names.includes("text") && !names.includes("answer");
  return COLUMNS.filter((name) => !names.includes(name) && !(hasReplies && (name === "answer" || name === "crowd")));
}

/** The header alone tells the delimiter, since a reply may hold any of them. */
function headerOf(path: string, text: string): Header {
  const headers = text.split("\n", TOP_LINES).map((written, index) => {
    const line = written.slice(0, 10_000);
    const delimiter = /^"?sep=(.)"?\n/i.exec(text)?.[1] ?? delimiterOf(line);
    const names = line.split(delimiter).map(columnName);
    return { names: names.slice(0, names.findLastIndex(Boolean) + 1), line: index + 1, delimiter };
  });
  const best = at(
    headers.sort((one, other) => lackedBy(one.names).length - lackedBy(other.names).length),
    0,
  );
  const lacking = lackedBy(best.names);
  if (lacking.length > 0)
    throw new CrowdsError(
      `${path}: no header has the columns ${COLUMNS.join(", ")}. Missing: ${lacking.join(", ")}. A table of replies has \`text\` in place of \`answer\`.`,
    );
  const twice = [...VOTE_FIELDS, "text"].find((name) => best.names.indexOf(name) !== best.names.lastIndexOf(name));
  if (twice) throw new CrowdsError(`${path}, line ${best.line}: two columns are named ${twice}.`);
  return best;
}

/** Visits each row below the header, with its cells in the header's places. */
function eachDataRow(path: string, text: string, header: Header, visit: (cells: string[], line: number) => void): void {
  const width = header.names.length;
  let isNumbered: boolean | undefined;
  eachRow(path, text, header.delimiter, (all, line) => {
    if (line <= header.line) return;
    // R's write.table starts each row with a number that the header has no place for.
    isNumbered ??= all[0] === "1" && all.findLastIndex(Boolean) === width;
    const cells = isNumbered ? all.slice(1) : all;
    if (cells.length > width && cells.findLastIndex(Boolean) >= width)
      throw new CrowdsError(
        `${path}, line ${line}: this row has more cells than the header. Quote any cell that holds the delimiter.`,
      );
    visit(cells, line);
  });
}

/** With no quoted cell, a line is a row, and too many are refused before any is read. */
function requireFewLines(path: string, text: string): void {
  if (text.includes('"')) return;
  for (let lines = 0, end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1))
    if (lines++ > MOST_ROWS)
      throw new CrowdsError(`${path} has more than ${whole(MOST_ROWS)} rows, which is the limit.`);
}

function repliesIn(path: string, text: string, header: Header, how: TableOptions): Vote[] {
  const rows: object[] = [];
  const lines: number[] = [];
  eachDataRow(path, text, header, (cells, line) => {
    rows.push(Object.fromEntries(header.names.map((name, column) => [name, unguarded(cells[column] ?? "")])));
    if (lines.push(line) > MOST_ROWS)
      throw new CrowdsError(`${path} has more than ${whole(MOST_ROWS)} rows, which is the limit.`);
  });
  return votesInRows(rows, { name: path, placeOf: (index) => `line ${lines[index]}` }, how);
}

export function votesInCsv(path: string, text: string, how: TableOptions): Vote[] {
  requireFewLines(path, text);
  const header = headerOf(path, text);
  if (!header.names.includes("answer")) return repliesIn(path, text, header, how);
  const hasDecimalCommas = header.delimiter === ";";
  const checker = new VoteChecker({ name: path, placeOf: (line) => `line ${line}`, hasDecimalCommas });
  const columns = VOTE_FIELDS.map((name) => header.names.indexOf(columnName(name)));
  eachDataRow(path, withoutSpaceBeforeQuotes(text, header.delimiter), header, (cells, line) => {
    checker.add(
      columns.map((column) => (column < 0 ? "" : unguarded(cells[column] ?? ""))),
      line,
    );
  });
  return checker.finish(how.stopped);
}
