// A study is a plan, together with all that has been recorded under it.
import type { ReplyCache } from "../ask/cache.js";
import type { Route } from "../ask/providers/route.js";
import { slotKey, type Reply } from "../ask/record/entries.js";
import type { Call, DebateTask } from "../debate/calls.js";
import { seatsOf, type Crowd, type Mind } from "../debate/design.js";
import { ANSWER_KINDS } from "../debate/reading/kinds.js";
import { REGISTERED_READER, type Reader } from "../debate/reading/reply.js";
import { rebuildFromSlots, roundsOfTalk } from "../debate/registered.js";
import { DebateState, type ReplyLookup } from "../debate/state.js";
import type { Vote } from "../debate/votes.js";
import { CrowdsError, quoted } from "../errors.js";
import { at, countOf, deepFreeze, ensure, range, sumOf } from "../lists.js";
import { generateQuestions } from "../questions/generate.js";
import type { PilotDecision } from "../questions/pilot.js";
import type { Question, Sizes } from "../questions/question.js";
import type { Secret } from "../secret.js";
import type { Plan } from "./plan.js";
import { sidesOf, type Quantity } from "./predictions.js";
import type { StudyRecord } from "./record.js";

/** What a crowd needs in order to make calls. None of it is ever recorded. */
export interface Access {
  /** One for each seat. */
  routes: Route[];
  calibration?: { path: string; text?: Secret<string> };
}

/** What a study needs in order to make calls. A study in a page has none, and neither has one opened from its record alone. */
export interface Setup {
  budget?: number;
  /** By crowd. */
  access: Map<string, Access>;
}

const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/** A study, as `openStudy` gives it. */
export class Study {
  title = "";
  /** The frozen plan's fingerprint. Undefined until the plan freezes. */
  fingerprint?: string;
  /**
   * @internal The frozen plan, or the plan that will freeze. Its crowds include those that were added later, as
   * amendments.
   */
  plan!: Plan;
  /** @internal */
  record!: StudyRecord;
  /** @internal Its folder's cache, which holds its record. A study in a page has none. */
  cache?: ReplyCache<StudyRecord>;
  /** @internal */
  setup?: Setup;
  /** @internal Reads its new replies. */
  readonly reader: Reader = REGISTERED_READER;

  /** @internal */
  constructor(parts: Pick<Study, "title" | "fingerprint" | "plan" | "record" | "cache" | "setup">) {
    Object.assign(this, parts);
  }

  /** The test set, whose questions no cell can change. It is empty until the pilot, if there is one, has set its sizes. */
  get questions(): Question[] {
    return [...testQuestions(this)];
  }

  /** What the pilot decided. Undefined where there is no pilot, or it has not been run. */
  get decision(): PilotDecision | undefined {
    return this.record.decision && { ...this.record.decision };
  }

  // extras/study.ts overrides the next five methods, for crowds that depart from the registered debate.

  /** @internal A debate in which nobody has been asked yet. */
  startDebate(task: DebateTask): DebateState {
    return new DebateState(this.plan, task);
  }

  /** @internal A past debate, from the given replies. Undefined where the record doesn't say what its calls were. */
  rebuild(task: DebateTask, lookUp: ReplyLookup): DebateState | undefined {
    return rebuildFromSlots(this.startDebate(task), lookUp);
  }

  /** @internal What the other minds in a call's debate hear as the reason for its reply. */
  reasonHeard(_call: Call, reply: Reply): string {
    return reply.reason;
  }

  /** @internal How many of a debate's calls are still to be made. Undefined where only its protocol knows. */
  callsLeft(task: DebateTask): number | undefined {
    return emptySlots(this, task);
  }

  /** @internal Whether the record has every reply of a debate. */
  hasFinished(task: DebateTask): boolean {
    return emptySlots(this, task) === 0;
  }

  /** @internal Printing a study shows only this. Its record may hold a private crowd's words, or an old plan's key. */
  toJSON(): object {
    const { title, fingerprint, plan, questions, decision } = this;
    return { title, fingerprint, crowds: plan.crowds.map(({ name }) => name), questions: questions.length, decision };
  }

  /** @internal */
  [INSPECT](): object {
    return this.toJSON();
  }
}

/** The two parts of a study from which its debates follow. */
export interface PlanAndRecord {
  plan: Plan;
  record: StudyRecord;
}

