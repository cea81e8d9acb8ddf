// What is still to be spent, without making a call.
import { checkArgument, STUDY } from "../../lib/arguments.js";
import { priceOf, roundedUsd, type Usage } from "../../lib/ask/providers/price.js";
import { bytesOf, capOf } from "../../lib/ask/providers/request.js";
import type { Call } from "../../lib/debate/calls.js";
import type { Crowd, Talk } from "../../lib/debate/design.js";
import { calibrationOf, publicRequest } from "../../lib/debate/messages.js";
import { byName, countOf, mapValues, sumOf, texts } from "../../lib/lists.js";
import { counted, whole } from "../../lib/phrases.js";
import { REGISTERED } from "../../lib/registered.js";
import { parsedReply, replyTo } from "../../lib/study/replay.js";
import { accessOf, routeOf, unfrozenCrowds } from "../../lib/study/study.js";
import { allTasks } from "../../lib/study/tasks.js";
import { whyUnfinished } from "../../lib/study/unfinished.js";
import { lookAhead, type ReplyFinder } from "../drafts-and-reuse/finder.js";
import { sourcesToReuse } from "../drafts-and-reuse/reuse.js";
import { longCallsOfFunctions, probesDue, type LongCalls } from "../long-probes/probes.js";
import type { DeclaredStudy } from "../protocols/declare.js";
import { hasOwnProtocol } from "../protocols/frozen.js";
import { replayProtocols, requireFunctions } from "../protocols/run-debates.js";
import {
  assumedTokens,
  BYTES_PER_TOKEN,
  scriptedAnswer,
  SCRIPTS,
  tryOut,
  type Script,
  type Trial,
} from "../protocols/scripted.js";
import { tryProtocols } from "../protocols/trials.js";
import { PROSE_BYTES_PER_TOKEN } from "../study-file/crowds.js";
import { unmetNeeds } from "../study-file/needs.js";
import { setupOf, type Study } from "../study.js";
import { examplesOf, type Example } from "./examples.js";

interface Forecast {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Without the provider's prompt cache. Null where a mind has no price. */
  usd: number | null;
  /** With every calibration read from the cache, after two calls to warm it. */
  cachedUsd: number | null;
  /** Without the cache, and with every reply running to its cap. */
  fullCapUsd: number | null;
}

/** A function is tried on minds that always agree, and on minds that never do. These figures are the dearer trial's. */
export interface Spending extends Forecast {
  /** Replies that are to be taken from other studies, at no cost. They are not among the `calls`. */
  reused: number;
  /** From the cheaper trial to the dearer. */
  range: { calls: { low: number; high: number }; usd: { low: number | null; high: number | null } };
}

/** What a study has still to spend, and what it lacks before it can run. */
export interface Estimate {
  crowds: Record<string, Spending>;
  probes: Spending;
  /** The crowds' calls. Tokens and dollars include the probes. */
  total: Spending;
  spentUsd: number;
  budget: number | null;
  assumptions: string[];
  needs: string[];
  /** Whole calls, with made-up answers, for each way of talking. */
  examples: Example[];
}

/** The whole replies that a call carries: those that it hears, and all of its chat's. */
function repliesCarried({ talk, heard, earlier }: Call): number {
  return (talk.peersSee ? heard.length : 0) + (earlier ? 1 + repliesCarried(earlier.call) : 0);
}

const NOTHING: Forecast = { calls: 0, inputTokens: 0, outputTokens: 0, usd: 0, cachedUsd: 0, fullCapUsd: 0 };

function plus(one: Forecast, other: Forecast): Forecast {
  return mapValues(one, (own, key) =>
    own === null || other[key] === null ? null : roundedUsd(own + other[key]),
  ) as Forecast;
}

function withCall(study: Study, before: Forecast, call: Call, replyTokens: number): Forecast {
  const { crowd, mind } = call;
  const calibration = calibrationOf(call);
  const prefix = calibration?.bytes ?? 0;
  const cacheable = Math.round(prefix / PROSE_BYTES_PER_TOKEN);
  const input = cacheable + Math.round((bytesOf(publicRequest(call), calibration) - prefix) / BYTES_PER_TOKEN);
  const output = Math.min(replyTokens, capOf(mind));
  const { price } = routeOf(study, crowd, mind);
  const usdFor = (change: Partial<Usage>): number | null =>
    price ? priceOf({ input, cached: 0, output, ...change }, price) : null;
  return plus(before, {
    calls: 1,
    inputTokens: input,
    outputTokens: output,
    usd: usdFor({}),
    cachedUsd: usdFor({ cached: before.calls < 2 ? 0 : cacheable }),
    // A whole reply that runs to its cap is heard at that length too.
    fullCapUsd: usdFor({ input: input + repliesCarried(call) * (capOf(mind) - output), output: capOf(mind) }),
  });
}

function spending(low: Forecast, high: Forecast, reused: number): Spending {
  return {
    ...high,
    reused,
    range: { calls: { low: low.calls, high: high.calls }, usd: { low: low.usd, high: high.usd } },
  };
}

function meanTokens({ record }: Study): number | undefined {
  const seen = [...record.replies.values()].flatMap(({ usage }) => usage?.output ?? []);
  return seen.length >= 20 ? Math.ceil(sumOf(seen, Number) / seen.length) : undefined;
}

