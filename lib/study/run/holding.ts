// Holds a study's debates, each by its crowd's protocol, with whoever answers.
import { debateKey, placeOf, slotOf, type Entry, type Held } from "../../ask/record/entries.js";
import { keepsChat, type Call, type Topic } from "../../debate/debate.js";
import { hold } from "../../debate/hold.js";
import type { Fields } from "../../debate/plan.js";
import { inTurn, type Protocol } from "../../debate/protocol.js";
import { inRounds } from "../../debate/rounds.js";
import { isFirstAnswer, Sitting, type Answered, type Borrows } from "../../debate/sitting.js";
import { askingOf, isSameDebate, transcriptOf, type Transcript } from "../../debate/transcript.js";
import { CrowdsError } from "../../errors.js";
import { isSame } from "../../hash.js";
import { at, ensure } from "../../lists.js";
import { listed } from "../../phrases.js";
import { heardAs, isByFunction, pilotDecision, pilotTopics, testTopics } from "../replay.js";
import { AsksOtherwise, type Shelf } from "./shelf.js";
import { crowdOf, testQuestions, type Study } from "../study.js";
import { listsFrozenAsText } from "../upgrade.js";

/** `rank` is the debate's place in line. */
export type Answerer = (call: Call, rank: number) => Answered | Promise<Answered>;

/** The record has no reply to a call. */
class Unanswered extends CrowdsError {
  constructor(call: Call) {
    super(`The record has no reply for ${placeOf(slotOf(call))}.`);
  }
}

export function fromShelf(shelf: Shelf): Answerer {
  return (call) => {
    const reply = shelf.find(call);
    if (!reply) throw new Unanswered(call);
    return heardAs(shelf.study, call, reply);
  };
}

/** No command ever runs a study's code, so only the notebook or script that declares it has its functions. */
export function requireFunctions(study: Study): void {
  const { plan, protocols } = study;
  const names = plan.crowds.filter(({ name, protocol }) => protocol && !protocols.has(name)).map(({ name }) => name);
  if (names.length > 0)
    throw new CrowdsError(
      `This study needs the notebook or script that declares it, since the protocol of ${listed(names)} is a function there. ` +
        "Use runDebates or estimate on what declareStudy gives.",
    );
}

export function fieldsOf(study: Study, { crowd, question }: Topic): Fields {
  const frozen = crowd.protocol?.fields?.[question.id] ?? {};
  const today = study.setup?.fields.get(question.id) ?? {};
  return structuredClone({ ...frozen, ...today, ...(!study.plan.draft && listsFrozenAsText(frozen, today)) });
}

/** Where the origin is a function's, a first answer is taken over if it is asked in the same words, with no chat before it. */
function borrowsFrom(origin: Transcript | undefined, isChat: boolean): Borrows {
  return (seat, turn) => {
    const own = origin?.turns.filter((line) => line.seat === seat) ?? [];
    const line = own.slice(0, isChat ? 1 : undefined).find(({ round, step, hears }) => round === 0 && !step && !hears);
    return !!origin && !!line && isFirstAnswer(turn, askingOf(origin, line, []));
  };
}

/** All debates start at once, so none waits for another's round. Earlier ones go first, so a question's calls stay together. */
export function holdEach(study: Study, topics: Topic[], answer: Answerer, fields = fieldsOf): Promise<Sitting>[] {
  const { plan, record, protocols } = study;
  const ranks = new Map(topics.map(({ crowd, question }, rank) => [debateKey(crowd.name, question.id), rank]));
  const started = new Map<number, Promise<Sitting>>();
  const originOf = async ({ crowd, question }: Topic): Promise<Borrows | undefined> => {
    const origin = crowdOf(study, crowd.startFrom ?? "");
    if (!origin?.protocol) return undefined;
    const key = debateKey(origin.name, question.id);
    const rank = ranks.get(key);
    const transcript = rank === undefined ? record.debates.get(key) : transcriptOf(await start(rank));
    return borrowsFrom(transcript, keepsChat(plan, origin));
  };
  const start = (rank: number): Promise<Sitting> =>
    ensure(started, rank, async () => {
      const topic = at(topics, rank);
      const own = isByFunction(topic) ? protocols.get(topic.crowd.name) : undefined;
      const protocol: Protocol = own ?? (({ ask }) => inTurn(inRounds(plan, topic), ask));
      const sitting = new Sitting(plan, topic, await originOf(topic));
      return hold(
        sitting,
        protocol,
        (call) => answer(call, rank),
        own && { fields: fields(study, topic), isInStudy: true },
      );
    });
  return topics.map((_, rank) => start(rank));
}

