// A table of votes as CSV, in both directions.
import { CrowdsError, quoted } from "../errors.js";
import { columnName, eachRow, toCsv, unguarded } from "../files/table.js";
import { readText } from "../files/text.js";
import { ensure } from "../lists.js";
import { whole } from "../phrases.js";
import { LETTERS } from "../questions/question.js";
import type { Vote } from "./votes.js";

const COLUMNS = ["crowd", "question", "round", "mind", "answer", "truth"] as const;
const LIMITS = { mib: 128, lines: 2_000_000, crowds: 1000, minds: 1000, round: 100, characters: 1000 };
/** How R, pandas and databases write a value that isn't there. */
const NOT_THERE = new Set(["na", "n/a", "nan", "null", "none", "-", "?", "#n/a"]);

export function votesCsv(votes: readonly Vote[]): string {
  const hasRoles = votes.some(({ role }) => role === "planted");
  const hasSimulated = votes.some(({ simulated }) => simulated);
  const extra = (role: string, simulated: string): string[] => [
    ...(hasRoles ? [role] : []),
    ...(hasSimulated ? [simulated] : []),
  ];
  const rows = votes.map((vote) => [
    ...COLUMNS.map((column) => vote[column] ?? ""),
    ...extra(vote.role ?? "member", vote.simulated ? "yes" : "no"),
  ]);
  return toCsv([[...COLUMNS, ...extra("role", "simulated")], ...rows]);
}

/** Gives all the spellings of a value, in any letter case or spacing, as one string. */
function speller(standard: (text: string) => string = (text) => text): (cell: string) => string {
  const [exact, folded] = [new Map<string, string>(), new Map<string, string>()];
  return (cell) =>
    ensure(exact, cell, () => {
      const text = standard(unguarded(cell).normalize("NFC").replace(/\s+/g, " "));
      return ensure(folded, text.toLowerCase(), () => text);
    });
}

/** "(b)" is the letter B, and "12.0" is the 12 that a data frame turned into a float. */
function standardAnswer(text: string): string {
  return /^\(?([a-z])[).]?$/i.exec(text)?.[1]?.toUpperCase() ?? text.replace(/^(-?\d+)[.,]0+$/, "$1");
}

/** Turns rows into votes, and refuses the first that contradicts an earlier one. */
class VoteReader {
  private readonly spell = { crowd: speller(), question: speller(), mind: speller(), answer: speller(standardAnswer) };
  private readonly truths = new Map<string, { truth: string; line: number }>();
  /** For each crowd, its minds' numbers, and for each of its questions the lines of the votes by seat. */
  private readonly crowds = new Map<string, { minds: Map<string, number>; lines: Map<string, number[]> }>();
  private readonly columns: number[];

  constructor(
    private readonly path: string,
    private readonly header: string[],
    line: number,
  ) {
    const names = [...COLUMNS, "role", "simulated"];
    const twice = names.find((name) => header.indexOf(name) !== header.lastIndexOf(name));
    if (twice) this.refuse(line, `two columns are named ${twice}`);
    this.columns = names.map((name) => header.indexOf(name));
  }

  read(cells: string[], line: number): Vote {
    if (cells.findLastIndex(Boolean) >= this.header.length)
      this.refuse(line, "this row has more cells than the header. Quote any cell that holds the delimiter");
    const values = this.columns.map((column) => cells[column] ?? "");
    COLUMNS.forEach((name, index) => {
      if (!values[index] && name !== "answer") this.refuse(line, `the ${name} is empty`);
      if ((values[index]?.length ?? 0) > LIMITS.characters)
        this.refuse(line, `the ${name} has more than ${whole(LIMITS.characters)} characters, which is the limit`);
    });
    const [crowd = "", question = "", round = "", mind = "", answer = "", truth = "", role = "", simulated = ""] =
      values;
    const roundNumber = /^\d+([.,]\d+)?(e[+-]?\d+)?$/i.test(round) ? Number(round.replace(",", ".")) : NaN;
    if (!Number.isInteger(roundNumber) || roundNumber > LIMITS.round)
      this.refuse(line, `the round must be a whole number from 0 to ${LIMITS.round}, not ${quoted(round)}`);
    if (!/^(|member|planted)$/i.test(role))
      this.refuse(line, `the role must be member or planted, not ${quoted(role)}`);
    const { spell } = this;
    const vote: Vote = {
      crowd: spell.crowd(crowd),
      question: spell.question(question),
      round: roundNumber,
      mind: spell.mind(mind),
      answer: answer ? spell.answer(answer) : null,
      truth: spell.answer(truth),
      role: role.toLowerCase() === "planted" ? "planted" : undefined,
      simulated: !/^(|no|n|false|0)$/i.test(simulated),
      options: undefined,
    };
    this.check(vote, line);
    return vote;
  }

