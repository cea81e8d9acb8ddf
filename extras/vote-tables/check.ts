// Turns rows of text into votes. Each value gets one spelling, and a row that contradicts an earlier one is refused.
import { COLUMNS, type Vote } from "../../lib/debate/votes.js";
import { CrowdsError, quoted } from "../../lib/errors.js";
import { at, ensure } from "../../lib/lists.js";
import { whole } from "../../lib/phrases.js";
import { spelledNumber } from "../../lib/questions/number.js";
import { areOptionLetters } from "../../lib/questions/question.js";
import { MOST_ROWS, withStoppedFilled, type Stopped } from "./stopped.js";

const LIMITS = { crowds: 1000, round: 100, characters: 1000 };
/** How R, pandas, spreadsheets, databases and test harnesses write a value that isn't there. */
const NOT_THERE =
  /^(?:[[<(#]?(?:n\/?a|nan|null|none|invalid|missing|error|no[ _]answer)[\]>)]?|[-?]|\\N|#[a-z/0]+[!?]|)$/i;

/** Where rows come from, for messages. */
export interface Origin {
  /** "votes.csv" */
  name: string;
  /** "line 7", from the number that came with a row. */
  placeOf: (line: number) => string;
  hasDecimalCommas?: boolean;
}

/** Works each cell out once. A table repeats few values many times, and most often from the row above. */
function remembered<Value>(read: (cell: string) => Value): (cell: string) => Value {
  const known = new Map<string, Value>();
  let lastCell: string | undefined;
  let last: Value | undefined;
  return (cell) => {
    if (cell !== lastCell) last = known.get(cell);
    if (last === undefined) known.set(cell, (last = read(cell)));
    lastCell = cell;
    return last;
  };
}

function isYes(cell: string): boolean {
  return !/^(no|n|false|f|0|0\.0)$/i.test(cell) && !NOT_THERE.test(cell);
}

export class VoteChecker {
  private readonly votes: Vote[] = [];
  /** The line of each vote, and then of the row that is being read. */
  private readonly lines: number[] = [];
  private readonly debates: Vote[][] = [];
  /** The same debates, by crowd and then by run and question. */
  private readonly crowds = new Map<string, Map<string, Vote[]>>();
  private readonly runs = new Map<Vote["run"], number>();
  /** The first vote on each question. */
  private readonly firsts = new Map<string, Vote>();
  /** The debate of the row above. */
  private debate: Vote[] = [];

  private readonly read = {
    crowd: this.speller("crowd"),
    question: this.speller("question"),
    mind: this.speller("mind"),
    model: this.speller("model"),
    run: this.speller("run"),
    answer: this.speller("answer or the truth", (text) => this.standardAnswer(text)),
    round: remembered((cell) => this.wholeNumber("round", cell, 0)),
    // Other tables use this name for the options themselves.
    options: remembered((cell) => (/^\d+(\.0)?$/.test(cell) ? this.wholeNumber("number of options", cell, 2) : null)),
    role: remembered((cell) => this.roleIn(cell)),
    isYes: remembered(isYes),
    isThere: remembered((cell) => !NOT_THERE.test(cell)),
  };

  constructor(private readonly origin: Origin) {}

  /** `cells` are in the order of VOTE_FIELDS. One that the table lacks is empty. */
  add(cells: string[], line: number): Vote {
    if (this.lines.push(line) > MOST_ROWS)
      this.refuse(`there are more than ${whole(MOST_ROWS)} rows, which is the limit`);
    const [
      crowd,
      question,
      round,
      mind,
      answer,
      truth,
      role = "",
      simulated = "",
      options = "",
      model = "",
      run,
      carried,
      draft,
      unread,
      maxUnread,
    ] = cells;
    if (!crowd || !question || !round || !mind || !truth)
      this.refuse(`the ${COLUMNS.find((name, place) => name !== "answer" && !cells[place])} is empty`);
    const { read } = this;
    const vote: Vote = {
      crowd: read.crowd(crowd),
      question: read.question(question),
      round: read.round(round),
      mind: read.mind(mind),
      answer: answer ? read.answer(answer) : null,
      truth: read.answer(truth),
      role: read.role(role) ?? undefined,
      simulated: read.isYes(simulated),
      options: read.options(options) ?? undefined,
    };
    if (read.isThere(model)) vote.model = read.model(model);
    if (run) vote.run = read.run(run);
    if (carried && read.isYes(carried)) vote.carried = true;
    if (draft && read.isYes(draft)) vote.draft = true;
    if (unread && read.isYes(unread)) vote.unread = true;
    if (maxUnread && read.isThere(maxUnread)) vote.maxUnread = this.shareIn(maxUnread);
    this.debateOf(vote).push(vote);
    this.votes.push(vote);
    return vote;
  }

  /** Checks what only the whole table can show. */
  finish(stopped: Stopped | undefined): Vote[] {
    for (const debates of this.crowds.values()) this.requireOneVoteEach(debates.values());
    const answers = new Set<string | null>();
    for (const { answer } of this.votes) answers.add(answer);
    const truths = new Set([...this.firsts.values()].map(({ truth }) => truth));
    const isCast = (answer: string | null): answer is string =>
      answer !== null && (truths.has(answer) || !NOT_THERE.test(answer));
    this.requireOneKind([...answers].filter(isCast), [...truths]);
    const missing = new Set<string | null>([...answers].filter((answer) => answer !== null && !isCast(answer)));
    if (missing.size > 0) for (const vote of this.votes) if (missing.has(vote.answer)) vote.answer = null;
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

  /** "(b)" is the letter B, and "1,000", "1 000" and "1000.0" are 1000. */
  private standardAnswer(written: string): string {
    const text = /^-?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?$/.test(written) ? written.replaceAll(" ", "") : written;
    const { hasDecimalCommas } = this.origin;
    if (hasDecimalCommas && /^-?[1-9]\d{0,2}[.,]\d{3}$/.test(written))
      this.refuse(
        `in a file with semicolons, ${quoted(text)} could have thousands or decimals. Write it without either`,
      );
    const letter = /^\(?([a-z])[).]?$/i.exec(text)?.[1]?.toUpperCase();
    const decimal = hasDecimalCommas || /,0{1,2}$/.test(text) ? text.replace(/^(-?\d+),(\d+)$/, "$1.$2") : text;
    return letter ?? spelledNumber(decimal) ?? written;
  }

  private wholeNumber(name: string, cell: string, least: number): number {
    const value = /^\d+([.,]\d+)?(e[+-]?\d+)?$/i.test(cell) ? Number(cell.replace(",", ".")) : NaN;
    if (Number.isInteger(value) && value >= least && value <= LIMITS.round) return value;
    this.refuse(`the ${name} must be a whole number from ${least} to ${LIMITS.round}, not ${quoted(cell)}`);
  }

  private shareIn(cell: string): number {
    const share = Number(cell.replace(",", "."));
    return share >= 0 && share <= 1 ? share : this.refuse(`maxUnread must be a share from 0 to 1, not ${quoted(cell)}`);
  }

  /** Null for a member. */
  private roleIn(cell: string): "planted" | "decision" | null {
    const role = cell.toLowerCase();
    if (role === "planted" || role === "decision") return role;
    if (role === "member" || NOT_THERE.test(role)) return null;
    this.refuse(`the role must be member, planted or decision, not ${quoted(cell)}`);
  }

  private requireSameTruth(vote: Vote): void {
    const first = this.firsts.get(vote.question);
    if (!first) this.firsts.set(vote.question, vote);
    else if (first.truth !== vote.truth)
      this.refuse(
        `the truth of question ${vote.question} is ${quoted(vote.truth)} here, and ${quoted(first.truth)} on ${this.placeOf(first)}. Give different questions different ids`,
      );
  }

  private debateOf(vote: Vote): Vote[] {
    const { crowd, question, truth, run } = vote;
    const above = this.debate[0];
    if (above?.question === question && above.crowd === crowd && above.run === run && above.truth === truth)
      return this.debate;
    this.requireSameTruth(vote);
    const debates = ensure(this.crowds, crowd, () => new Map<string, Vote[]>());
    const runNumber = ensure(this.runs, run, () => this.runs.size);
    if (Math.max(this.crowds.size, this.runs.size) > LIMITS.crowds)
      this.refuse(`there are more than ${whole(LIMITS.crowds)} crowds or runs, which is the limit`);
    const key = runNumber === 0 ? question : `${runNumber}\n${question}`;
    this.debate = ensure(debates, key, () => at(this.debates, this.debates.push([]) - 1));
    return this.debate;
  }

  /** A mind has one vote in each round, and a debate has one decision. */
  private requireOneVoteEach(debates: Iterable<Vote[]>): void {
    const minds = new Map<Vote["mind"], number>();
    // Each seat remembers its latest vote, so that no debate needs a list of its own.
    const seats: Vote[] = [];
    for (const debate of debates)
      for (const vote of debate) {
        const { crowd, question, round, mind, role, run } = vote;
        if (!minds.has(mind) && minds.set(mind, minds.size).size > LIMITS.crowds)
          this.refuse(`there are more than ${whole(LIMITS.crowds)} minds in a crowd, which is the limit`, vote);
        const seat = role === "decision" ? 0 : 1 + (minds.get(mind) ?? 0) * (LIMITS.round + 1) + round;
        const earlier = seats[seat];
        seats[seat] = vote;
        if (earlier?.question !== question || earlier.run !== run) continue;
        const deed =
          role === "decision"
            ? `crowd ${crowd} already decided question ${question}`
            : `mind ${mind} of crowd ${crowd} already voted on question ${question} in round ${round}`;
        this.refuse(`${deed}, on ${this.placeOf(earlier)}. Tell repeats apart by \`crowd\` or by \`run\``, vote);
      }
  }

  /** Texts against lettered truths, or only letters against truths that are none, would all count as wrong. */
  private requireOneKind(answers: string[], truths: string[]): void {
    const isLetter = (text: string): boolean => /^[A-Z]$/.test(text);
    let stranger: string | undefined;
    if (areOptionLetters(truths)) stranger = answers.find((answer) => !isLetter(answer));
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
