// Before a plan freezes, each model is tried: does it answer, as itself, with reasoning off, and hear the whole of a long prompt?
import { dialectOf } from "../../ask/providers/dialects.js";
import { TRUE_NAMES } from "../../ask/providers/names.js";
import { isRefusal } from "../../ask/providers/outcome.js";
import { bytesOf, capOf, publicRequest } from "../../ask/providers/request.js";
import type { Reply } from "../../ask/record/entries.js";
import { FLAGS, flagsOf, isOtherModel, SHORT_BYTES } from "../../ask/record/flags.js";
import { LARGER_CONTEXT, Stuck, WAYS_PAST_REASONING } from "../../ask/retry.js";
import type { Call, Topic } from "../../debate/debate.js";
import { calibrationOf } from "../../debate/messages.js";
import { talkOf, type Crowd, type Mind, type Plan } from "../../debate/plan.js";
import type { Answered } from "../../debate/sitting.js";
import { CrowdsError, messageOf } from "../../errors.js";
import { fingerprint } from "../../hash.js";
import { at, distinct, groupBy, range, texts } from "../../lists.js";
import { whole } from "../../phrases.js";
import type { Question } from "../../questions/question.js";
import { WORDS } from "../../questions/words.js";
import { REGISTERED } from "../../registered.js";
import { isByFunction, testTopics, walk } from "../replay.js";
import { BYTES_PER_TOKEN, scriptedAnswer, trialQuestions, tryOut } from "./scripted.js";
import { drawQuestions, routeOf, seatsOf, unfrozenCrowds, type Study } from "../study.js";

/** A long prompt is sent twice, the second time with this many more words. A server that cuts it counts no more tokens. */
const MORE_WORDS = 100;
/** A larger cap is room for thinking, which no other mind hears. */
const MOST_TOKENS_IN_A_REPLY = 8000;
/** Every context holds more tokens than this, so a long prompt that is counted as fewer was not counted at all. */
const LEAST_REAL_COUNT = 256;

function problemOf(reply: Reply, mind: Mind): string | undefined {
  if (isRefusal(reply.finish)) return `${mind.model} refused its probe, so nothing is known of how it answers.`;
  const model = dialectOf(mind.dialect)?.swaps?.[mind.model] ?? reply.model;
  if (isOtherModel({ model }, mind)) {
    const known = TRUE_NAMES.has(model ?? "") ? `, which is ${TRUE_NAMES.get(model ?? "")},` : "";
    return `${mind.model} was asked for, and ${model}${known} answers. Name another model, or accept this one, as a declared deviation, with \`answersAs: ${model}\`.`;
  }
  if (reply.reasoning && !mind.reasoning)
    return `${mind.model} reasons, and reasoning must be off. ${WAYS_PAST_REASONING}`;
  if (reply.reasoning && reply.finish === "length" && reply.vote === null)
    return `${mind.model} spent its whole cap on reasoning, and gave no answer. Lower its effort or raise \`maxTokens\`, or leave it out.`;
  return undefined;
}

/** Of one probe's replies: one, or a long one and a longer. */
function problemAmong(replies: Reply[], mind: Mind): string | undefined {
  const [long, longer] = replies.map(({ usage }) => usage?.input);
  const cut = `${mind.model}'s server cuts a prompt as long as this study's may be: it counted ${whole(longer ?? 0)} tokens, however many were sent. ${LARGER_CONTEXT}`;
  return texts(
    ...replies.map((reply) => problemOf(reply, mind)),
    long && longer && longer - long < MORE_WORDS / 2 && cut,
  )[0];
}

/** A real counting question, since an easy one may draw no reasoning. No numeric seed gives this one. */
export function probeQuestion(plan: Plan): Question {
  return { ...at(drawQuestions(plan, "probe", 2, REGISTERED.pilot), 1), id: "probe" };
}