  private check({ crowd, question, round, mind, truth }: Vote, line: number): void {
    const first = ensure(this.truths, question, () => ({ truth, line }));
    if (first.truth !== truth)
      this.refuse(
        line,
        `the truth of question ${question} is ${quoted(truth)} here, and ${quoted(first.truth)} on line ${first.line}`,
      );
    const { minds, lines } = ensure(this.crowds, crowd, () => ({
      minds: new Map<string, number>(),
      lines: new Map<string, number[]>(),
    }));
    const seat = ensure(minds, String(mind), () => minds.size) * (LIMITS.round + 1) + round;
    if (this.crowds.size > LIMITS.crowds)
      this.refuse(line, `there are more than ${whole(LIMITS.crowds)} crowds, which is the limit`);
    if (minds.size > LIMITS.minds)
      this.refuse(line, `crowd ${crowd} has more than ${whole(LIMITS.minds)} minds, which is the limit`);
    // Seats and lines alternate in one flat list, which takes far less memory than a map for each question.
    const taken = ensure(lines, question, () => []);
    const earlier = taken.indexOf(-1 - seat);
    if (earlier >= 0)
      this.refuse(
        line,
        `mind ${mind} of crowd ${crowd} already voted on question ${question} in round ${round}, on line ${taken[earlier + 1]}`,
      );
    taken.push(-1 - seat, line);
  }

  private refuse(line: number, problem: string): never {
    throw new CrowdsError(`${this.path}, line ${line}: ${problem}.`);
  }
}

function requireFewLines(path: string, text: string): void {
  for (let lines = 0, end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", end + 1)) {
    if (lines++ > LIMITS.lines)
      throw new CrowdsError(`${path} has more than ${whole(LIMITS.lines)} rows, which is the limit.`);
  }
}

/** What can only be known from the whole file: which words mean no vote, and how many options there are. */
function settle(votes: Vote[], options: number | undefined): void {
  const truths = new Set(votes.map(({ truth }) => truth));
  const areLetters = [...truths].every((truth) => /^[A-J]$/.test(truth));
  let letters = Math.max(2, ...(areLetters ? [...truths].map((truth) => LETTERS.indexOf(truth) + 1) : []));
  for (const vote of votes) {
    if (vote.answer === null || truths.has(vote.answer)) continue;
    if (NOT_THERE.has(vote.answer.toLowerCase())) vote.answer = null;
    else if (vote.answer.length === 1) letters = Math.max(letters, LETTERS.indexOf(vote.answer) + 1);
  }
  for (const vote of votes) vote.options = options ?? (areLetters ? letters : undefined);
}

/** Without `options`, lettered questions are taken to run up to the last letter that the file uses. */
export function readVotes(path: string, options?: number): Vote[] {
  const text = readText(path, LIMITS.mib);
  requireFewLines(path, text);
  const votes: Vote[] = [];
  let reader: VoteReader | undefined;
  let fewestLacking: readonly string[] = COLUMNS;
  const noHeader = (): CrowdsError =>
    new CrowdsError(`${path}: no header has the columns ${COLUMNS.join(", ")}. Missing: ${fewestLacking.join(", ")}.`);
  eachRow(path, text, (cells, line) => {
    if (reader) return void votes.push(reader.read(cells, line));
    const header = cells.map(columnName);
    const lacking = COLUMNS.filter((name) => !header.includes(name));
    if (lacking.length < fewestLacking.length) fewestLacking = lacking;
    if (lacking.length === 0) reader = new VoteReader(path, header, line);
    else if (line > 50) throw noHeader();
  });
  if (!reader) throw noHeader();
  if (votes.length === 0) throw new CrowdsError(`${path} has a header and no votes.`);
  settle(votes, options);
  return votes;
}
