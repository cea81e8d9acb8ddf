// Turns rows of text into votes. Each value gets one spelling, and a row that contradicts an earlier one is refused.
import { CrowdsError, quoted } from "../../errors.js";
import { at, ensure } from "../../lists.js";
import { whole } from "../../phrases.js";
import { spelledNumber } from "../../questions/number.js";
import { COLUMNS, type Vote, type VOTE_FIELDS } from "../polls.js";
import { MOST_ROWS, withStoppedFilled, type Stopped } from "./stopped.js";

const LIMITS = { crowds: 1000, round: 100, characters: 1000 };
/** How R, pandas, spreadsheets, databases and test harnesses write a value that isn't there. */
const NOT_THERE =
  /^(?:[[<(#]?(?:n\/?a|nan|null|none|invalid|missing|error|no[ _]answer)[\]>)]?|[-?]|\\N|#[a-z/0]+[!?]|)$/i;
export const LETTER = /^[A-J]$/;
const ROLES = ["member", "planted", "decision"] as const;

/** A row's cells. One that the table lacks is empty. */
export type Cells = Record<(typeof VOTE_FIELDS)[number], string>;

/** Where rows come from, for messages. */
export interface Origin {
  /** "votes.csv" */
  name: string;
  /** "line 7", from the number that came with a row. */
  placeOf(line: number): string;
  hasDecimalCommas?: boolean;
}

/** Works each cell out once. A table repeats few values many times. */
function remembered<Value>(read: (cell: string) => Value): (cell: string) => Value {
  const known = new Map<string, Value>();
  return (cell) => {
    let value = known.get(cell);
    if (value === undefined) known.set(cell, (value = read(cell)));
    return value;
  };
}

function isYes(cell: string): boolean {
  return !/^(no|n|false|f|0|0\.0)$/i.test(cell) && !NOT_THERE.test(cell);
}

/** One crowd's minds, numbered, and its debates by question and run. */
interface Crowd {
  minds: Map<Vote["mind"], number>;
  debates: Map<string, Vote[]>;
}

export class VoteChecker {
  private readonly votes: Vote[] = [];
  /** The line of each vote, and then of the row that is being read. */
  private readonly lines: number[] = [];
  private readonly debates: Vote[][] = [];
  private readonly crowds = new Map<string, Crowd>();
  private readonly runs = new Map<Vote["run"], number>();
  /** The first vote on each question. */
  private readonly firsts = new Map<string, Vote>();
  private readonly answers = new Set<string | null>();

  private readonly read = {
    crowd: this.speller("crowd"),
    question: this.speller("question"),
    mind: this.speller("mind"),
    model: this.speller("model"),
    run: this.speller("run"),
    answer: this.speller("answer or the truth", (text) => this.standardAnswer(text)),
    round: remembered((cell) => this.wholeNumber("round", cell, 0)),
    // Other tables use this name for the options themselves.
    options: remembered((cell) => (/^\d+(\.0)?$/.test(cell) ? this.wholeNumber("number of options", cell, 2) : 0)),
    role: remembered((cell) => this.roleIn(cell)),
    isYes: remembered(isYes),
    isThere: remembered((cell) => !NOT_THERE.test(cell)),
  };

  constructor(private readonly origin: Origin) {}

  add(cells: Cells, line: number): Vote {
    if (this.lines.push(line) > MOST_ROWS)
      this.refuse(`there are more than ${whole(MOST_ROWS)} rows, which is the limit`);
    if (!(cells.crowd && cells.question && cells.round && cells.mind && cells.truth))
      this.refuse(`the ${COLUMNS.find((name) => name !== "answer" && !cells[name])} is empty`);
    const { read } = this;
    const role = read.role(cells.role);
    const vote: Vote = {
      crowd: read.crowd(cells.crowd),
      question: read.question(cells.question),
      round: read.round(cells.round),
      mind: read.mind(cells.mind),
      answer: cells.answer ? read.answer(cells.answer) : null,
      truth: read.answer(cells.truth),
      role: role === "member" ? undefined : role,
      simulated: read.isYes(cells.simulated),
      options: read.options(cells.options) || undefined,
    };
    if (read.isThere(cells.model)) vote.model = read.model(cells.model);
    if (cells.run) vote.run = read.run(cells.run);
    if (read.isYes(cells.carried)) vote.carried = true;
    if (read.isYes(cells.draft)) vote.draft = true;
    this.requireSameTruth(vote);
    this.debateOf(vote).push(vote);
    this.answers.add(vote.answer);
    this.votes.push(vote);
    return vote;
  }

  /** Checks what only the whole table can show. */
  finish(stopped: Stopped | undefined): Vote[] {
    for (const debate of this.debates) this.requireOneVoteEach(debate);
    const truths = new Set([...this.firsts.values()].map(({ truth }) => truth));
    const isCast = (answer: string | null): answer is string =>
      answer !== null && (truths.has(answer) || !NOT_THERE.test(answer));
    this.requireOneKind([...this.answers].filter(isCast), [...truths]);
    const missing = new Set<string | null>([...this.answers].filter((answer) => !isCast(answer)));
    for (const vote of this.votes) if (missing.has(vote.answer)) vote.answer = null;
    const placeOf = (vote: Vote): string => `${this.origin.name}, ${this.placeOf(vote)}`;
    return withStoppedFilled(this.debates, stopped, placeOf) ?? this.votes;
  }

  /** Gives all the spellings of a value, in any letter case or spacing, as one string. "1.0" is a data frame's 1. */
  private speller(
    name: string,
    standard = (text: string): string => text.replace(/^(\d+)\.0+$/, "$1"),
  ): (cell: string) => string {
    const folded = new Map<string, string>();
    return remembered((cell) => {
      if (cell.length > LIMITS.characters)
        this.refuse(`the ${name} has more than ${whole(LIMITS.characters)} characters, which is the limit`);
      const text = standard(cell.normalize("NFC").replace(/\s+/g, " "));
      return ensure(folded, text.toLowerCase(), () => text);
    });
  }

  /** "(b)" is the letter B, and "1,000" and "1000.0" are 1000. */
  private standardAnswer(text: string): string {
    const { hasDecimalCommas } = this.origin;
    if (hasDecimalCommas && /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(text))
      this.refuse(
        `in a file with semicolons, ${quoted(text)} could have thousands or decimals. Write it without either`,
      );
    const letter = /^\(?([a-z])[).]?$/i.exec(text)?.[1]?.toUpperCase();
    const decimal = hasDecimalCommas || /,0{1,2}$/.test(text) ? text.replace(/^(-?\d+),(\d+)$/, "$1.$2") : text;
    return letter ?? spelledNumber(decimal) ?? text;
  }

  private wholeNumber(name: string, cell: string, least: number): number {
    const value = /^\d+([.,]\d+)?(e[+-]?\d+)?$/i.test(cell) ? Number(cell.replace(",", ".")) : NaN;
    if (Number.isInteger(value) && value >= least && value <= LIMITS.round) return value;
    this.refuse(`the ${name} must be a whole number from ${least} to ${LIMITS.round}, not ${quoted(cell)}`);
  }

  private roleIn(cell: string): Vote["role"] {
    const role = NOT_THERE.test(cell) ? "member" : ROLES.find((known) => known === cell.toLowerCase());
    return role ?? this.refuse(`the role must be member, planted or decision, not ${quoted(cell)}`);
  }

  private requireSameTruth(vote: Vote): void {
    const first = this.firsts.get(vote.question);
    if (!first) this.firsts.set(vote.question, vote);
    else if (first.truth !== vote.truth)
      this.refuse(
        `the truth of question ${vote.question} is ${quoted(vote.truth)} here, and ${quoted(first.truth)} on ${this.placeOf(first)}. Give different questions different ids`,
      );
  }

  private debateOf({ crowd, question, mind, run }: Vote): Vote[] {
    const { minds, debates } = ensure(this.crowds, crowd, () => ({ minds: new Map(), debates: new Map() }));
    ensure(minds, mind, () => minds.size);
    const runNumber = ensure(this.runs, run, () => this.runs.size);
    if (Math.max(this.crowds.size, minds.size, this.runs.size) > LIMITS.crowds)
      this.refuse(`there are more than ${whole(LIMITS.crowds)} crowds, runs or minds in a crowd, which is the limit`);
    const key = runNumber === 0 ? question : `${runNumber}\n${question}`;
    return ensure(debates, key, () => at(this.debates, this.debates.push([]) - 1));
  }

  /** A mind has one vote in each round, and a debate has one decision. */
  private requireOneVoteEach(debate: Vote[]): void {
    const minds = this.crowds.get(at(debate, 0).crowd)?.minds;
    const seats = new Map<number, Vote>();
    for (const vote of debate) {
      const { crowd, question, round, mind, role } = vote;
      const seat = role === "decision" ? -1 : (minds?.get(mind) ?? 0) * (LIMITS.round + 1) + round;
      const earlier = seats.get(seat);
      if (earlier) {
        const deed =
          role === "decision"
            ? `crowd ${crowd} already decided question ${question}`
            : `mind ${mind} of crowd ${crowd} already voted on question ${question} in round ${round}`;
        this.refuse(`${deed}, on ${this.placeOf(earlier)}. Tell repeats apart by \`crowd\` or by \`run\``, vote);
      }
      seats.set(seat, vote);
    }
  }

  /** Texts against lettered truths, or only letters against truths that are none, would all count as wrong. */
  private requireOneKind(answers: string[], truths: string[]): void {
    const isLetter = (text: string): boolean => /^[A-Z]$/.test(text);
    let stranger: string | undefined;
    if (truths.every((truth) => LETTER.test(truth))) stranger = answers.find((answer) => !isLetter(answer));
    else if (!truths.some(isLetter) && answers.every(isLetter)) stranger = answers[0];
    if (stranger === undefined) return;
    this.refuse(
      `the answer ${quoted(stranger)} is of another kind than the truths, such as ${quoted(truths[0])}. Write both the same way, and leave a missing vote empty`,
      this.votes.find(({ answer }) => answer === stranger),
    );
  }

  /** With no vote, it is the place of the row that is being read. */
  private placeOf(vote?: Vote): string {
    return this.origin.placeOf(at(this.lines, vote ? this.votes.indexOf(vote) : -1));
  }

  private refuse(problem: string, vote?: Vote): never {
    throw new CrowdsError(`${this.origin.name}, ${this.placeOf(vote)}: ${problem}.`);
  }
}
