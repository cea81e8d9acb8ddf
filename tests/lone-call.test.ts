// model(…).ask, against a test server.
import { appendFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import PQueue from "p-queue";
import { expect, test } from "vitest";
import { debate, generateQuestions, model, range } from "../extras/index.js";
import { completion, testServer } from "./helpers/server.js";
import { entriesOf, folderWith, start } from "./helpers/study.js";

const modelOn = (server, cache, options = {}, mind = {}) =>
  model({ baseUrl: server.url, model: "one", ...mind }, { cache, live: true, ...options });

function script(server, cache, body) {
  const lead = `import { model } from "${pathToFileURL(resolve("dist/extras/index.js"))}";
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
    { ...first, cached: true },
    false,
    [{ role: "user", content: "Hi" }],
  ]);
  const offline = modelOn(server, cache, { live: false });
  expect([first.cached, await offline.ask("Hi")]).toEqual([false, { ...first, cached: true }]);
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
  expect((await one.ask("Hi")).text).toBe(first.text);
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
  expect([(await running[0]).code, server.calls.length]).toEqual([130, 3]);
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

test.each([
  ["is not caught", "await all;", 1],
  ["is caught by code that exits", "await all.catch(() => process.exit(3));", 3],
])("when one failure in Promise.all %s, every call that was paid for is kept", async (_, ending, code) => {
  const server = await testServer(({ user }) => (user === "0" ? { status: 400, body: "Bad" } : sleep(400)));
  const cache = folderWith();
  const ended = await script(
    server,
    cache,
    `const all = Promise.all([...Array(30).keys()].map((n) => one.ask(String(n)))); ${ending}`,
  );
  expect([ended.code, entriesOf(cache).filter(({ text }) => text).length]).toEqual([code, server.calls.length - 1]);
  expect(server.calls.length).toBeLessThan(12);
});

test("a script's own error waits for the calls in flight, and is then printed", async () => {
  const [server, cache] = [await testServer(({ user }) => sleep(user === "0" ? 0 : 400)), folderWith()];
  const body =
    "await Promise.all([...Array(30).keys()].map(async (n) => JSON.parse((await one.ask(String(n))).text)));";
  expect(await script(server, cache, body)).toMatchObject({ code: 1, err: expect.stringContaining("SyntaxError") });
  expect([entriesOf(cache).length - 1, server.calls.length < 12]).toEqual([server.calls.length, true]);
});

test("a reply is filed by its server's address, however that is spelt, and by every value that may choose who answers", async () => {
  const [server, other, cache] = [await testServer(), await testServer(), folderWith()];
  const isCached = async (mind) =>
    (await modelOn(server, cache, {}, { provider: "llamacpp", ...mind }).ask("Hi")).cached;
  const steps = [
    [{}, false],
    [{ baseUrl: `${server.url}/` }, true],
    [{ baseUrl: other.url }, false],
    ...["adapter", "routing_key"].flatMap((name) =>
      ["hf_finetune_code", "hf_finetune_maths"].map((value) => [{ body: { [name]: value } }, false]),
    ),
    [{ body: { api_key: "one" } }, false],
    [{ body: { api_key: "two" } }, true],
  ];
  for (const [mind, cached] of steps) expect(await isCached(mind), JSON.stringify(mind)).toBe(cached);
});

test.each([
  ["fewer tokens than words", 3251],
  ["just a context's worth of tokens", 1900],
])("a prompt that was counted as %s was cut, and its reply is not cached", async (_, words) => {
  const usage = { prompt_tokens: 2048, completion_tokens: 9 };
  const [server, cache] = [await testServer(() => ({ body: completion("one", "Yes", { usage }) })), folderWith()];
  await expect(modelOn(server, cache).ask("word ".repeat(words))).rejects.toThrow(/cuts prompts/);
  await expect(modelOn(server, cache, { live: false }).ask("word ".repeat(words))).rejects.toThrow(/no reply/);
});

test.each([
  ["a model", (one) => one],
  [
    "a function that asks a model through a queue",
    (one, queue = new PQueue({ concurrency: 1 })) =>
      (turn) =>
        queue.add(async () => (await one.ask(turn.messages)).text),
  ],
  ["a function that asks a model", (one) => async (turn) => (await one.ask(turn.prompt)).text],
  [
    "a function that always asks for one sample",
    (one) => async (turn) => (await one.ask(turn.prompt, { sample: 5 })).text,
  ],
])("a debate over %s gives each seat its own sample, and a rerun makes no call", async (_, askerOf) => {
  const [server, cache] = [await testServer(({ index }) => sleep(20 * (index % 3))), folderWith()];
  const [question] = generateQuestions({ seed: 1, count: 1, words: 5, numbers: 5 });
  const held = await debate(question, askerOf(modelOn(server, cache)), { rounds: 1 });
  expect(held.answers[0].map(({ vote }) => vote).sort()).toEqual([..."ABCD"]);
  expect(await debate(question, askerOf(modelOn(server, cache, { live: false })), { rounds: 1 })).toEqual(held);
  expect(server.calls).toHaveLength(8);
});

test("a gateway's copy of the first reply is not cached as a second sample", async () => {
  const server = await testServer(() => ({ body: completion("one", "Yes", { id: "chatcmpl-9xK2mQ7vB4nR8sT1" }) }));
  const one = modelOn(server, folderWith());
  await one.ask("Hi");
  await expect(one.ask("Hi", { sample: 2 })).rejects.toThrow(/same sample/);
});

test.each([1, 3])("a second process gets its turn while the first is looping, %i at a time", async (workers) => {
  const [server, cache] = [await testServer(() => sleep(100)), folderWith()];
  const loop = "async (_, worker) => { for (let n = 0; ; n++) await one.ask(`${worker} ${n}`); }";
  const other = script(server, cache, `await Promise.all(Array.from({ length: ${workers} }, ${loop}));`);
  while (server.calls.length < 2 * workers) await sleep(10);
  const one = modelOn(server, cache);
  const before = server.calls.length;
  await one.ask("Mine");
  // A call may be on its way as we count, and each worker may finish the one that it has started.
  expect(server.calls.findIndex(({ user }) => user === "Mine") - before).toBeLessThanOrEqual(workers);
  const after = server.calls.length;
  while (server.calls.length < after + 2) await sleep(10);
  other.child.kill("SIGINT");
  expect([(await other).err, entriesOf(cache).length - 1]).toEqual([
    expect.stringMatching(/Interrupted/),
    server.calls.length,
  ]);
});
