// Times lone calls made one after another, beside the bare `openai` client, on a test server that answers at once.
// Then it times how long a second process waits for the lock, while this one is looping.
import { fork } from "node:child_process";
import { once } from "node:events";
import OpenAI from "openai";
import { median } from "simple-statistics";
import { model, range } from "../../dist/extras/index.js";

const CALLS = 200;
const TURNS = 5;
const [cache, givenUrl] = process.argv.slice(2);

async function withServer(delayMs, work) {
  const server = fork(new URL("server.js", import.meta.url), [String(delayMs)], { execArgv: [] });
  const [baseUrl] = await once(server, "message");
  await work(baseUrl, model({ baseUrl, model: "one" }, { cache, live: true }));
  server.disconnect();
}

let asked = 0;

async function msForEach(calls, ask) {
  const began = performance.now();
  for (let done = 0; done < calls; done++) await ask(`Question ${process.pid} ${asked++}`);
  return (performance.now() - began) / calls;
}

async function compare(name, baseUrl, one) {
  const client = new OpenAI({ baseURL: baseUrl, apiKey: "unused", maxRetries: 0 });
  const bare = (content) => client.chat.completions.create({ model: "one", messages: [{ role: "user", content }] });
  const times = [];
  while (times.length < TURNS) times.push([await msForEach(CALLS, bare), await msForEach(CALLS, one.ask)]);
  const ratio = median(times.map(([theirs, ours]) => ours / theirs));
  const ms = median(times.map(([, ours]) => ours));
  console.log(`  ${name}: ${ms.toFixed(2)} ms a call, ${ratio.toFixed(2)} times the bare client's. The target is 1.3.`);
}

if (givenUrl) {
  const modelIn = (folder) => model({ baseUrl: givenUrl, model: "one" }, { cache: folder, live: true });
  await modelIn(`${cache}/warm-up`).ask("The first call also loads the client, which we don't time.");
  process.send(await msForEach(1, modelIn(cache).ask));
} else {
  await withServer(0, async (baseUrl, one) => {
    await compare("in an empty cache", baseUrl, one);
    await Promise.all(range(20_000).map((n) => one.ask(`Filler ${n}`)));
    await compare("with 20,000 replies", baseUrl, one);
  });
  await withServer(200, async (baseUrl, one) => {
    const answered = once(fork(new URL(import.meta.url), [cache, baseUrl], { execArgv: [] }), "message");
    await msForEach(30, one.ask);
    const [ms] = await answered;
    console.log(`  a second process's call of 200 ms, beside a loop of 30: ${ms.toFixed(0)} ms. The target is 500.`);
  });
}