export function probeOf({ plan }: Study, crowd: Crowd, mind: Mind): Call {
  const topic: Topic = { phase: "probe", crowd: { ...crowd, calibration: undefined }, question: probeQuestion(plan) };
  return { ...topic, round: 0, mind, talk: talkOf(plan, crowd), heard: [] };
}

/** Minds whose probes are alike share one. In a draft, an edit to the wording calls for no new one. */
export function probed(study: Study, { crowd, mind }: Pick<Call, "crowd" | "mind">): string {
  const request = study.plan.draft ? mind.request : publicRequest(probeOf(study, crowd, mind));
  return fingerprint([routeOf(study, crowd, mind).provider.name, request]);
}

function sizeOf(call: Call): number {
  return bytesOf(publicRequest(call), calibrationOf(call));
}

/** The probe, padded to the tokens of this call, and with its calibration. */
function asLongAs(study: Study, longest: Call): Call[] {
  const plain = { ...probeOf(study, longest.crowd, longest.mind), crowd: longest.crowd };
  const words = Math.max(0, Math.ceil((sizeOf(longest) - sizeOf(plain)) / BYTES_PER_TOKEN));
  return [words, words + MORE_WORDS].map((count, index) => ({
    ...plain,
    question: { ...plain.question, id: `probe-${index + 1}` },
    tell: `Ignore this list: ${range(count)
      .map((place) => at(WORDS, place % WORDS.length))
      .join(" ")}.`,
  }));
}

/** The calls of the study's longest debates, with scripted replies of two lengths. */
export interface LongCalls {
  /** Every reply runs to its token cap. */
  atCap: Call[];
  usual: Call[];
}

function callsWith(study: Study, tokensOf: (call: Call) => number | undefined, ofFunctions: Call[]): Call[] {
  const topics = testTopics(study, trialQuestions(study).slice(0, 1)).filter((topic) => !isByFunction(topic));
  const answer = (call: Call): Answered => scriptedAnswer(call, "disagree", tokensOf(call));
  return [
    ...topics.flatMap((topic) => walk(study, topic, answer)?.taken.map(({ call }) => call) ?? []),
    ...ofFunctions,
  ];
}

function tokensAtCap({ mind }: Call): number {
  return Math.min(capOf(mind), MOST_TOKENS_IN_A_REPLY);
}

/** The calls that a study's functions make. */
export async function longCallsOfFunctions(study: Study): Promise<LongCalls> {
  const topics =
    study.protocols.size > 0 && unfrozenCrowds(study).length > 0 ? testTopics(study, trialQuestions(study)) : [];
  const callsOf = async (tokensOf: (call: Call) => number | undefined): Promise<Call[]> => {
    const trials = await tryOut(study, topics, (call, script) => scriptedAnswer(call, script, tokensOf(call)));
    return trials.flatMap(({ calls }) => calls);
  };
  return { atCap: await callsOf(tokensAtCap), usual: await callsOf(() => undefined) };
}

/** One model's probe: a short call, or a long one and a longer. */
export interface Probe {
  calls: Call[];
  /** A probe of the usual length, for a server that refuses `calls` as too long, or doesn't count tokens. Empty if it has passed. */
  shorter?: Call[];
}