const drawn = new WeakMap<Plan, Map<string, Question[]>>();

/** Generated questions, as this plan asks them. Each set is drawn only once. */
export function drawQuestions(plan: Plan, seed: number | string, count: number, { words, numbers }: Sizes): Question[] {
  const sets = drawn.get(plan) ?? new Map<string, Question[]>();
  drawn.set(plan, sets);
  return ensure(sets, [seed, count, words, numbers].join(), () =>
    generateQuestions({ seed, count, words, numbers }).map((question) =>
      deepFreeze(ANSWER_KINDS[plan.answerWith].pose(question)),
    ),
  );
}

/** The test set. It is empty until the pilot has decided its sizes, unless the caller assumes some. */
export function testQuestions(study: PlanAndRecord, assumed?: Sizes): Question[] {
  const { questions } = study.plan;
  if ("items" in questions) return deepFreeze(questions.items);
  const sizes = questions.sizes ?? study.record.decision ?? assumed;
  return sizes ? drawQuestions(study.plan, questions.seed, questions.count, sizes) : [];
}

export function cacheOf(study: Study): ReplyCache<StudyRecord> {
  const { cache } = study;
  if (!cache) throw new CrowdsError("This needs the study's own folder, which a page doesn't have.");
  return cache;
}

export function accessOf(study: Study, crowd: Crowd): Access {
  const access = study.setup?.access.get(crowd.name);
  if (!access)
    throw new CrowdsError(`Crowd ${crowd.name} can't be called, since the folder has no study.yaml that lists it.`);
  return access;
}

export function routeOf(study: Study, crowd: Crowd, mind: Mind): Route {
  return at(accessOf(study, crowd).routes, mind.seat - 1);
}

export function crowdOf(study: Study, name: string): Crowd | undefined {
  return study.plan.crowds.find((crowd) => crowd.name === name);
}

/** What the plan's predictions measure of a crowd. */
export function predictedOf({ predictions = {} }: Plan, crowd: string): Quantity[] {
  const sides = Object.values(predictions).flatMap(sidesOf);
  return sides.filter((side) => side.crowd === crowd);
}

/** The rounds of a crowd that the plan's predictions name. */
export function namedRounds(plan: Plan, crowd: string): number[] {
  return predictedOf(plan, crowd).flatMap(({ round }) => round ?? []);
}

export function requireStudyCrowd(study: Study, name: string): Crowd {
  const crowd = crowdOf(study, name);
  if (crowd) return crowd;
  const names = study.plan.crowds.map((one) => one.name);
  throw new CrowdsError(`There is no crowd ${quoted(name)}. The crowds are: ${names.join(", ")}.`);
}

/** Whether a crowd was added after the plan froze. */
export function isAmendment(study: Study, crowd: Crowd): boolean {
  return study.record.frozen?.plan.crowds.every(({ name }) => name !== crowd.name) ?? false;
}

export function unfrozenCrowds(study: Study): Crowd[] {
  const { frozen, amendments } = study.record;
  const isMade = (crowd: Crowd): boolean => amendments.some((made) => made.crowd.name === crowd.name);
  return study.plan.crowds.filter((crowd) => !frozen || (isAmendment(study, crowd) && !isMade(crowd)));
}

/** A study, or a table of votes. */
export type StudyOrVotes = Study | readonly Vote[];

export function studyOf(studyOrVotes: StudyOrVotes): Study | undefined {
  return studyOrVotes instanceof Study ? studyOrVotes : undefined;
}

export function isSimulated(studyOrVotes: StudyOrVotes): boolean {
  if (studyOrVotes instanceof Study) return studyOrVotes.plan.crowds.flatMap(seatsOf).some(({ simulate }) => simulate);
  return studyOrVotes.some(({ simulated }) => simulated);
}

/** How many calls of a debate in the registered rounds have no reply yet, from the round `from` on. */
export function emptySlots({ plan, record }: PlanAndRecord, task: DebateTask, from = 0): number {
  const { phase, crowd, question } = task;
  const isEmpty = (round: number, { seat }: Mind): boolean =>
    !record.replies.has(slotKey({ phase, crowd: crowd.name, question: question.id, round, mind: seat }));
  const rounds = range(roundsOfTalk(plan, task) + 1).slice(from);
  return sumOf(rounds, (round) => countOf(crowd.minds, (mind) => isEmpty(round, mind)));
}
