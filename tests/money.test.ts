import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { estimate } from "../extras/estimate/estimate.js";
import { openStudy } from "../extras/study-file/open.js";
import { completion, testServer } from "./helpers/server.js";
import { editStudy, minds, report, run, smallStudy } from "./helpers/study.js";

const PRICE = { input: 10, cachedInput: 1, output: 100 };
const TOKENS = { prompt_tokens: 100, completion_tokens: 10 };
const priced = (server, settings = {}) =>
  smallStudy(server, { budget: 100, crowds: { A: { minds: minds(2, { price: PRICE }) } }, ...settings });
const billing = (usage) =>
  testServer(() => sleep(5, { body: completion("one", "ANSWER: A\n".padEnd(600, "w "), { usage }) }));

test.each([
  [TOKENS, 0.002],
  [{ ...TOKENS, prompt_tokens_details: { cached_tokens: 100 } }, 0.0011],
  [{ ...TOKENS, prompt_cache_hit_tokens: 50, prompt_tokens_details: { cached_tokens: 50 } }, 0.00155],
  [{ ...TOKENS, cached_tokens: 50 }, 0.00155],
  [{ ...TOKENS, cost: 0.003 }, 0.003],
])("usage %j costs %f a call, the probe included, whatever the price is later", async (usage, usd) => {
  const folder = priced(await billing(usage));
  await run(folder);
  editStudy(folder, ({ crowds }) => (crowds.A.minds[0].price = 0));
  expect(report(folder).cost).toEqual({
    calls: 8,
    probes: 1,
    reused: 0,
    usd: expect.closeTo(9 * usd, 10),
    unconfirmedUsd: 0,
  });
});

test("with no usage the cost is unknown, and each call counts against the budget in full", async () => {
  const server = await billing(undefined);
  const folder = priced(server);
  await expect(run(folder, { budget: 0.25 })).rejects.toThrow(/Stopped at the budget/);
  expect(server.calls).toHaveLength(3);
  await run(folder);
  expect(report(folder).cost.usd).toBeNull();
});

test.each([
  ["at the listed price", { prompt_tokens: 100, completion_tokens: 600 }, 0.061],
  ["at five times the listed price", { prompt_tokens: 100, completion_tokens: 600, cost: 0.305 }, 0.305],
])("the budget holds across restarts with 32 in flight, %s", async (_, usage, usd) => {
  const server = await billing(usage);
  const folder = priced(server, { questions: { count: 40, words: 5, numbers: 5 } });
  for (const budget of [1, 1, 2]) {
    await expect(run(folder, { budget, concurrency: 32 })).rejects.toThrow(/Stopped at the budget/);
    expect(server.calls.length * usd).toBeLessThanOrEqual(budget);
    expect((server.calls.length + 2) * usd).toBeGreaterThan(budget);
  }
  await run(folder);
  expect(server.calls).toHaveLength(161);
});

test("a model priced at 0 that turns out to charge stops for a budget", async () => {
  const server = await billing({ ...TOKENS, cost: 0.01 });
  await expect(run(smallStudy(server, { crowds: { A: { minds: minds(2, { price: 0 }) } } }))).rejects.toThrow(
    /there is no budget/,
  );
  expect(server.calls).toHaveLength(1);
});

test("a failed call that was charged counts toward the cost", async () => {
  const failed = { body: completion("one", "", { finish: "error", usage: { ...TOKENS, cost: 0.002 } }) };
  const folder = priced(await testServer(({ index }) => (index === 1 ? failed : undefined)));
  await run(folder);
  expect(report(folder).cost).toMatchObject({ calls: 8, usd: expect.closeTo(10 * 0.002, 10) });
});

test("a calibration's calls fan out only after two different ones have finished", async () => {
  const server = await testServer(() => sleep(40));
  const settings = {
    questions: { count: 8, words: 5, numbers: 5 },
    crowds: { C: { calibration: "c.md", minds: minds(2) } },
  };
  await run(smallStudy(server, settings, { "c.md": "Calm." }));
  const alone = server.calls.slice(1, server.calls.findIndex(({ beside }) => beside > 0) - 1);
  expect(new Set(alone.map(({ user }) => user)).size).toBeGreaterThanOrEqual(2);
  expect(server.mostInFlight).toBeGreaterThan(2);
});

test("the estimate of the registered study matches the published arithmetic, and names what it lacks", () => {
  const { crowds, total, needs } = estimate(openStudy("data/registered"));
  expect([crowds.A.calls, crowds.B.calls, crowds.C.calls, total.calls]).toEqual([1640, 1230, 1600, 4470]);
  // 1,600 × 41,000 tokens is $9.18, or $1.84 from the cache, before the questions themselves.
  expect(crowds.C.usd - crowds.A.usd).toBeCloseTo(9.18, 1);
  expect(crowds.C.cachedUsd - crowds.A.usd).toBeCloseTo(1.84, 1);
  expect(needs.join()).toMatch(/budget/);
});

test("the estimate makes no call, and covers only what is left", async () => {
  const server = await testServer();
  const folder = priced(server);
  await run(folder, { limit: 1 });
  expect(estimate(openStudy(folder))).toMatchObject({
    total: { calls: 4 },
    probes: { calls: 0 },
    spentUsd: expect.closeTo(0.01, 10),
  });
  expect(server.calls).toHaveLength(5);
});
