// A study, or a table of votes, as a page carries it: the record, with no key, address, path or calibration.
import { replySummaryOf, summaries } from "../../extras/doubts/reread.js";
import { SAMPLE_DIGITS, type Entry, type ReplySummary, type Retelling } from "../../extras/record/entries.js";
import { recordOf } from "../../extras/record/record.js";
import { repliesBehind, Study, type StudyOrVotes } from "../../extras/study.js";
import type { Reply, Stamped } from "../../lib/ask/record/entries.js";
import { VOTE_FIELDS, type Vote } from "../../lib/debate/votes.js";
import { at, distinct, groupBy, sumOf } from "../../lib/lists.js";
import { allTasks } from "../../lib/study/tasks.js";
import { withoutWords } from "../site/entries.js";

/** In characters. A snapshot holds the first questions' words up to this, and the rest are in files of their own. */
const MOST_WORDS = 8e6;
const WORDS_IN_A_FILE = 1e6;
/** Of each model's replies with no vote, the report shows how the first few end. */
const UNREAD_KEPT = 5;

const LEFT_OUT = "(Not loaded, in so large a study. The explorer has its words.)";

type Spoken = Stamped<Reply | Retelling>;

/** A log's reply, and the place of its row. */
interface Logged {
  question: string;
  place: number;
  text: string;
}

/** The words of some questions: a study's entries, or a log's replies. */
export type Words = (Spoken | Logged)[];

const ROW_FIELDS = [...VOTE_FIELDS, "text"] as const;

export function wordsFile(index: number): string {
  return `words-${index + 1}.js`;
}

type Snapshot =
  | { votes: unknown[][]; asked: [string, Vote["asked"]][]; elsewhere: string[][] }
  | (Pick<Study, "title" | "fingerprint" | "plan" | "notices" | "remarks"> & {
      entries: Stamped<Entry>[];
      /** By the place of its entry, each summary that says more than its reply's vote. With these, a page need not read every reply again. */
      unusual: Record<number, ReplySummary>;
      elsewhere: string[][];
    });

/** A page replays the record and doesn't verify it, so it keeps only enough of a hash to tell replies, and requests, apart. */
function shortened<E extends Stamped<Entry>>(entry: E): E {
  const hash = entry.hash.slice(0, SAMPLE_DIGITS);
  return entry.type === "reply"
    ? { ...entry, hash, request: entry.request.slice(0, SAMPLE_DIGITS), probed: undefined, completion: undefined }
    : { ...entry, hash };
}

function sizeOf(words: Words[number]): number {
  return ("reason" in words ? words.reason.length : 0) + ("text" in words ? words.text.length : 0);
}

/** The words that don't fit in a snapshot, file by file. */
function overflowOf(all: Words, most: number): Words[] {
  const files: Words[] = [];
  let total = 0;
  let room = 0;
  for (const own of groupBy(all, ({ question }) => question).values()) {
    const size = sumOf(own, sizeOf);
    total += size;
    if (total <= most) continue;
    if (room <= 0) {
      files.push([]);
      room = Math.min(most, WORDS_IN_A_FILE);
    }
    files.at(-1)?.push(...own);
    room -= size;
  }
  return files;
}

function questionsIn(words: Words[]): string[][] {
  return words.map((file) => distinct(file.map(({ question }) => question)));
}

function tableSnapshot(rows: readonly Vote[], most: number): { json: string; words: Words[] } {
  const words = overflowOf(
    rows.flatMap(({ question, text }, place) => (text ? { question, place, text } : [])),
    most,
  );
  const elsewhere = questionsIn(words);
  const leftOut = new Set(elsewhere.flat());
  const votes = rows.map((vote) =>
    ROW_FIELDS.map((name) => (name === "text" && vote.text && leftOut.has(vote.question) ? LEFT_OUT : vote[name])),
  );
  const asked = new Map(rows.flatMap(({ question, asked }) => (asked ? [[question, asked]] : [])));
  return { json: JSON.stringify({ votes, asked: [...asked], elsewhere }), words };
}

