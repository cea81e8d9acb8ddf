// model(…).ask, against a test server.
import { appendFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { model, range } from "../lib/index.js";
import { completion, testServer } from "./helpers/server.js";
import { entriesOf, folderWith, start } from "./helpers/study.js";

const modelOn = (server, cache, options = {}, mind = {}) =>
  model({ baseUrl: server.url, model: "one", ...mind }, { cache, live: true, ...options });

function script(server, cache, body) {
  const lead = `import { model } from "${pathToFileURL(resolve("dist/lib/index.js"))}";
    const one = model({ baseUrl: "${server.url}", model: "one" }, { cache: ${JSON.stringify(cache)}, live: true });`;
  return start(process.execPath, ["--input-type=module", "-e", lead + body]);
}

test("a call is made once for each prompt and sample, and only when live", async () => {
  const [server, cache] = [await testServer(), folderWith()];
  const one = modelOn(server, cache);
  const [first, twin, second] = await Promise.all([
    one.ask("Hi"),
    one.ask([{ role: "user", content: "Hi" }]),
    one.ask("Hi", { sample: 2 }),
  ]);
  expect([twin, second.text === first.text, server.calls[0].body.messages]).toEqual([
    first,
    false,
    [{ role: "user", content: "Hi" }],
  ]);
  const offline = modelOn(server, cache, { live: false });
  expect(await offline.ask("Hi")).toEqual(first);
  await expect(offline.ask("Ho")).rejects.toThrow(/no reply to this call.*live: true/);
  await modelOn(server, cache, {}, { temperature: 1 }).ask("Hi");
  expect(server.calls).toHaveLength(3);
  rmSync(cache, { recursive: true });
  await one.ask("Hi");
  expect([server.calls.length, entriesOf(cache).length]).toEqual([4, 2]);
});

test("it is retried, and its budget is for the folder, across restarts", async () => {
  const server = await testServer(({ index }) =>
    index === 0 ? { status: 503, body: "Busy" } : { body: completion("one", "Yes", { usage: { cost: 0.4 } }) },
  );
  const cache = folderWith();
  const priced = (budget) => modelOn(server, cache, { budget }, { price: { input: 1, output: 1 }, maxTokens: 5 });
  await expect(priced(undefined).ask("0")).rejects.toThrow(/a budget in dollars/);
  expect(await priced(1).ask("0")).toMatchObject({ text: "Yes", usd: 0.4 });
  await expect(priced(0.5).ask("1")).rejects.toThrow(/Stopped at the budget/);
  expect([(await priced(0).ask("0")).text, server.calls.length]).toEqual(["Yes", 2]);
});

test("one provider's fatal fault ends no call to another in the same cache", async () => {
  const cache = folderWith();
  const refusing = await testServer(() => ({ status: 401, body: "Wrong key" }));
  const slow = await testServer(() => sleep(50));
  const results = await Promise.allSettled([
    modelOn(refusing, cache).ask("Hi"),
    ...range(3).map((n) => modelOn(slow, cache, {}, { concurrency: 1 }).ask(`Hi ${n}`)),
  ]);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled", "fulfilled"]);
});

test("two processes share a cache, and neither pays for the other's calls", async () => {
  const [server, cache] = [await testServer(() => sleep(5)), folderWith()];
  const one = modelOn(server, cache);
  const other = script(server, cache, "for (let n = 0; n < 30; n++) await one.ask(`${n}`);");
  while (server.calls.length === 0) await sleep(10);
  for (const n of range(30).toReversed()) await one.ask(`${n}`);
  expect([(await other).code, server.calls.length, entriesOf(cache).length]).toEqual([0, 30, 31]);
});

test("a hit needs no lock, and a torn last line loses nothing", async () => {
  const cache = folderWith();
  const server = await testServer(({ user }) => (user === "Slow" ? "handled" : undefined));
  const one = modelOn(server, cache);
  const first = await one.ask("Hi");
  const other = script(server, cache, 'await one.ask("Slow");');
  while (server.calls.length < 2) await sleep(10);
  expect(await one.ask("Hi")).toEqual(first);
  other.child.kill("SIGKILL");
  await other;
  appendFileSync(join(cache, "record.jsonl"), '{"type":"reply","pha');
  await one.ask("Ho");
  expect(entriesOf(cache).flatMap(({ messages }) => messages?.[0].content ?? [])).toEqual(["Hi", "Ho"]);
});

test("after Ctrl-C, a script that catches the error makes no further call", async () => {
  const running = [];
  const server = await testServer(({ index }) => (index === 2 && running[0].child.kill("SIGINT"), sleep(100)));
  running.push(script(server, folderWith(), "for (let n = 0; n < 9; n++) await one.ask(`${n}`).catch(() => 0);"));
  await running[0];
  expect(server.calls).toHaveLength(3);
});

test.each([
  [() => model({ model: "one" }), /needs a baseUrl/],
  [() => model({ provider: "ollama", model: "one", temprature: 1 }), /temprature: there is no such setting/],
  [() => model({ provider: "ollama", model: "one" }, { budjet: 1 }), /budjet: there is no such setting/],
  [() => model({ provider: "ollama", model: "one" }, { cache: "data/sums" }), /a study's folder/],
  [() => model({ provider: "ollama", model: "one" }).ask("Hi", { smple: 2 }), /smple: there is no such setting/],
  [() => model({ provider: "ollama", model: "one" }).ask(7), /must be a text/],
])("the mistake %# is named", async (call, message) => {
  await expect(async () => call()).rejects.toThrow(message);
});
