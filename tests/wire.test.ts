// What real services send, replayed by a test server, through the real `openai` client.
import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { openStudy } from "../extras/index.js";
import { completion, testServer } from "./helpers/server.js";
import {
  casesIn,
  crowds,
  crowdsProcess,
  minds,
  recordText,
  repliesIn,
  report,
  run,
  smallStudy,
} from "./helpers/study.js";

const ANSWER = "ANSWER: A\nReason: I counted them.";
const wire = new Map(casesIn("wire").map((one) => [one.name, one]));

/** The case's response goes to the calls that `when` picks. Call 0 is the probe. */
async function studyOf(name, when, mindSettings = {}) {
  const { provider = "test", providerSettings, mind, response } = wire.get(name);
  const server = await testServer(({ index, body }) => {
    const plain = completion(response.merge?.model ?? body.model, ANSWER);
    return when(index) && !response.merge ? response : { body: { ...plain, ...(when(index) && response.merge) } };
  });
  const providers = { [provider]: { baseUrl: server.url, apiKeyEnv: "TEST_KEY", concurrency: 1, ...providerSettings } };
  const crowds = { A: { minds: minds(2, { provider, price: { input: 1, output: 1 }, ...mind, ...mindSettings }) } };
  return {
    server,
    folder: smallStudy(server, { budget: 10, providers, crowds }, { ".env": "TEST_KEY=not-a-real-key" }),
  };
}

const always = () => true;
const firstCall = (index) => index === 1;
const tested = new Set();
const each = (...names) => test.each(names.map((name) => (tested.add([name].flat()[0]), [name].flat())));

each(
  "anthropic-hidden-thinking",
  "gemini-hidden-thinking",
  "mistral-thinking-chunk",
  "openrouter-reasoning-details",
)("%s fails the probe, and is flagged in a later reply", async (name) => {
  await expect(run((await studyOf(name, always)).folder)).rejects.toThrow(/reasons, and reasoning must be off/);
  const { folder } = await studyOf(name, firstCall);
  await run(folder);
  expect(repliesIn(folder)[0]).toMatchObject({ reasoning: true, text: ANSWER });
});

each(
  ["gemini-hidden-thinking", { usd: (300 * 3 + 512 * 15) / 1e6 }],
  ["openrouter-byok", { usd: 0.0024 }],
  ["openrouter-not-byok", { usd: 0.0024 }],
  ["cost-object", { usd: 0.0064 }],
  ["estimated-cost", { usd: 0.002 }],
  ["openrouter-cap-as-400", { vote: null, finish: "length", usd: null, atMost: expect.any(Number) }],
  ["llamacpp-unparsed-output", { vote: null, finish: "unparsed" }],
  ["zero-usage", { usd: null, usage: null, atMost: expect.any(Number) }],
  ["openrouter-refusal-400", { vote: null, finish: "content_filter" }],
  ["openrouter-guardrail-403", { vote: null, finish: "content_filter" }],
  ["openai-invalid-prompt", { vote: null, finish: "content_filter" }],
  ["openrouter-max-tokens-exceeded", { vote: "A", finish: "length" }],
)("%s is recorded once, as %j", async (name, recorded) => {
  const { folder, server } = await studyOf(name, firstCall);
  await run(folder);
  expect([server.calls.length, repliesIn(folder)[0]]).toMatchObject([9, recorded]);
});

each(
  "openrouter-byok",
  "zero-usage",
  "cost-object",
)("with %s, the budget stops the run", async (name) => {
  const { folder, server } = await studyOf(name, always);
  await expect(run(folder, { budget: 0.03 })).rejects.toThrow(/Stopped at the budget/);
  expect(openStudy(folder).record.spent).toBeGreaterThan(0.0023 * server.calls.length);
  expect(openStudy(folder).record.spent).toBeLessThanOrEqual(0.03);
});