/** Each crowd's calls that the record lacks, under the cheaper script and the dearer. `trials` have the functions' own. */
function billsOf(study: Study, crowd: Crowd, trials: Trial[], tokensOf: (talk: Talk) => number): Forecast[] {
  const add = (bill: Forecast, call: Call): Forecast =>
    call.crowd === crowd ? withCall(study, bill, call, tokensOf(call.talk)) : bill;
  let certain = NOTHING;
  for (const task of allTasks(study).filter((one) => one.crowd === crowd && !hasOwnProtocol(one)))
    study.rebuild(task, (call) => {
      const reply = replyTo(study, call);
      if (!reply) certain = add(certain, call);
      return reply ? parsedReply(study, call, reply) : scriptedAnswer(call, "agree", tokensOf(call.talk));
    });
  const callsUnder = (script: Script): Call[] =>
    trials.flatMap((trial) => (trial.script === script && trial.task.crowd === crowd ? trial.calls : []));
  const bills = SCRIPTS.map((script) => callsUnder(script).reduce(add, certain));
  return bills.sort((one, other) => one.calls - other.calls || one.inputTokens - other.inputTokens);
}

function estimateOf({ study, taken }: ReplyFinder, trials: Trial[] = [], longCalls?: LongCalls): Estimate {
  const { plan, record } = study;
  const { budget = null, reuse } = setupOf(study);
  const mean = meanTokens(study);
  const tokensOf = (talk: Talk): number => mean ?? assumedTokens(talk);
  const rows = plan.crowds.map((crowd) => {
    const [low = NOTHING, high = NOTHING] = billsOf(study, crowd, trials, tokensOf);
    return { ...crowd, low, high, reused: countOf(taken, (reply) => reply.crowd === crowd.name) };
  });
  const busy = rows.filter(({ high }) => high.calls > 0);
  const due = busy.length > 0 || !plan.draft ? probesDue(study, longCalls).flatMap(({ calls }) => calls) : [];
  const probes = due.reduce((bill, call) => withCall(study, bill, call, tokensOf(call.talk)), NOTHING);
  const totalOf = (end: "low" | "high"): Forecast =>
    rows.reduce((sum, row) => plus(sum, row[end]), { ...probes, calls: 0 });
  const absent = unfrozenCrowds(study).filter(
    (crowd) => crowd.calibration && !accessOf(study, crowd).calibration?.text,
  );
  const assumptions = texts(
    `Tokens are estimated from bytes, with ${tokensOf(plan)} for each reply${mean ? ", the mean so far" : ""}.`,
    trials.length > 0 &&
      "A protocol is tried on scripted minds. One that goes by a reply's words may take more calls, so only the budget is a bound.",
    plan.pilot &&
      !record.decision &&
      "The test set is taken at the pilot's starting sizes, which the pilot may halve or double.",
    ...absent.map(
      ({ name }) =>
        `Crowd ${name}'s calibration is not there, so it is taken at the registered ${whole(REGISTERED.calibration.tokens)} tokens.`,
    ),
    reuse.length > 0 &&
      !record.frozen &&
      `${counted(taken.length, "reply is", "replies are")} reused. That needs the same request, from the same seat of a crowd of the same name.`,
  );
  return {
    crowds: byName(rows, ({ low, high, reused }) => spending(low, high, reused)),
    probes: spending(probes, probes, 0),
    total: spending(totalOf("low"), totalOf("high"), taken.length),
    spentUsd: record.spent,
    budget,
    assumptions: busy.length > 0 ? assumptions : [],
    needs: unmetNeeds(study, busy),
    examples: examplesOf(study, trials),
  };
}

/** Each function's debate, with recorded replies as far as they go, and scripted ones from there. */
async function trialsOf(finder: ReplyFinder): Promise<Trial[]> {
  const { study } = finder;
  await tryProtocols(study);
  await replayProtocols(finder);
  const unpaid = new Set<Call>();
  const mean = meanTokens(study);
  const trials = await tryOut(study, allTasks(study), (call, script) => {
    const reply = finder.find(call);
    if (!reply) unpaid.add(call);
    return reply ? parsedReply(study, call, reply) : scriptedAnswer(call, script, mean);
  });
  return trials.map((trial) => ({ ...trial, calls: trial.calls.filter((call) => unpaid.has(call)) }));
}

async function estimateWithFunctions(finder: ReplyFinder): Promise<Estimate> {
  return estimateOf(finder, await trialsOf(finder), await longCallsOfFunctions(finder.study));
}

/** Calls, tokens and dollars still to spend on a study. It makes no call. Await it where a protocol is a function. */
export function estimate(study: DeclaredStudy): Estimate | Promise<Estimate>;
export function estimate(study: Study): Estimate;
export function estimate(given: Study): Estimate | Promise<Estimate> {
  checkArgument("estimate takes", STUDY, given);
  const isFinished = !whyUnfinished(given) && unfrozenCrowds(given).length === 0;
  if (!isFinished) requireFunctions(given);
  const ahead = lookAhead(given, isFinished ? [] : sourcesToReuse(given));
  return given.protocols.size > 0 ? estimateWithFunctions(ahead) : estimateOf(ahead);
}
