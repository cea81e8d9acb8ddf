// What there is to score: a study, or anyone's table of votes. Either comes as plain rows too.
import { castOf, votesIn, type Debate, type Topic } from "../../debate/debate.js";
import type { Notes } from "../../debate/protocol.js";
import { CrowdsError } from "../../errors.js";
import { distinct, groupBy, sumOf, texts } from "../../lists.js";
import { anyOf, DEBATE, listOf, requireKind, STUDY, SUBJECT } from "../../options.js";
import { counted, listed, whole } from "../../phrases.js";
import { MAX_UNREAD } from "../../registered.js";
import { arrange, type Poll, type Vote } from "../../scoring/polls.js";
import { checkedVotes } from "../../scoring/tables/rows.js";
import type { Stopped } from "../../scoring/tables/stopped.js";
import { allTopics, isByFunction, replayed, testTopics } from "../replay.js";
import { isAmendment, namedRounds, requireStudyCrowd, seatsOf, Study } from "../study.js";

/** A study, or a table of votes. */
export type Subject = Study | readonly Vote[];

/** A vote, with the reply behind it and its protocol's notes. A planted mind has no reply, and nor has a carried vote. */
export type AnswerRow = Vote & {
  kind: string;
  reason: string;
  finish?: string;
  inputTokens?: number;
  outputTokens?: number;
  /** A control's round 0 is another crowd's call. Leave these out of a sum of tokens. */
  borrowed: boolean;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- only the user knows what their protocol notes
} & Record<string, any>;

export function studyOf(subject: Subject): Study | undefined {
  return subject instanceof Study ? subject : undefined;
}

export function unfinishedIn(study: Study, topics: Topic[]): Topic[] {
  return topics.filter((topic) => !replayed(study, topic).debate);
}

/** The amendments that still lack replies. They are left out of a score, and hold up no other crowd's. */
export function pendingAmendments(study: Study): string[] {
  const added = testTopics(study).filter(({ crowd }) => isAmendment(study, crowd));
  return distinct(unfinishedIn(study, added).map(({ crowd }) => crowd.name));
}

/** What the record lacks, by crowd, in words. Empty where it lacks nothing. How many calls a function will make is not known. */
export function describeLack(study: Study): string {
  const topics = unfinishedIn(study, allTopics(study));
  const inWords = (some: Topic[], what: string, sizeOf: (topic: Topic) => number): string => {
    const counts = [...groupBy(some, ({ crowd }) => crowd.name)].map(([name, own]) => ({
      name,
      count: sumOf(own, sizeOf),
    }));
    const total = sumOf(counts, ({ count }) => count);
    const parts = counts.flatMap(({ name, count }) => (count > 0 ? `${whole(count)} in crowd ${name}` : []));
    return total > 0 ? `${counted(total, what)}: ${listed(parts)}` : "";
  };
  const calls = inWords(
    topics.filter((topic) => !isByFunction(topic)),
    "call",
    (topic) => replayed(study, topic).lacks,
  );
  return texts(
    calls,
    inWords(topics.filter(isByFunction), "debate", () => 1),
  ).join("; and ");
}

/** What an unfinished study lacks. */
export function whyUnfinished(subject: Subject): string | undefined {
  const study = studyOf(subject);
  if (!study) return undefined;
  const planned = allTopics(study).filter(({ crowd }) => !isAmendment(study, crowd));
  if (study.questions.length > 0 && planned.every((topic) => replayed(study, topic).debate)) return undefined;
  const { size } = study.record.replies;
  const state = size === 0 ? "has not been run" : `is unfinished, with ${counted(size, "reply", "replies")} recorded`;
  return `This study ${state}, so there is no verdict. It lacks ${describeLack(study) || "its pilot's decision"}.`;
}

export function finishedDebates(study: Study): Debate[] {
  const why = whyUnfinished(study);
  if (why) throw new CrowdsError(`${why} Run it to make them.`);
  const pending = pendingAmendments(study);
  return testTopics(study).flatMap((topic) =>
    pending.includes(topic.crowd.name) ? [] : (replayed(study, topic).debate ?? []),
  );
}

export function isSimulated(subject: Subject): boolean {
  if (subject instanceof Study) return subject.plan.crowds.flatMap(seatsOf).some(({ simulate }) => simulate);
  return subject.some(({ simulated }) => simulated);
}

/** Rows from a script are read and checked as a file's are. */
export function tableOf(subject: Subject, stopped?: Stopped): readonly Vote[] {
  return subject instanceof Study ? votesOf(subject) : checkedVotes(subject, stopped);
}

/** Where every debate stopped before a round that a prediction names, last votes are carried that far. */
export function leastRoundIn(study: Study): (crowd: string) => number {
  return (crowd) => Math.max(0, ...namedRounds(study.plan, crowd));
}

/** One row for each vote of a finished study's test set, or of any debates. */
export function votesOf(source: Study | readonly Debate[]): Vote[] {
  requireKind("votesOf takes", anyOf(STUDY, listOf("a list of debates", DEBATE.fits)), source);
  if (!(source instanceof Study)) return votesIn(source);
  const votes = votesIn(finishedDebates(source), leastRoundIn(source));
  const { maxUnread = MAX_UNREAD } = source.plan;
  if (maxUnread < MAX_UNREAD) for (const vote of votes) if (vote.unread) vote.maxUnread = maxUnread;
  return votes;
}

/** One row for each crowd and question, with the members' votes by round. */
export function pollsOf(subject: Subject): Poll[] {
  requireKind("pollsOf takes", SUBJECT, subject);
  return arrange(tableOf(subject)).flatMap(({ polls }) => polls);
}

/** The notes on a step join those of the same mind's vote: in the step's round, or else in round 0. */
function notesFor({ turns }: Debate, { mind, round }: Vote): Notes {
  const own = turns.filter((turn) => turn.notes && turn.seat === mind && (turn.round ?? 0) === round);
  return Object.assign({}, ...own.map(({ notes }) => notes)) as Notes;
}

/** One row for each answer of a finished study's test set, with its model, kind, reason, raw text, tokens and notes. */
export function answersOf(study: Study): AnswerRow[] {
  requireKind("answersOf takes", STUDY, study);
  return castOf(finishedDebates(study), leastRoundIn(study)).map(({ vote, debate, reason, turn }) => {
    const { question, turns } = debate;
    const crowd = requireStudyCrowd(study, debate.crowd);
    // A member's vote that decides is in a row of its own already.
    const isOwnCall = turn && !vote.carried && (vote.role !== "decision" || turn.step !== undefined);
    const { call, reply } =
      (isOwnCall && replayed(study, { phase: "test", crowd, question }).behind[turns.indexOf(turn)]) || {};
    return Object.assign(vote, notesFor(debate, vote), isOwnCall && turn.notes, {
      kind: question.kind,
      reason,
      text: reply?.text,
      finish: reply?.finish,
      inputTokens: reply?.usage?.input,
      outputTokens: reply?.usage?.output,
      borrowed: call !== undefined && call.crowd !== crowd,
    });
  });
}