each(
  "deepseek-aborted",
  "vllm-abort",
  "gateway-timeout",
  "retry-after-ms",
)("%s is retried, and never a vote", async (name) => {
  const { folder, server } = await studyOf(name, firstCall);
  await run(folder);
  expect([
    server.calls.length,
    repliesIn(folder)
      .map(({ vote }) => vote)
      .join(""),
  ]).toEqual([10, "AAAAAAAA"]);
  expect(report(folder).cost.unconfirmedUsd > 0).toBe(name === "gateway-timeout");
  if (name === "retry-after-ms") expect(server.calls[2].time - server.calls[1].time).toBeGreaterThanOrEqual(3990);
});

each(
  ["probe-refused", /refused its probe/],
  ["gemini-error-array", /The key is not valid.*Check the key/],
  ["mistral-flat-error", /Invalid model: mistral-smal.*model's id/],
  ["zai-1210-bad-param", /^(?!.*reasoning).*Invalid API parameter/s],
  ["openai-old-model", /Remove it with `body: \{ reasoning_effort: null \}`/],
  ["thinking-in-another-error", /^(?!.*reasoning).*model is unknown/s],
  ["zai-1261", /prompt is too long/],
  ["moonshot-context", /prompt is too long/],
)("%s stops at the probe, and says why", async (name, message) => {
  const { folder, server } = await studyOf(name, always);
  await expect(run(folder)).rejects.toThrow(message);
  expect([server.calls.length, openStudy(folder).fingerprint]).toEqual([1, undefined]);
});

each(
  "openrouter-0731-dated",
  "openrouter-exacto",
  "ollama-cloud",
  "llamacpp-hf-tag",
  "deepseek-swap-true-name",
)("%s is the model that was asked for, or accepted", async (name) => {
  const { folder } = await studyOf(name, always);
  await run(folder);
  expect(report(folder).health.A.otherModel).toBe(0);
});

each(
  ["deepseek-swap-true-name", "deepseek-flash (DeepSeek V4.1 Flash), for deepseek-v4-flash"],
  ["openrouter-april-gets-july", "deepseek/deepseek-v4-flash-20260731, for deepseek/deepseek-v4-flash"],
)("with %s, the report names who answered, once that is accepted", async (name, here) => {
  await expect(run((await studyOf(name, always, { answersAs: undefined })).folder)).rejects.toThrow(/answersAs/);
  const { folder } = await studyOf(name, always, { answersAs: here.split(/,| /)[0] });
  await run(folder);
  expect(report(folder).about).toContain(here);
  expect(report(folder).differences).toContainEqual(expect.objectContaining({ what: "Model that answers", here }));
});

test("the probe's advice names the id under which DeepSeek answers", async () => {
  const { folder } = await studyOf("deepseek-swap-true-name", always, { answersAs: undefined });
  await expect(run(folder)).rejects.toThrow(/V4.1 Flash.*`answersAs: deepseek-flash`/);
});

each("constrain-unnamed")("%s is told at the probe, and beside the verdicts", async (name) => {
  const { folder } = await studyOf(name, always);
  expect((await crowds(["run", folder])).err).toMatch(/probe's reply .* seems to ignore `constrain`/);
  expect(report(folder).crowds.A.h1.warningCodes).toContain("ignoredGrammar");
});

each("node-headers-timeout")("%s: a reply that takes longer than 300 s is waited for", async (name) => {
  const { folder, server } = await studyOf(name, () => false);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  server.script = async () => void (await vi.advanceTimersByTimeAsync(1000 * wire.get(name).response.delay));
  await run(folder, { limit: 0 });
  expect(openStudy(folder).fingerprint).toBeDefined();
});

/** The last cases meet the test set's first call, or every call. Their questions have numbers for answers where they say so. */
async function meeting(name, settings = {}) {
  const { provider = "test", response, on, number, study } = wire.get(name);
  const server = await testServer(({ index, body }) => {
    const plain = completion(body.model, `ANSWER: ${number ? 8 : "A"}\nReason: I counted.`);
    const isMet = on === "all" || index === 1;
    return isMet && !response.merge ? response : { body: { ...plain, ...(isMet && response.merge) } };
  });
  const providers = { [provider]: { baseUrl: server.url, apiKeyEnv: "TEST_KEY", concurrency: 1, attempts: 2 } };
  const crowds = { A: { minds: minds(2, { provider, price: { input: 1, output: 10 }, ...settings }) } };
  const all = { budget: 10, providers, crowds, answerWith: number && "number", ...study };
  return { server, folder: smallStudy(server, all, { ".env": "TEST_KEY=not-a-real-key" }) };
}

each(
  "ollama-repeat-500",
  "ollama-no-finish",
  "other-cut-finish",
  "stop-at-cap",
  "cap-as-400",
)("%s is a missing vote that was cut off, and is never asked again", async (name) => {
  const { folder, server } = await meeting(name);
  await run(folder);
  expect([server.calls.length, repliesIn(folder)[0].vote, report(folder).health.A.cutOff]).toEqual([9, null, 1]);
});

each("empty-stop")("%s is asked again", async (name) => {
  const { folder, server } = await meeting(name);
  await run(folder);
  expect([server.calls.length, report(folder).crowds.A.missing.events]).toEqual([10, 0]);
});

each("cache-write-names")("%s is priced as a write to the cache", async (name) => {
  const { folder } = await meeting(name);
  await run(folder);
  expect(repliesIn(folder)[0].usd).toBe(0.00612);
});

each(
  ["empty-stop-always", /no text and no tokens/],
  ["thinking-passes-probe", /reasons, and reasoning must be off/],
  ["answer-in-reasoning-field", /reasoning parser/],
)("%s fails the probe, and nothing freezes", async (name, message) => {
  const { folder } = await meeting(name, name === "answer-in-reasoning-field" ? { reasoning: "allow" } : {});
  await expect(run(folder)).rejects.toThrow(message);
  expect(openStudy(folder).fingerprint).toBeUndefined();
});

each(["429-too-large", /one request exceeds the account's limit/], ["429-for-the-day", /daily limit/])(
  "%s stops the run at once",
  async (name, message) => {
    const { folder, server } = await meeting(name);
    await expect(run(folder)).rejects.toThrow(message);
    expect(server.calls).toHaveLength(2);
  },
);

each("context-as-passing")("%s is too long for the context, and can be given up on", async (name) => {
  const { folder } = await meeting(name);
  await expect(run(folder)).rejects.toThrow(/too long for the model's context.*--give-up/s);
});

const FOUR_IN_TURN = { crowds: { A: { minds: minds(4) } }, provider: { concurrency: 1 } };

each("gateway-cache")("%s stops the run, and no copy is recorded as a vote", async () => {
  const cache = new Map();
  const server = await testServer(({ body, index }) => {
    const key = JSON.stringify(body);
    if (!cache.has(key)) cache.set(key, completion("one", ANSWER, { id: `chatcmpl-${index}` }));
    return { body: cache.get(key) };
  });
  const folder = smallStudy(server, FOUR_IN_TURN);
  for (const _ of ["at first", "on resuming"]) await expect(run(folder), _).rejects.toThrow(/same sample/);
  expect(repliesIn(folder).map(({ mind }) => mind)).not.toContain(2);
});

test.each([
  ["one constant id", () => "chatcmpl"],
  ["ids from a small range", (index) => `chatcmpl-${[0, 1, 1, 2, 3][index % 5]}`],
])("a server with %s is not taken for a cache, though its minds all say the same", async (_, idOf) => {
  const server = await testServer(({ index }) => ({ body: completion("one", ANSWER, { id: idOf(index) }) }));
  const folder = smallStudy(server, FOUR_IN_TURN);
  await run(folder);
  expect(repliesIn(folder)).toHaveLength(16);
});

test("the probe allows for whole replies that run to their cap, and accepts a server that refuses what it would have to cut", async () => {
  const serverThat = (pastContext) =>
    testServer(({ user }) => {
      const tokens = user.split(/\s+/).length;
      const usage = { prompt_tokens: Math.min(tokens, 2000), completion_tokens: 9 };
      return (tokens > 2000 && pastContext) || { body: completion("one", ANSWER, { usage }) };
    });
  const settings = { peersSee: "reply", crowds: { A: { minds: minds(4) } } };
  const cutting = smallStudy(await serverThat(undefined), settings);
  await expect(run(cutting)).rejects.toThrow(/cuts a prompt.*nothing was frozen/s);
  const refusing = smallStudy(
    await serverThat({ status: 400, body: { error: { message: "Past the context size" } } }),
    settings,
  );
  expect(await crowds(["run", refusing])).toMatchObject({
    code: 0,
    err: expect.stringContaining("if every reply ran to its cap"),
  });
});

test("every case is tried", () => {
  expect([...tested].sort()).toEqual([...wire.keys()].sort());
});

test("HTTPS_PROXY carries calls to another machine, and never those to loopback", async () => {
  const [server, asked] = [await testServer(), []];
  // The proxy hands every tunnel to the test server, so the name in the study file is never looked up.
  const proxy = createServer().on("connect", (request, socket) => {
    asked.push(request.url);
    const onward = connect(new URL(server.url).port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    socket
      .on("error", () => undefined)
      .pipe(onward.on("error", () => undefined))
      .pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const env = {
    HTTPS_PROXY: address,
    https_proxy: address,
    HTTP_PROXY: address,
    http_proxy: address,
    NO_PROXY: "",
    no_proxy: "",
  };
  const free = { crowds: { A: { minds: minds(1, { price: 0 }) } } };
  const at = (baseUrl) =>
    crowdsProcess(["run", smallStudy(server, { ...free, provider: { baseUrl, attempts: 1 } }), "--limit", "0"], {
      env,
    });
  expect([(await at(server.url)).code, asked]).toEqual([0, []]);
  expect((await at("http://models.invalid/v1")).code).toBe(0);
  await at("https://models.invalid/v1");
  expect(asked).toEqual(["models.invalid:80", "models.invalid:443"]);
});

test("a reply past the size limit is not read, recorded or passed on", async () => {
  const server = await testServer(({ index }) =>
    index === 1 ? { body: completion("one", "x".repeat(3 * 2 ** 20)) } : undefined,
  );
  const folder = smallStudy(server);
  await expect(run(folder, { concurrency: 1 })).rejects.toThrow(/more than 2 MiB/);
  expect(recordText(folder).length).toBeLessThan(20_000);
});

test("a secret in `body`, under any name, is sent, and reaches no record, report or message", async () => {
  const server = await testServer(({ body, index }) =>
    index === 3 ? { status: 401, body: { error: { message: `Bad ${JSON.stringify(body)}` } } } : undefined,
  );
  const body = {
    api_key: "hush1",
    auth: "hush2",
    api_keys: ["hush3"],
    extra: { jwt: 'hush"4', headers: { Authorization: "Bearer hush5" } },
    top_k: 3,
    provider: { only: ["novita"] },
  };
  const folder = smallStudy(server, { provider: { body, concurrency: 1 } });
  const [stopped, ended] = [await crowds(["run", folder]), await crowds(["run", folder])];
  expect(server.calls.at(-1).body).toMatchObject(body);
  expect([stopped.code, ended.code, (await crowds(["verify", folder])).code]).toEqual([1, 0, 0]);
  expect(stopped.err + ended.out + recordText(folder) + JSON.stringify(report(folder))).not.toContain("hush");
  expect(recordText(folder)).toMatch(/"auth":"\[sha256:\w+\]".*"top_k":3,"provider":\{"only":\["novita"\]/);
});

test("a 404 for want of a host doesn't blame the model's name, and a cap's code means a cap only on OpenRouter", async () => {
  const failing = async (status, error) => run(smallStudy(await testServer(() => ({ status, body: { error } }))));
  await expect(failing(404, { message: "No endpoints found matching your data policy" })).rejects.toThrow(
    /privacy setting/,
  );
  await expect(failing(400, wire.get("openrouter-cap-as-400").response.body.error)).rejects.toThrow(/HTTP 400/);
});
