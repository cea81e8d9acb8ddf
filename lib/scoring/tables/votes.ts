// A table of votes as CSV, in both directions.
import { CrowdsError, quoted } from "../../errors.js";
import { ensure, isObject } from "../../lists.js";
import { whole } from "../../phrases.js";
import { columnName, delimiterOf, eachRow, toCsv, unguarded } from "../../questions/files/table.js";
import { spelledNumber } from "../../questions/number.js";
import { LETTERS } from "../../questions/question.js";
import { COLUMNS, VOTE_FIELDS, type Vote } from "../polls.js";

export const VOTE_FILE_MIB = 128;

const LIMITS = { lines: 2_000_000, crowds: 1000, round: 100, characters: 1000 };
/** How R, pandas, spreadsheets, databases and test harnesses write a value that isn't there. */
const NOT_THERE =
  /^(?:[[<(#]?(?:n\/?a|nan|null|none|invalid|missing|error|no[ _]answer)[\]>)]?|[-?]|\\N|#[a-z/0]+[!?]|)$/i;
const LETTER = /^[A-J]$/;

/** Lettered questions are taken to run up to the last letter that the table uses. */
function impliedOptions(votes: readonly Vote[]): number | undefined {
  let last = "B";
  for (const { answer, truth } of votes) {
    if (!LETTER.test(truth)) return undefined;
    if (truth > last) last = truth;
    if (answer !== null && answer > last && LETTER.test(answer)) last = answer;
  }
  return LETTERS.indexOf(last) + 1;
}

/** An optional column is written only where the table would be misread without it. */
export function votesCsv(votes: readonly Vote[]): string {
  const implied = impliedOptions(votes);
  const extras: [string, (vote: Vote) => unknown, (vote: Vote) => string | number][] = [
    ["role", ({ role }) => role === "planted", ({ role = "member" }) => role],
    ["simulated", ({ simulated }) => simulated, ({ simulated }) => (simulated ? "yes" : "no")],
    ["options", ({ options }) => options && options !== implied, ({ options }) => options ?? ""],
    ["run", ({ run }) => run !== undefined, ({ run = "" }) => run],
  ];
  const needed = extras.filter(([, isNeeded]) => votes.some(isNeeded));
  const rows = votes.map((vote) => [...COLUMNS.map((name) => vote[name] ?? ""), ...needed.map(([, , of]) => of(vote))]);
  return toCsv([[...COLUMNS, ...needed.map(([name]) => name)], ...rows]);
}

/** Gives all the spellings of a value, in any letter case or spacing, as one string. "1.0" is a data frame's 1. */
function speller(standard = (text: string): string => text.replace(/^(\d+)\.0+$/, "$1")): (cell: string) => string {
  const exact = new Map<string, string>();
  const folded = new Map<string, string>();
  return (cell) =>
    ensure(exact, cell, () => {
      const text = standard(cell.normalize("NFC").replace(/\s+/g, " "));
      return ensure(folded, text.toLowerCase(), () => text);
    });
}

/** The lists that a VoteReader made. No script holds one, so they need no second check. */
const checked = new WeakSet<readonly unknown[]>();

/** Where rows come from, for messages: "votes.csv" and its lines, or a script and its rows. */
interface Origin {
  name: string;
  unit: "line" | "row";
  hasDecimalCommas: boolean;
}

/** Turns rows into votes, and refuses the first that contradicts an earlier one. */
class VoteReader {
  private readonly votes: Vote[] = [];
  private readonly spell = {
    ...{ crowd: speller(), question: speller(), mind: speller(), model: speller(), run: speller() },
    answer: speller((text) => this.standardAnswer(text)),
  };
  private readonly truths = new Map<string, { truth: string; line: number }>();
  /** The line on which each answer first stands. */
  private readonly answers = new Map<string, number>();
  private readonly runs = new Map<unknown, number>();
  /** For each crowd, its minds' numbers, and for each of its questions the lines of the votes by seat. */
  private readonly crowds = new Map<string, { minds: Map<string, number>; lines: Map<string, number[]> }>();
  private line = 0;

  constructor(private readonly origin: Origin) {}

  /** `values` are in the order of VOTE_FIELDS. */
  read(values: string[], line: number): Vote {
    this.line = line;
    COLUMNS.forEach((name, index) => {
      if (!values[index] && name !== "answer") this.refuse(`the ${name} is empty`);
      if ((values[index]?.length ?? 0) > LIMITS.characters)
        this.refuse(`the ${name} has more than ${whole(LIMITS.characters)} characters, which is the limit`);
    });
    const [crowd = "", question = "", round = "", mind = "", answer = "", truth = "", ...optional] = values;
    const [role, simulated, options, model, run] = optional;
    if (role && !/^(member|planted)$/i.test(role) && !NOT_THERE.test(role))
      this.refuse(`the role must be member or planted, not ${quoted(role)}`);
    const { spell } = this;
    const vote: Vote = {
      crowd: spell.crowd(crowd),
      question: spell.question(question),
      round: this.wholeNumber("round", round, 0),
      mind: spell.mind(mind),
      answer: answer ? spell.answer(answer) : null,
      truth: spell.answer(truth),
      role: role?.toLowerCase() === "planted" ? "planted" : undefined,
      simulated: !!simulated && !/^(no|n|false|f|0|0\.0)$/i.test(simulated) && !NOT_THERE.test(simulated),
      // Other tables use this name for the options themselves.
      options: options && /^\d+(\.0)?$/.test(options) ? this.wholeNumber("number of options", options, 2) : undefined,
    };
    if (model && !NOT_THERE.test(model)) vote.model = spell.model(model);
    if (run) vote.run = spell.run(run);
    this.check(vote);
    this.votes.push(vote);
    return vote;
  }

  /** What can only be known from the whole file: which words mean no vote. */
  finish(): Vote[] {
    const truths = new Set([...this.truths.values()].map(({ truth }) => truth));
    const cast = [...this.answers].filter(([answer]) => truths.has(answer) || !NOT_THERE.test(answer));
    const lettered = [...truths].every((truth) => LETTER.test(truth));
    const isLetter = /^[A-Z]$/;
    const hasOnlyLetters = cast.every(([answer]) => isLetter.test(answer) && !truths.has(answer));
    const stranger = lettered ? cast.find(([answer]) => !isLetter.test(answer)) : hasOnlyLetters && cast[0];
    if (stranger && (lettered || [...truths].every((truth) => !isLetter.test(truth)))) {
      this.line = stranger[1];
      this.refuse(
        `the answer ${quoted(stranger[0])} is of another kind than the truths, such as ${quoted([...truths][0])}. Write both the same way, and leave a missing vote empty`,
      );
    }
    const isCast = new Map(cast);
    for (const vote of this.votes) if (vote.answer !== null && !isCast.has(vote.answer)) vote.answer = null;
    checked.add(this.votes);
    return this.votes;
  }

  /** "(b)" is the letter B, and "1,000" and "1000.0" are 1000. */
  private standardAnswer(text: string): string {
    if (this.origin.hasDecimalCommas && /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text))
      this.refuse(
        `in a file with semicolons, ${quoted(text)} could have thousands or decimals. Write it without either`,
      );
    const letter = /^\(?([a-z])[).]?$/i.exec(text)?.[1]?.toUpperCase();
    const decimal =
      this.origin.hasDecimalCommas || /,0{1,2}$/.test(text) ? text.replace(/^(-?\d+),(\d+)$/, "$1.$2") : text;
    return letter ?? spelledNumber(decimal) ?? text;
  }

  private wholeNumber(name: string, cell: string, least: number): number {
    const value = /^\d+([.,]\d+)?(e[+-]?\d+)?$/i.test(cell) ? Number(cell.replace(",", ".")) : NaN;
    if (Number.isInteger(value) && value >= least && value <= LIMITS.round) return value;
    this.refuse(`the ${name} must be a whole number from ${least} to ${LIMITS.round}, not ${quoted(cell)}`);
  }

  private check({ crowd, question, round, mind, answer, truth, run }: Vote): void {
    const { line } = this;
    const { unit } = this.origin;
    const first = ensure(this.truths, question, () => ({ truth, line }));
    if (first.truth !== truth)
      this.refuse(
        `the truth of question ${question} is ${quoted(truth)} here, and ${quoted(first.truth)} on ${unit} ${first.line}. Give different questions different ids`,
      );
    if (answer !== null && !this.answers.has(answer)) this.answers.set(answer, line);
    const { minds, lines } = ensure(this.crowds, crowd, () => ({
      minds: new Map<string, number>(),
      lines: new Map<string, number[]>(),
    }));
    const seat = ensure(minds, String(mind), () => minds.size) * (LIMITS.round + 1) + round;
    const runNumber = ensure(this.runs, run, () => this.runs.size);
    if (Math.max(this.crowds.size, minds.size, this.runs.size) > LIMITS.crowds)
      this.refuse(`there are more than ${whole(LIMITS.crowds)} crowds, runs or minds in a crowd, which is the limit`);
    // Seats and lines alternate in one flat list, which takes far less memory than a map for each question.
    const taken = ensure(lines, runNumber === 0 ? question : `${runNumber}\n${question}`, () => []);
    const earlier = taken.indexOf(-1 - seat);
    if (earlier >= 0)
      this.refuse(
        `mind ${mind} of crowd ${crowd} already voted on question ${question} in round ${round}, on ${unit} ${taken[earlier + 1]}. Tell repeats apart by \`crowd\` or by \`run\``,
      );
    taken.push(-1 - seat, line);
  }

  private refuse(problem: string): never {
    throw new CrowdsError(`${this.origin.name}, ${this.origin.unit} ${this.line}: ${problem}.`);
  }
}

/** Takes each row's values from its cells, by the header. */
function cellReader(path: string, header: string[], headerLine: number): (cells: string[], line: number) => string[] {
  const twice = VOTE_FIELDS.find((name) => header.indexOf(name) !== header.lastIndexOf(name));
  if (twice) throw new CrowdsError(`${path}, line ${headerLine}: two columns are named ${twice}.`);
  const columns = VOTE_FIELDS.map((name) => header.indexOf(name));
  let isNumbered: boolean | undefined;
  return (cells, line) => {
    // R's write.table starts each row with a number that the header has no place for.
    isNumbered ??= cells[0] === "1" && cells.findLastIndex(Boolean) === header.length;
    const shift = Number(isNumbered);
    if (cells.findLastIndex(Boolean) >= header.length + shift)
      throw new CrowdsError(
        `${path}, line ${line}: this row has more cells than the header. Quote any cell that holds the delimiter.`,
      );
    return columns.map((column) => (column < 0 ? "" : unguarded(cells[column + shift] ?? "")));
  };
}

function requireTable(path: string, text: string): void {
  if (/^\s*(?:\[\s*)?\{\s*"/.test(text))
    throw new CrowdsError(
      `${path} is JSON, and votes are read from CSV. Convert it with: pandas.read_json(FILE${/^\s*\[/.test(text) ? "" : ", lines=True"}).to_csv("votes.csv", index=False)`,
    );
  for (let lines = 0, end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) {
    if (lines++ > LIMITS.lines)
      throw new CrowdsError(`${path} has more than ${whole(LIMITS.lines)} rows, which is the limit.`);
  }
}

/** `path` is for messages. `options` is how many options the questions have, whatever the table says. */
export function parseVotes(path: string, text: string, options?: number): Vote[] {
  requireTable(path, text);
  const reader = new VoteReader({ name: path, unit: "line", hasDecimalCommas: delimiterOf(text) === ";" });
  let valuesIn: ReturnType<typeof cellReader> | undefined;
  let fewestMissing: readonly string[] = COLUMNS;
  const noHeader = (): CrowdsError =>
    new CrowdsError(`${path}: no header has the columns ${COLUMNS.join(", ")}. Missing: ${fewestMissing.join(", ")}.`);
  eachRow(path, text, (cells, line) => {
    if (valuesIn) return void reader.read(valuesIn(cells, line), line);
    const header = cells.slice(0, cells.findLastIndex(Boolean) + 1).map(columnName);
    const missing = COLUMNS.filter((name) => !header.includes(name));
    if (missing.length < fewestMissing.length) fewestMissing = missing;
    if (missing.length === 0) valuesIn = cellReader(path, header, line);
    else if (line > 50) throw noHeader();
  });
  if (!valuesIn) throw noHeader();
  const votes = reader.finish();
  const implied = impliedOptions(votes);
  for (const vote of votes) vote.options = options ?? vote.options ?? implied;
  if (votes.length === 0) throw new CrowdsError(`${path} has a header and no votes.`);
  return votes;
}

function cellOf(row: Record<string, unknown>, name: string, place: number): string {
  const value = row[name] ?? "";
  if (typeof value === "string") return value.trim();
  if (typeof value === "number" || typeof value === "bigint" || typeof value === "boolean") return String(value);
  // Other tables use this name for the options themselves.
  if (name === "options") return Array.isArray(value) ? String(value.length) : "";
  throw new CrowdsError(`The votes, row ${place}: the ${name} must be text or a number, not ${quoted(value)}.`);
}

/** Rows from a script, read and checked as a file's are, but with no guess at `options`. They are left as they were. */
export function checkedVotes(rows: readonly unknown[]): readonly Vote[] {
  if (checked.has(rows)) return rows as Vote[];
  const stranger = rows.findIndex((row) => !isObject(row));
  const shape = `A vote is an object with ${COLUMNS.join(", ")}`;
  if (stranger >= 0)
    throw new CrowdsError(`The votes, row ${stranger + 1}: ${quoted(rows[stranger])} is no vote. ${shape}.`);
  const objects = rows as Record<string, unknown>[];
  const missing = COLUMNS.filter((name) => objects.every((row) => row[name] === undefined));
  if (rows.length > 0 && missing.length > 0) {
    const hint = objects.some((row) => "answers" in row) ? " `votesOf(debates)` gives the votes of debates." : "";
    throw new CrowdsError(`None of these rows has: ${missing.join(", ")}. ${shape}.${hint}`);
  }
  const reader = new VoteReader({ name: "The votes", unit: "row", hasDecimalCommas: false });
  const votes = objects.map((row, index) => {
    const values = VOTE_FIELDS.map((name) => cellOf(row, name, index + 1));
    return reader.read(values, index + 1);
  });
  // A seat or a run that is always a number stays one.
  for (const name of ["mind", "run"] as const)
    if (objects.every((row) => typeof row[name] === "number"))
      for (const vote of votes) vote[name] = Number(vote[name]);
  return reader.finish();
}