/** Puts words from a file in their place. */
export function addWords(studyOrVotes: Study | Vote[], words: Words[number]): void {
  if (Array.isArray(studyOrVotes)) at(studyOrVotes, (words as Logged).place).text = (words as Logged).text;
  else studyOrVotes.record.add(words as Spoken);
}

function withoutOverflow(study: Study, words: Words[]): Study {
  const questions = new Set(words.flat().map(({ question }) => question));
  if (questions.size === 0) return study;
  const unread = [...study.record.replies.values()].filter(
    ({ vote, withheld, text }) => vote === null && !withheld && text,
  );
  const kept = new Set<Reply>(
    [...groupBy(unread, ({ model }) => model).values()].flatMap((own) => own.slice(0, UNREAD_KEPT)),
  );
  const isLeftOut = (reply: Reply): boolean =>
    reply.phase === "test" && questions.has(reply.question) && !reply.withheld && !kept.has(reply);
  return withoutWords(study, (reply) => (isLeftOut(reply) ? { text: LEFT_OUT } : undefined));
}

function usualSummary({ vote }: Reply): ReplySummary {
  return { vote, rivalVote: vote };
}

function unusualSummaries(study: Study): Record<number, ReplySummary> {
  const places = new Map<object, number>(study.record.entries.map((entry, place) => [entry, place]));
  const unusual: Record<number, ReplySummary> = {};
  for (const { call, reply } of repliesBehind(study, allTasks(study))) {
    const summary = replySummaryOf(study, call, reply);
    if (JSON.stringify(summary) !== JSON.stringify(usualSummary(reply))) unusual[places.get(reply) ?? -1] = summary;
  }
  return unusual;
}

/** A study must have been through `withheld`. `words` is empty unless the study is large. */
export function snapshotOf(studyOrVotes: StudyOrVotes, most = MOST_WORDS): { json: string; words: Words[] } {
  if (!(studyOrVotes instanceof Study)) return tableSnapshot(studyOrVotes, most);
  const spoken = studyOrVotes.record.entries.filter(
    (entry): entry is Spoken => "phase" in entry && entry.phase === "test",
  );
  const words = overflowOf(spoken.map(shortened), most);
  const { title, fingerprint, plan, notices, remarks, record } = withoutOverflow(studyOrVotes, words);
  const last = record.entries.at(-1);
  const entries = record.entries.map((entry) =>
    entry === last ? { ...shortened(entry), hash: last.hash } : shortened(entry),
  );
  const elsewhere = questionsIn(words);
  const unusual = unusualSummaries(studyOrVotes);
  return { json: JSON.stringify({ title, fingerprint, notices, remarks, plan, entries, unusual, elsewhere }), words };
}

/** `elsewhere` has, for each file of words, the ids of its questions. */
export function readSnapshot(json: string): { studyOrVotes: Study | Vote[]; elsewhere: string[][] } {
  const snapshot = JSON.parse(json) as Snapshot;
  if ("entries" in snapshot) {
    const { entries, unusual, elsewhere, ...parts } = snapshot;
    entries.forEach(
      (entry, place) => entry.type === "reply" && summaries.set(entry, unusual[place] ?? usualSummary(entry)),
    );
    return { studyOrVotes: new Study({ ...parts, record: recordOf(entries) }), elsewhere };
  }
  const fieldsOf = (row: unknown[]): [string, unknown][] =>
    ROW_FIELDS.map((name, index) => [name, name === "answer" ? row[index] : (row[index] ?? undefined)]);
  const asked = new Map(snapshot.asked);
  const studyOrVotes = snapshot.votes.map((row) => Object.fromEntries(fieldsOf(row)) as unknown as Vote);
  for (const vote of studyOrVotes) vote.asked = asked.get(vote.question);
  return { studyOrVotes, elsewhere: snapshot.elsewhere };
}

export function fromSnapshot(json: string): Study | Vote[] {
  return readSnapshot(json).studyOrVotes;
}