/** The probes that the unfrozen crowds' minds have yet to pass. */
export function probesDue(study: Study, ofFunctions: LongCalls = { atCap: [], usual: [] }): Probe[] {
  const crowds = unfrozenCrowds(study);
  const byProbe = (calls: Call[]): Map<string, Call[]> =>
    groupBy(
      calls.filter(({ crowd }) => crowds.includes(crowd)),
      (call) => probed(study, call),
    );
  const atCap = byProbe(callsWith(study, tokensAtCap, ofFunctions.atCap));
  const usual = byProbe(callsWith(study, () => undefined, ofFunctions.usual));
  const plain = crowds.flatMap((crowd) =>
    seatsOf(crowd).flatMap((mind) => (mind.simulate ? [] : probeOf(study, crowd, mind))),
  );
  return [...groupBy(plain, (call) => probed(study, call))].flatMap(([key, own]): Probe[] => {
    const earlier = study.record.probes.filter((probe) => probe.probed === key);
    const probeFor = (real: Call[] = []): Call[] => {
      const sized = real.map((call) => ({ call, size: sizeOf(call) }));
      const [longest] = sized.filter(({ size }) => size > SHORT_BYTES).sort((one, other) => other.size - one.size);
      return longest ? asLongAs(study, longest.call) : own.slice(0, 1);
    };
    const repliesTo = (calls: Call[]): Reply[] => {
      const isReplyTo = (call: Call, { question, sent }: Reply): boolean =>
        calls.length === 1 || (question === call.question.id && sent >= sizeOf(call));
      const replies = calls.flatMap((call) => earlier.findLast((reply) => isReplyTo(call, reply)) ?? []);
      return replies.length === calls.length ? replies : [];
    };
    const hasPassed = (calls: Call[]): boolean => {
      const replies = repliesTo(calls);
      return replies.length > 0 && !problemAmong(replies, at(calls, 0).mind);
    };
    const [calls, shorter] = [probeFor(atCap.get(key)), probeFor(usual.get(key))];
    if (hasPassed(calls)) return [];
    if (sizeOf(at(shorter, 0)) >= sizeOf(at(calls, 0))) return [{ calls }];
    if (countsNothing(repliesTo(calls))) return hasPassed(shorter) ? [] : [{ calls: shorter }];
    return [{ calls, shorter: hasPassed(shorter) ? [] : shorter }];
  });
}

function countsNothing(replies: Reply[]): boolean {
  return replies.some(({ usage }) => usage !== null && usage.input < LEAST_REAL_COUNT);
}

export async function probe(
  due: Probe[],
  ask: (call: Call) => Promise<Reply>,
  notify: (notice: string) => void,
): Promise<void> {
  /** Undefined where the server refuses the prompt as too long. Such a server cuts nothing, so it is safe. */
  const repliesUnlessRefused = async ({ calls, shorter }: Probe): Promise<Reply[] | undefined> => {
    const results = await Promise.allSettled(calls.map(ask));
    const [error] = results.flatMap((result) => (result.status === "rejected" ? [result.reason as Error] : []));
    if (!error) return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
    if (!shorter || !(error instanceof Stuck) || error.failure.cause !== "context") throw error;
    notify(
      `Warning: if every reply ran to its cap, a prompt would be too long for ${error.job.mind.model}'s context, and its call would be stuck.`,
    );
    return undefined;
  };
  const tryOne = async ({ calls, shorter }: Probe): Promise<void> => {
    if (calls.length === 0) return;
    const { mind } = at(calls, 0);
    const replies = await repliesUnlessRefused({ calls, shorter });
    if (!replies || (shorter && countsNothing(replies))) return tryOne({ calls: shorter ?? [] });
    const problem = problemAmong(replies, mind);
    if (problem) throw new CrowdsError(problem);
    const reply = at(replies, 0);
    const doubts = texts(
      reply.vote === null &&
        (reply.finish === "length" ? "ran to the token cap, on a counting question" : "has no readable vote"),
      flagsOf(reply, mind).includes("ignoredGrammar") && FLAGS.ignoredGrammar,
    );
    for (const doubt of doubts) notify(`Warning: the probe's reply from ${mind.model} ${doubt}.`);
  };
  const results = await Promise.allSettled(due.map(tryOne));
  const errors = distinct(results.flatMap((result) => (result.status === "rejected" ? [result.reason as Error] : [])));
  const [first] = errors;
  if (!first) return;
  // The first keeps its kind, by which an interrupt is told.
  first.message = [...errors.map(messageOf), "The probe failed, so nothing was frozen."].join("\n");
  throw first;
}