/** The entry for a debate that a function has held, unless the record has it already. */
function entryFor({ record }: Study, sitting: Sitting): Held | undefined {
  const { crowd, question } = sitting.topic;
  const transcript = transcriptOf(sitting);
  const known = record.debates.get(debateKey(crowd.name, question.id));
  if (known && !record.isDraft && !isSameDebate(known, transcript))
    throw new AsksOtherwise(`on question ${question.id}, crowd ${crowd.name} has other calls, notes or decision`);
  const entry: Held = { type: "debate", crowd: crowd.name, question: question.id, ...transcript };
  return known && (!record.isDraft || isSame({ ...known, time: undefined, hash: undefined }, entry))
    ? undefined
    : entry;
}

/**
 * Runs the functions against the replies at hand, and keeps their debates in the memory of the shelf's study.
 * Gives the crowds of a draft whose function no longer holds some debate as it was recorded.
 */
export async function holdFromShelf(shelf: Shelf): Promise<Set<string>> {
  const { study } = shelf;
  const edited = new Set<string>();
  const { debates, isDraft } = study.record;
  const topics = testTopics(study).filter(({ crowd }) => study.protocols.has(crowd.name));
  for (const [index, result] of (await Promise.allSettled(holdEach(study, topics, fromShelf(shelf)))).entries()) {
    const { crowd, question } = at(topics, index);
    const key = debateKey(crowd.name, question.id);
    if (result.status === "fulfilled") {
      const entry = entryFor(study, result.value);
      if (entry && debates.has(key)) edited.add(crowd.name);
      if (entry) debates.set(key, entry);
    } else if (!(result.reason instanceof Unanswered)) throw result.reason;
    else if (debates.delete(key)) {
      if (!isDraft) throw new AsksOtherwise(`it makes a new call. ${result.reason.message.slice(0, -1)}`);
      edited.add(crowd.name);
    }
  }
  return edited;
}

export interface Goal {
  until: "pilot" | "test";
  /** Stop after this many test questions. */
  limit?: number;
}

/** Who answers a run's calls, and where its entries go. */
export interface Venue {
  answer: Answerer;
  append: (entry: Entry) => void;
  /** Is told why a debate ended early. */
  failed: (error: unknown) => void;
  ended?: (sitting: Sitting) => void;
}

/** The pilot, its decision, and then the test set. */
export async function proceed(study: Study, { until, limit }: Goal, venue: Venue): Promise<void> {
  const { answer, append, failed, ended } = venue;
  const keep = (sitting: Sitting): void => {
    const entry = isByFunction(sitting.topic) && entryFor(study, sitting);
    if (entry) append(entry);
    ended?.(sitting);
  };
  const holdAll = (topics: Topic[]): Promise<unknown> =>
    Promise.all(holdEach(study, topics, answer).map((sitting) => sitting.then(keep).catch(failed)));
  const { record } = study;
  await holdAll(pilotTopics(study));
  const decision = record.decision ? undefined : pilotDecision(study);
  // A draft's edits may change what its pilot decides, so that is worked out whenever it is opened.
  if (decision && record.isDraft) record.decision = decision;
  else if (decision) append({ type: "pilot", decision });
  if (until === "test") await holdAll(testTopics(study, testQuestions(study).slice(0, limit)));
}
