// What is still to be spent, without making a call.
import type { Call } from "../debate/talk.js";
import { groupBy, sumOf } from "../lists.js";
import { bytesSent, capOf } from "../minds/request.js";
import { priceOf, type Usage } from "../minds/route.js";
import { probesDue } from "./probe.js";
import { lacking } from "./needs.js";
import { spentOf, usdOf } from "../study/cost.js";
import { unaskedCalls } from "../study/replay.js";
import { accessOf, routeOf, unfrozenCrowds, type Study } from "../study/study.js";

/** Prose, by the registered calibration: 41,000 tokens in about 170 KB. Lists of numbers take more tokens. */
export const PROSE_BYTES_PER_TOKEN = 4.15;
const PROMPT_BYTES_PER_TOKEN = 3;
const REPLY_TOKENS = 50;

export interface Spending {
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

export interface Estimate {
  crowds: Record<string, Spending>;
  probes: Spending;
  /** The crowds' calls. Tokens and dollars include the probes. */
  total: Spending;
  spentUsd: number;
  budget: number | null;
  assumptions: string[];
  needs: string[];
}

function spending(study: Study, calls: Call[]): Spending {
  const made = new Map<string, number>();
  const lines = calls.map((call) => {
    const prefix = call.crowd.calibration?.bytes ?? 0;
    const cacheable = Math.round(prefix / PROSE_BYTES_PER_TOKEN);
    const usage = {
      input: cacheable + Math.round((bytesSent(study.plan, call) - prefix) / PROMPT_BYTES_PER_TOKEN),
      cached: 0,
      output: REPLY_TOKENS,
    };
    const { price } = routeOf(study, call.crowd, call.mind);
    const earlier = made.get(call.crowd.name) ?? 0;
    made.set(call.crowd.name, earlier + 1);
    const usdFor = (change: Partial<Usage>): { usd: number | null } => ({
      usd: price ? priceOf({ ...usage, ...change }, price) : null,
    });
    return {
      usage,
      plain: usdFor({}),
      cached: usdFor({ cached: earlier < 2 ? 0 : cacheable }),
      fullCap: usdFor({ output: capOf(call.mind) }),
    };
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

export function estimate(study: Study): Estimate {
  const [calls, probes] = [unaskedCalls(study), probesDue(study, unfrozenCrowds(study))];
  const byCrowd = groupBy(calls, ({ crowd }) => crowd.name);
  const { plan, record } = study;
  const unsized = unfrozenCrowds(study).filter(
    (crowd) => crowd.calibration && !accessOf(study, crowd).calibration?.text,
  );
  const assumptions = [
    `Tokens are estimated from bytes, with ${REPLY_TOKENS} for each reply.`,
    ...(plan.pilot && !record.decision
      ? ["The test set is taken at the pilot's starting sizes, which the pilot may halve or double."]
      : []),
    ...unsized.map(
      ({ name }) => `Crowd ${name}'s calibration is not there, so it is taken at the registered 41,000 tokens.`,
    ),
  ];
  return {
    crowds: Object.fromEntries(plan.crowds.map(({ name }) => [name, spending(study, byCrowd.get(name) ?? [])])),
    probes: spending(study, probes),
    total: { ...spending(study, [...probes, ...calls]), calls: calls.length },
    spentUsd: spentOf(record),
    budget: study.budget ?? null,
    assumptions: calls.length > 0 ? assumptions : [],
    needs: lacking(study, calls, study.budget),
  };
}
