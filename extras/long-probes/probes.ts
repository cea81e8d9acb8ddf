// Probes each model at the length of the study's longest prompt, to find a server that silently cuts long prompts. This
// takes the place of the core's short probe.
import { LARGER_CONTEXT } from "../../lib/ask/providers/advice.js";
import { bytesOf, capOf } from "../../lib/ask/providers/request.js";
import type { Reply } from "../../lib/ask/record/entries.js";
import { StuckCall } from "../../lib/ask/retry.js";
import type { Call } from "../../lib/debate/calls.js";
import type { Mind } from "../../lib/debate/design.js";
import { calibrationOf, publicRequest } from "../../lib/debate/messages.js";
import type { ParsedReply } from "../../lib/debate/state.js";
import { CrowdsError } from "../../lib/errors.js";
import { at, groupBy, range, texts } from "../../lib/lists.js";
import { whole } from "../../lib/phrases.js";
import { WORDS } from "../../lib/questions/words.js";
import { checkProbe, probeKey, probeOf, probeProblem, probesByKey, requireAllProbes } from "../../lib/study/probe.js";
import { unfrozenCrowds } from "../../lib/study/study.js";
import { testTasks } from "../../lib/study/tasks.js";
import { hasOwnProtocol } from "../protocols/frozen.js";
import { BYTES_PER_TOKEN, scriptedAnswer, trialQuestions, tryOut } from "../protocols/scripted.js";
import { SHORT_BYTES } from "../reply-checks/flags.js";
import type { Study } from "../study.js";

/** A long prompt is sent twice, the second time with this many more words. A server that cuts it counts no more tokens. */
const MORE_WORDS = 100;
/** A larger cap is room for thinking, which no other mind hears. */
const MOST_TOKENS_IN_A_REPLY = 8000;
/** Every context holds more tokens than this, so a long prompt that is counted as fewer was not counted at all. */
const LEAST_REAL_COUNT = 256;

/** Of one probe's replies: one, or a long one and a longer. */
function problemAmong(replies: Reply[], mind: Mind): string | undefined {
  const [long, longer] = replies.map(({ usage }) => usage?.input);
  const cut = `${mind.model}'s server cuts a prompt as long as this study's may be: it counted ${whole(longer ?? 0)} tokens, however many were sent. ${LARGER_CONTEXT}`;
  return texts(
    ...replies.map((reply) => probeProblem(reply, mind)),
    long && longer && longer - long < MORE_WORDS / 2 && cut,
  )[0];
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
  const tasks = testTasks(study, trialQuestions(study).slice(0, 1)).filter((task) => !hasOwnProtocol(task));
  const answer = (call: Call): ParsedReply => scriptedAnswer(call, "disagree", tokensOf(call));
  return [...tasks.flatMap((task) => study.rebuild(task, answer)?.asked.map(({ call }) => call) ?? []), ...ofFunctions];
}

function tokensAtCap({ mind }: Call): number {
  return Math.min(capOf(mind), MOST_TOKENS_IN_A_REPLY);
}

/** The calls that a study's functions make. */
export async function longCallsOfFunctions(study: Study): Promise<LongCalls> {
  const tasks =
    study.protocols.size > 0 && unfrozenCrowds(study).length > 0 ? testTasks(study, trialQuestions(study)) : [];
  const callsOf = async (tokensOf: (call: Call) => number | undefined): Promise<Call[]> => {
    const trials = await tryOut(study, tasks, (call, script) => scriptedAnswer(call, script, tokensOf(call)));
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
  if (crowds.length === 0) return [];
  const byProbe = (calls: Call[]): Map<string, Call[]> =>
    groupBy(
      calls.filter(({ crowd }) => crowds.includes(crowd)),
      (call) => probeKey(study, call),
    );
  const atCap = byProbe(callsWith(study, tokensAtCap, ofFunctions.atCap));
  const usual = byProbe(callsWith(study, () => undefined, ofFunctions.usual));
  return [...probesByKey(study)].flatMap(([key, short]): Probe[] => {
    const earlier = study.record.probes.filter((probe) => probe.probed === key);
    const probeFor = (real: Call[] = []): Call[] => {
      const sized = real.map((call) => ({ call, size: sizeOf(call) }));
      const [longest] = sized.filter(({ size }) => size > SHORT_BYTES).sort((one, other) => other.size - one.size);
      return longest ? asLongAs(study, longest.call) : [short];
    };
    const repliesTo = (calls: Call[]): Reply[] => {
      const answers = (call: Call, { question, sent }: Reply): boolean =>
        calls.length === 1 || (question === call.question.id && sent >= sizeOf(call));
      const replies = calls.flatMap((call) => earlier.findLast((reply) => answers(call, reply)) ?? []);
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

export async function runProbes(
  due: Probe[],
  ask: (call: Call) => Promise<Reply>,
  notify: (notice: string) => void,
): Promise<void> {
  /** Undefined where the server refuses the prompt as too long. Such a server cuts nothing, so it is safe. */
  const repliesUnlessRefused = async ({ calls, shorter }: Probe): Promise<Reply[] | undefined> => {
    const results = await Promise.allSettled(calls.map(ask));
    const [error] = results.flatMap((result) => (result.status === "rejected" ? [result.reason as Error] : []));
    if (!error) return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
    if (!shorter || !(error instanceof StuckCall) || error.failure.cause !== "context") throw error;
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
    checkProbe(at(replies, 0), mind, notify);
  };
  await requireAllProbes(due.map(tryOne));
}
