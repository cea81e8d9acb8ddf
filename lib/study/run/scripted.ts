// Scripted minds, which always agree or never do. They show what a protocol asks before any real mind is paid.
import { requestHash } from "../../ask/providers/request.js";
import { placeOf, SAMPLE_DIGITS, slotOf } from "../../ask/record/entries.js";
import type { Call, Topic } from "../../debate/debate.js";
import { BrokenRule, ProtocolFault } from "../../debate/hold.js";
import type { Fields, FrozenProtocol, Plan, Talk } from "../../debate/plan.js";
import type { Answered, Sitting } from "../../debate/sitting.js";
import { transcriptOf } from "../../debate/transcript.js";
import { quoted } from "../../errors.js";
import { bytesIn, fingerprint, isSame } from "../../hash.js";
import { at, distinct, ensure, mapValues } from "../../lists.js";
import { listed } from "../../phrases.js";
import type { Question } from "../../questions/question.js";
import { ANSWER_KINDS } from "../../reading/kinds.js";
import { REGISTERED } from "../../registered.js";
import { fieldsOf, holdEach } from "./holding.js";
import { isByFunction, testTopics } from "../replay.js";
import { AsksOtherwise } from "./shelf.js";
import { drawQuestions, testQuestions, type Study } from "../study.js";

export const SCRIPTS = ["agree", "disagree"] as const;
export type Script = (typeof SCRIPTS)[number];

/** Lists of numbers take more tokens than prose does. */
export const BYTES_PER_TOKEN = 3;
/** Trials are repeated until about this many are compared, so that a protocol which tosses a coin is caught. */
const COMPARISONS = 24;
/** Among a trial's calls: the hash of how it ended, unless it threw. */
const END = "the decision";

export function assumedTokens({ prompts, peersSee, maxTokens = Infinity }: Talk): number {
  return Math.min(maxTokens, prompts || peersSee ? 200 : 50);
}

/** Frozen trials depend on these very words, and on `assumedTokens`. */
export function scriptedAnswer(call: Call, script: Script, tokens = assumedTokens(call.talk)): Answered {
  const { question, mind, talk, retoldFor = talk, step } = call;
  const kind = ANSWER_KINDS[talk.answerWith];
  const votes = kind.votes(question);
  const vote = at(votes, script === "agree" ? 0 : (mind.seat - 1) % votes.length);
  const text = `ANSWER: ${kind.written(question, vote)}\nReason: `.padEnd(BYTES_PER_TOKEN * tokens, "word ");
  return { vote, text, reason: (retoldFor.peersSee ?? step) ? text : "word ".repeat(REGISTERED.reasonWords).trim() };
}

/** A few questions, with the longest first. They are the same before and after a pilot, and as long as it may make them. */
export function trialQuestions(study: Study): Question[] {
  const { plan } = study;
  const { questions, pilot = REGISTERED.pilot } = plan;
  const doubled = { words: 2 * pilot.words, numbers: 2 * pilot.numbers };
  const all = "items" in questions ? questions.items : drawQuestions(plan, "trial", 2, questions.sizes ?? doubled);
  const sizeOf = ({ text, options }: Question): number => bytesIn(text + options.join());
  return distinct([all.reduce((longest, one) => (sizeOf(one) > sizeOf(longest) ? one : longest)), ...all.slice(0, 2)]);
}

export interface Trial {
  topic: Topic;
  script: Script;
  calls: Call[];
  /** Absent where the protocol threw, as one may that looks for words in a reply. */
  sitting?: Sitting;
}

/** Holds the debates that are functions' with scripted minds. `answerOf` may give a recorded answer in place of the script's. */
export async function tryOut(
  study: Study,
  all: Topic[],
  answerOf: (call: Call, script: Script) => Answered = scriptedAnswer,
  fields = fieldsOf,
): Promise<Trial[]> {
  const topics = all.filter(isByFunction);
  const trials: Trial[] = [];
  for (const script of SCRIPTS) {
    const own = topics.map((topic): Trial => ({ topic, script, calls: [] }));
    const answer = (call: Call, rank: number): Answered => {
      at(own, rank).calls.push(call);
      return answerOf(call, script);
    };
    const results = await Promise.allSettled(holdEach(study, topics, answer, fields));
    results.forEach((result, rank) => {
      if (result.status === "fulfilled") at(own, rank).sitting = result.value;
      else if (!(result.reason instanceof ProtocolFault && at(own, rank).calls.length > 0)) throw result.reason;
    });
    trials.push(...own);
  }
  return trials;
}

type Outline = NonNullable<FrozenProtocol["trials"]>;

function outlineOf(trials: Trial[], crowd: string): Outline {
  const outline: Outline = {};
  for (const { topic, script, calls, sitting } of trials.filter(({ topic }) => topic.crowd.name === crowd)) {
    const hashes = calls.map((call) => [`the call of ${placeOf({ ...slotOf(call), crowd })}`, requestHash(call)]);
    const notes = sitting && transcriptOf(sitting).turns.map((turn) => fingerprint(turn.notes ?? null));
    const end = sitting ? [[END, fingerprint([sitting.decision ?? null, notes?.sort()])]] : [];
    const entries = [...hashes, ...end].map(([name = "", hash = ""]) => [name, hash.slice(0, SAMPLE_DIGITS)] as const);
    outline[`question ${topic.question.id}, where scripted minds ${script}`] = Object.fromEntries(entries);
  }
  return outline;
}

