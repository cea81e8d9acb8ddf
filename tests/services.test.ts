// Errors and bills as services document them, from a test server through the real `openai` client.
import { expect, test } from "vitest";
import { withSavedKey } from "../extras/text-files/env.js";
import { isSameModel } from "../lib/ask/providers/names.js";
import { Tariff } from "../lib/ask/providers/price.js";
import { completion, testServer } from "./helpers/server.js";
import { folderWith, minds, repliesIn, report, run, smallStudy } from "./helpers/study.js";

const error = (status, message, metadata) => ({ status, body: { error: { code: status, message, metadata } } });
const raw = JSON.stringify({ error: { message: "This exceeds the context length" } });

test.each([
  [error(400, "Empty content", { error_type: "invalid_prompt" }), /malformed.*`memory: none`/],
  [error(403, "Guardrail budget exceeded"), /spending limit/],
  [error(403, "Blocked by a guardrail", { limit_source: "openrouter_guardrail_budget" }), /spending limit/],
  [error(403, "Key limit exceeded (total limit)"), /spending limit/],
  [error(400, "Billing hard limit has been reached"), /spending limit/],
  [error(403, "Request blocked: the guardrail's allowlist lacks this model"), /Allow the model/],
  [error(403, "Forbidden", { error_type: "region_restricted" }), /in your region/],
  [error(400, "This organization has been disabled."), /closed or suspended/],
  [error(500, "Jinja Exception: System role not supported"), /no system message. Set `instruction: ""`/],
  [error(500, "Conversation roles must alternate user/assistant"), /no retry.*`instruction: ""`.*`memory: none`/],
])("%j stops the run with its cure, is never a vote, and is asked again later", async (fault, cure) => {
  const server = await testServer(({ index }) => (index > 2 ? fault : undefined));
  const folder = smallStudy(server, { provider: { concurrency: 1 } });
  const { message } = await run(folder, { giveUp: true }).catch((thrown) => thrown);
  expect(message).toMatch(cure);
  expect(message).not.toContain("Check the key");
  expect([server.calls.length, repliesIn(folder).length]).toEqual([4, 2]);
  server.script = () => undefined;
  await run(folder);
  expect(report(folder).crowds.A.missing.events).toBe(0);
});

test.each([
  error(403, "Request blocked: prompt injection patterns detected", { patterns: ["the budget limit"] }),
  error(403, "Your input was flagged", { reasons: ["violence"], flagged_input: "Her account was suspended" }),
])("%j refuses the content, whatever words it quotes", async (fault) => {
  const folder = smallStudy(await testServer(({ index }) => (index === 1 ? fault : undefined)));
  await run(folder);
  expect(report(folder).health.A.refused).toBe(1);
});

test("a host's own words are shown", async () => {
  const server = await testServer(() => error(400, "Provider returned error", { raw, provider_name: "Far" }));
  await expect(run(smallStudy(server))).rejects.toThrow(/Far said: This exceeds the context length\).*too long/);
});

test.each([
  [true, 10],
  [false, 1],
])("a 404 that is retryable: %s makes %i calls", async (retryable, calls) => {
  const fault = error(404, "No endpoints found", { availability: { retryable } });
  const server = await testServer(({ index }) => (index === 0 ? fault : undefined));
  await run(smallStudy(server)).catch(() => undefined);
  expect(server.calls).toHaveLength(calls);
});

test("tokens written to a cache are charged once, at their own price, and reserved for", async () => {
  const details = { cached_tokens: 600, cache_write_tokens: 300 };
  const usage = { prompt_tokens: 1000, completion_tokens: 10, prompt_tokens_details: details };
  const server = await testServer(() => ({ body: completion("one", "ANSWER: A", { usage }) }));
  const price = { input: 4, cachedInput: 1, output: 10 };
  const folder = smallStudy(server, { budget: 1, crowds: { A: { minds: minds(2, { price }) } } });
  await run(folder);
  expect(repliesIn(folder)[0]).toMatchObject({ usd: (100 * 4 + 600 + 300 * 5 + 100) / 1e6, usage: { written: 300 } });
  const dearer = smallStudy(server, {
    budget: 1,
    crowds: { A: { minds: minds(2, { price: { ...price, cacheWrite: 8 } }) } },
  });
  await run(dearer);
  expect(repliesIn(dearer)[0].usd).toBe((100 * 4 + 600 + 300 * 8 + 100) / 1e6);
  expect(new Tariff(price).most(900, 0)).toBe(0.005);
});

test.each([
  ["gpt-3.5-turbo", "gpt-3.5-turbo-0125", true],
  ["openai/gpt-4", "gpt-4-0613", true],
  ["gpt-3.5-turbo-1106", "gpt-3.5-turbo-0125", false],
  ["gpt-3.5-turbo", "gpt-3.5-turbo-16k-0613", false],
  ["deepseek-v4-flash", "deepseek-v4-flash-0731", false],
])("%s and %s are one model: %s", (asked, answered, isSame) => {
  expect(isSameModel(asked, answered)).toBe(isSame);
});

test.each(["A=1\n   \nOWN_KEY=k", "\t\r\nOWN_KEY = 'k' # mine", "  # keys\nexport OWN_KEY=k"])(
  "the key in %j is found",
  (text) => {
    const route = { provider: { apiKeyEnv: "OWN_KEY" }, readKey: () => undefined };
    expect(withSavedKey(route, folderWith({ ".env": text })).readKey()).toBe("k");
  },
);
