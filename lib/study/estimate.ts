// What is still to be spent, without making a call.
import { capOf, sizeOf } from "../ask/providers/request.js";
import { priceOf, type Usage } from "../ask/providers/route.js";
import { spentOf, usdOf } from "../ask/record/cost.js";
import type { Call, Said } from "../debate/debate.js";
import type { Talk } from "../debate/plan.js";
import { at, countOf, groupBy, sumOf, texts } from "../lists.js";
import { requireKind, STUDY } from "../options.js";
import { counted, whole } from "../phrases.js";
import { REGISTERED } from "../registered.js";
import { PROSE_BYTES_PER_TOKEN } from "./crowds.js";
import { examplesOf, type Example } from "./examples.js";
import { unmetNeeds } from "./needs.js";
import { probesDue } from "./probe.js";
import { unaskedCalls, UNKNOWN_ANSWER } from "./replay.js";
import { withReused } from "./reuse.js";
import { sourcesToReuse } from "./sources-to-reuse.js";
import { accessOf, routeOf, setupOf, unfrozenCrowds, type Study } from "./study.js";

/** Lists of numbers take more tokens than prose does. */
const PROMPT_BYTES_PER_TOKEN = 3;
const REPLY_TOKENS = { registered: 50, free: 200 };

export interface Spending {
  calls: number;
  /** Replies that are to be taken from other studies, at no cost. They are not among the `calls`. */
  reused: number;
  inputTokens: number;
  outputTokens: number;
  /** Without the provider's prompt cache. Null where a mind has no price. */
  usd: number | null;
  /** With every calibration read from the cache, after two calls to warm it. */
  cachedUsd: number | null;
  /** Without the cache, and with every reply running to its cap. */
  fullCapUsd: number | null;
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
  /** The first crowd's prompts, filled in with a question and with made-up answers. */
  prompts: { alone: string; talk: string };
  /** The same as whole calls, for each way of talking. */
  examples: Example[];
}

/** The tokens that a reply is taken to have, under a way of talking. */
type ReplyTokens = (talk: Talk) => number;

/** The whole replies that a call carries: those that it hears, and all of its chat's. */
function repliesCarried({ talk, heard, earlier }: Call): number {
  return (talk.peersSee ? heard.length : 0) + (earlier ? 1 + repliesCarried(earlier.call) : 0);
}

function spending(study: Study, calls: Call[], replyTokens: ReplyTokens): Omit<Spending, "reused"> {
  const made = new Map<string, number>();
  const lines = calls.map((call) => {
    const { crowd, mind } = call;
    const prefix = crowd.calibration?.bytes ?? 0;
    const cacheable = Math.round(prefix / PROSE_BYTES_PER_TOKEN);
    const input = cacheable + Math.round((sizeOf(call).bytes - prefix) / PROMPT_BYTES_PER_TOKEN);
    const usage = { input, cached: 0, output: Math.min(replyTokens(call.talk), capOf(mind)) };
    const { price } = routeOf(study, crowd, mind);
    const earlier = made.get(crowd.name) ?? 0;
    made.set(crowd.name, earlier + 1);
    const usdFor = (change: Partial<Usage>): { usd: number | null } => ({
      usd: price ? priceOf({ ...usage, ...change }, price) : null,
    });
    // A whole reply that runs to its cap is heard at that length too.
    const longer = repliesCarried(call) * (capOf(mind) - usage.output);
    const fullCap = usdFor({ input: input + longer, output: capOf(mind) });
    return { usage, plain: usdFor({}), cached: usdFor({ cached: earlier < 2 ? 0 : cacheable }), fullCap };
  });
  return {
    calls: calls.length,
    inputTokens: sumOf(lines, ({ usage }) => usage.input),
    outputTokens: sumOf(lines, ({ usage }) => usage.output),
    usd: usdOf(lines.map(({ plain }) => plain)),
    cachedUsd: usdOf(lines.map(({ cached }) => cached)),
    fullCapUsd: usdOf(lines.map(({ fullCap }) => fullCap)),
  };
}

function assumedTokens({ prompts, peersSee, maxTokens = Infinity }: Talk): number {
  return Math.min(maxTokens, REPLY_TOKENS[prompts || peersSee ? "free" : "registered"]);
}

/** Calls, tokens and dollars still to spend on a study. It makes no call. */
export function estimate(given: Study): Estimate {
  requireKind("estimate takes", STUDY, given);
  const { study, taken } = withReused(given, unaskedCalls(given).length > 0 ? sourcesToReuse(given) : []);
  const { plan, record } = study;
  const { budget, reuse } = setupOf(study);
  const seen = [...record.replies.values()].flatMap(({ usage }) => usage?.output ?? []);
  const mean = seen.length >= 20 ? Math.ceil(sumOf(seen, Number) / seen.length) : undefined;
  const replyTokens: ReplyTokens = (talk) => mean ?? assumedTokens(talk);
  const standIn = ({ talk, retoldFor = talk }: Call): Said => {
    const text = "x".repeat(PROMPT_BYTES_PER_TOKEN * replyTokens(talk));
    return { ...UNKNOWN_ANSWER, text, ...(retoldFor.peersSee && { reason: text }) };
  };
  const calls = unaskedCalls(study, Infinity, standIn);
  const probes = probesDue(study, unfrozenCrowds(study));
  const byCrowd = groupBy(calls, ({ crowd }) => crowd.name);
  const assumptions = texts(
    `Tokens are estimated from bytes, with ${replyTokens(plan)} for each reply${mean ? ", the mean so far" : ""}.`,
    plan.pilot &&
      !record.decision &&
      "The test set is taken at the pilot's starting sizes, which the pilot may halve or double.",
    ...unfrozenCrowds(study)
      .filter((crowd) => crowd.calibration && !accessOf(study, crowd).calibration?.text)
      .map(
        ({ name }) =>
          `Crowd ${name}'s calibration is not there, so it is taken at the registered ${whole(REGISTERED.calibration.tokens)} tokens.`,
      ),
    reuse.length > 0 &&
      !record.frozen &&
      `${counted(taken.length, "reply is", "replies are")} reused. That needs the same request, from the same seat of a crowd of the same name.`,
  );
  const spend = (some: Call[], reused: number): Spending => ({ ...spending(study, some, replyTokens), reused });
  const ofCrowd = (name: string): Spending =>
    spend(
      byCrowd.get(name) ?? [],
      countOf(taken, ({ crowd }) => crowd === name),
    );
  const examples = examplesOf(study);
  const { alone, talk } = at(examples, 0);
  return {
    crowds: Object.fromEntries(plan.crowds.map(({ name }) => [name, ofCrowd(name)])),
    probes: spend(probes, 0),
    total: { ...spend([...probes, ...calls], taken.length), calls: calls.length },
    spentUsd: spentOf(record),
    budget: budget ?? null,
    assumptions: calls.length > 0 ? assumptions : [],
    needs: unmetNeeds(study, calls, budget),
    prompts: { alone: at(alone, -1).content, talk: at(talk, -1).content },
    examples,
  };
}
