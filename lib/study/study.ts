// A study: its plan, and all that has been recorded under it.
import type { Route } from "../ask/providers/route.js";
import { withoutKeys } from "../ask/providers/secrets.js";
import type { Slot } from "../ask/record/entries.js";
import type { StudyRecord } from "../ask/record/record.js";
import type { Crowd, Fields, Mind, Plan } from "../debate/plan.js";
import type { Protocol } from "../debate/protocol.js";
import { CrowdsError, quoted } from "../errors.js";
import { at, ensure, fixed } from "../lists.js";
import { generateQuestions } from "../questions/generate.js";
import type { PilotDecision } from "../questions/pilot.js";
import type { Question, Sizes } from "../questions/question.js";
import { ANSWER_KINDS } from "../reading/kinds.js";
import type { Quantity } from "../scoring/measures.js";
import { sidesOf, type Predictions } from "../scoring/predictions.js";
import type { Secret } from "../secret.js";
import type { Folder } from "./file/file.js";

/** What a crowd needs in order to make calls, and what the record never holds. */
export interface Access {
  /** One for each seat. */
  routes: Route[];
  calibration?: { path: string; text?: Secret<string> };
}

/** All that ties a study to its author's machine. A study in a page has none. */
export interface Setup {
  folder: Folder;
  budget?: number;
  access: Map<string, Access>;
  /** By question, the question file's other fields. */
  fields: Map<string, Fields>;
  /** The folders of the studies whose replies it may take, as its settings name them. */
  reuse: string[];
  /** The SHA-256 of each calibration that is said to be public. */
  publicCalibrations: string[];
}

const INSPECT = Symbol.for("nodejs.util.inspect.custom");

/** A study, as `openStudy` gives it. */
export class Study {
  title = "";
  /** The frozen plan's fingerprint. Undefined until the plan freezes. */
  fingerprint?: string;
  /** @internal The frozen plan, where there is one. Its crowds include the amendments, made or still to be made. */
  plan!: Plan;
  /** @internal */
  record!: StudyRecord;
  /** @internal What its files leave in doubt. */
  notices: string[] = [];
  /** @internal What its author says of it, for the methods. */
  remarks?: { task?: string; caveats?: string[]; predictions?: Predictions };
  /** @internal */
  setup?: Setup;

  /** @internal By crowd, the functions of a study that was declared in code. */
  protocols: Map<string, Protocol>;

  /** @internal */
  constructor(
    parts: Omit<Study, "questions" | "decision" | "protocols" | "toJSON" | typeof INSPECT> & {
      protocols?: Map<string, Protocol>;
    },
  ) {
    Object.assign(this, parts);
    this.protocols = parts.protocols ?? new Map<string, Protocol>();
  }

  /** The test set, whose questions no cell can change. It is empty until the pilot, if there is one, has set its sizes. */
  get questions(): Question[] {
    return [...testQuestions(this)];
  }

  /** What the pilot decided. Undefined where there is no pilot, or it has not been run. */
  get decision(): PilotDecision | undefined {
    return this.record.decision && { ...this.record.decision };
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

const drawn = new WeakMap<Plan, Map<string, Question[]>>();

/** Generated questions, as this plan asks them. Each set is drawn only once. */
export function drawQuestions(plan: Plan, seed: number | string, count: number, { words, numbers }: Sizes): Question[] {
  const sets = drawn.get(plan) ?? new Map<string, Question[]>();
  drawn.set(plan, sets);
  return ensure(sets, [seed, count, words, numbers].join(), () =>
    generateQuestions({ seed, count, words, numbers }).map((question) =>
      fixed(ANSWER_KINDS[plan.answerWith].pose(question)),
    ),
  );
}

/** None until the pilot has decided, unless sizes are assumed. */
export function testQuestions(study: Study, assumed?: Sizes): Question[] {
  const { questions } = study.plan;
  if ("items" in questions) return fixed(questions.items);
  const sizes = questions.sizes ?? study.record.decision ?? assumed;
  return sizes ? drawQuestions(study.plan, questions.seed, questions.count, sizes) : [];
}

export function setupOf(study: Study): Setup {
  if (!study.setup) throw new CrowdsError("This needs the study's own folder, which a page doesn't have.");
  return study.setup;
}

export function accessOf(study: Study, crowd: Crowd): Access {
  const access = setupOf(study).access.get(crowd.name);
  if (!access) throw new CrowdsError(`Crowd ${crowd.name} is not in study.yaml.`);
  return access;
}

export function routeOf(study: Study, crowd: Crowd, mind: Mind): Route {
  return at(accessOf(study, crowd).routes, mind.seat - 1);
}

export function crowdOf(study: Study, name: string): Crowd | undefined {
  return study.plan.crowds.find((crowd) => crowd.name === name);
}

/** The members, and then the judge. */
export function seatsOf({ minds, judge }: Crowd): Mind[] {
  return judge ? [...minds, judge] : minds;
}

export function mindOf(study: Study, slot: Slot): Mind | undefined {
  const crowd = crowdOf(study, slot.crowd);
  return crowd && (crowd.minds[slot.mind - 1] ?? crowd.judge);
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

/** A crowd that was not in the plan when it froze. */
export function isAmendment(study: Study, crowd: Crowd): boolean {
  return study.record.frozen?.plan.crowds.every(({ name }) => name !== crowd.name) ?? false;
}

/** The text that a crowd's protocol froze with, where that is no longer its text. Trials can't show all that an edit does. */
export function formerText(study: Study, crowd: Crowd): string | undefined {
  const { frozen, amendments } = study.record;
  const crowds = [...(frozen?.plan.crowds ?? []), ...amendments.map((made) => made.crowd)];
  const text = crowds.find(({ name }) => name === crowd.name)?.protocol?.text;
  const shown = text && withoutKeys(text);
  return shown === crowd.protocol?.text ? undefined : shown;
}

export function unfrozenCrowds(study: Study): Crowd[] {
  const { frozen, amendments } = study.record;
  const isMade = (crowd: Crowd): boolean => amendments.some((made) => made.crowd.name === crowd.name);
  return study.plan.crowds.filter((crowd) => !frozen || (isAmendment(study, crowd) && !isMade(crowd)));
}

/** The SHA-256 of data/local/stand-in.md, which is this project's own. */
export const OUR_STAND_IN = "cb2923c44cba9e5940028ea2078c65ebf32187b8ad4377a016061c471cd33df3";

/** A crowd that takes over another's replies has its calibration too, so this covers all who hear them. */
export function isPrivate(study: Study, { calibration }: Crowd): boolean {
  return !!calibration && ![OUR_STAND_IN, ...(study.setup?.publicCalibrations ?? [])].includes(calibration.sha256);
}