/** A trial that threw before may go further now, so that such a fault can be mended. */
function firstDifference(before: Outline, now: Outline): string | undefined {
  for (const [trial, was] of Object.entries(before)) {
    const is = now[trial] ?? {};
    const names = END in was ? [...Object.keys(is), ...Object.keys(was)] : Object.keys(was);
    const name = [...names.filter((one) => one !== END), ...names].find((one) => was[one] !== is[one]);
    if (name) return `${name} ${!was[name] ? "is new" : !is[name] ? "is gone" : "differs"} (on ${trial})`;
  }
  return undefined;
}

export interface Tried {
  /** By crowd. */
  protocols: Map<string, FrozenProtocol>;
  calls: Call[];
}

/** What each function does, as a plan freezes it. It refuses one that is not the same twice, or not the one that froze. */
export async function tryProtocols(study: Study): Promise<Tried> {
  const topics = testTopics(study, trialQuestions(study));
  const read = new Map<string, Set<string | symbol>>();
  const watched = (_: Study, topic: Topic): Fields =>
    new Proxy(fieldsOf(study, topic), {
      get(fields, name) {
        ensure(read, topic.crowd.name, () => new Set()).add(name);
        return Reflect.get(fields, name) as unknown;
      },
    });
  const trials = await tryOut(study, topics, scriptedAnswer, watched);
  const repeats: Trial[][] = [];
  while (repeats.length * SCRIPTS.length * trialQuestions(study).length < COMPARISONS)
    repeats.push(await tryOut(study, topics));
  const protocols = new Map<string, FrozenProtocol>();
  for (const crowd of study.plan.crowds) {
    const { name, protocol: frozen } = crowd;
    if (!frozen) continue;
    const outline = outlineOf(trials, name);
    const [unsteady] = repeats.flatMap((again) => firstDifference(outline, outlineOf(again, name)) ?? []);
    if (unsteady)
      throw new BrokenRule(
        `The protocol of crowd ${name} is not the same twice, so a rerun would pay again: ${unsteady}. ` +
          "In place of Math.random or the clock, use the `random` that it is given.",
      );
    const names = [...(read.get(name) ?? [])];
    const questions = names.length > 0 ? testQuestions(study) : [];
    const given = Object.fromEntries(
      questions.map((question) => [question.id, fieldsOf(study, { phase: "test", crowd, question })]),
    );
    const used = (own: Fields): Fields =>
      Object.fromEntries(Object.entries(own).filter(([field]) => names.includes(field)));
    const fields = names.length > 0 ? mapValues(given, used) : undefined;
    if (frozen.trials && !study.plan.draft) requireFrozen(frozen, outline, fields);
    else {
      requireFields(name, names, Object.values(given));
      requirePredicted(study.plan, name, trials);
    }
    const usesKey = trials.some(({ topic, sitting }) => topic.crowd === crowd && sitting?.usesKey) || undefined;
    protocols.set(name, { text: String(study.protocols.get(name)), trials: outline, fields, usesKey });
  }
  return { protocols, calls: trials.flatMap(({ calls }) => calls) };
}

/** A field that no question has would put "undefined" in a paid prompt. Promises and JSON look for names of their own. */
function requireFields(crowd: string, read: (string | symbol)[], all: Fields[]): void {
  const names = read.filter((name) => typeof name === "string" && name !== "then" && name !== "toJSON");
  const absent = names.find((name) => !all.some((fields) => name in fields));
  if (absent !== undefined)
    throw new BrokenRule(
      `The protocol of crowd ${crowd} reads the field ${quoted(String(absent))}, but \`question.fields\` has ${listed(distinct(all.flatMap(Object.keys))) || "none"}. ` +
        "A passage or context is joined to the question's text, unless questions.fields.question names the question's own field.",
    );
}

/** A prediction may name only a round, or a decision, that the protocol comes to. A trial that threw shows nothing. */
function requirePredicted({ predictions = {} }: Plan, crowd: string, trials: Trial[]): void {
  const sittings = trials.filter(({ topic }) => topic.crowd.name === crowd).map(({ sitting }) => sitting);
  if (!sittings.every((sitting) => sitting !== undefined)) return;
  const lastRound = Math.max(...sittings.map((sitting) => sitting.debate().answers.length - 1));
  for (const [name, { of, minus }] of Object.entries(predictions))
    for (const { round = 0, measure } of [of, minus ?? of].filter((quantity) => quantity.crowd === crowd)) {
      const lead = `Prediction ${name} can't be scored: on scripted minds, the protocol of crowd ${crowd}`;
      if (round > lastRound)
        throw new BrokenRule(`${lead} ends by round ${lastRound}. Leave \`round\` out, to take the last.`);
      if (measure === "decision" && !sittings.some(({ decision }) => decision))
        throw new BrokenRule(`${lead} returns no decision.`);
    }
}

function requireFrozen(
  { trials = {}, fields: before = {} }: FrozenProtocol,
  outline: Outline,
  fields: FrozenProtocol["fields"],
): void {
  const difference = firstDifference(trials, outline);
  if (difference) throw new AsksOtherwise(difference);
  for (const [id, was] of Object.entries(before))
    for (const name of Object.keys(was))
      if (!isSame(was[name], fields?.[id]?.[name]))
        throw new AsksOtherwise(`the field ${name} of question ${id} has changed`);
}
