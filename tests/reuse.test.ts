// A new study takes what an old one has paid for, and never takes one reply for two. Replies come from a test server.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimate, openStudy, reportOn } from "../extras/index.js";
import { verify } from "../extras/verify/verify.js";
import { completion, testServer } from "./helpers/server.js";
import {
  crowds,
  crowdsProcess,
  editStudy,
  folderWith,
  minds,
  recordText,
  repliesIn,
  report,
  run,
  smallStudy,
} from "./helpers/study.js";

const FILE = {
  "q.csv": Array.from({ length: 12 }, (_, index) => `Question ${index}?,w,x,y,z,${"ABCD"[index % 4]}`).join("\n"),
};
const SAMPLE = { questions: { file: "q.csv", count: 3 } };
const pooled = (...folders) =>
  reportOn(Object.fromEntries(folders.map((folder, index) => [`s${index}`, openStudy(folder)]))).pooled?.score;

async function finished(server, settings, files = FILE) {
  const folder = smallStudy(server, { ...SAMPLE, ...settings }, files);
  await run(folder);
  return folder;
}

test.each([
  ["one more round", { rounds: 2 }, 12, 6],
  ["a larger sample", { questions: { file: "q.csv", count: 5 } }, 12, 8],
  ["one more mind", { crowds: { A: { minds: minds(3) } } }, 6, 12],
  ["a chat", { memory: "chat" }, 6, 6],
  ["another temperature", { crowds: { A: { minds: minds(2, { temperature: 1 }) } } }, 0, 12],
  ["another crowd's name", { crowds: { B: { minds: minds(2) } } }, 0, 12],
])("%s costs only the new calls", async (_, change, reused, calls) => {
  const server = await testServer();
  const old = await finished(server);
  const before = recordText(old);
  const folder = smallStudy(server, { ...SAMPLE, reuse: old, ...change }, FILE);
  expect(estimate(openStudy(folder)).total).toMatchObject({ calls, reused });
  server.calls.length = 0;
  await run(folder);
  expect([server.calls.length, recordText(old)]).toEqual([calls + 1, before]);
  const origins = repliesIn(folder).flatMap(({ origin }) => origin?.plan ?? []);
  expect(origins).toEqual(Array(reused).fill(verify(old).plan));
  rmSync(old, { recursive: true });
  expect([verify(folder).problems, report(folder).cost]).toMatchObject([[], { calls, reused }]);
});

test("reused replies cost nothing against the budget, and a run goes on once its source is gone", async () => {
  const server = await testServer(({ body }) => ({
    body: completion(body.model, "ANSWER: A", { usage: { cost: 0.01 } }),
  }));
  const priced = { budget: 1, crowds: { A: { minds: minds(2, { price: { input: 1, output: 1 } }) } } };
  const old = await finished(server, priced);
  const folder = smallStudy(server, { ...SAMPLE, ...priced, rounds: 2, reuse: [old] }, FILE);
  await run(folder, { limit: 0 });
  rmSync(old, { recursive: true });
  await run(folder);
  expect(report(folder).cost).toMatchObject({ calls: 6, reused: 12, usd: 0.07 });
});

test("a reply serves once, where a request recurs in a later round, on a twin question, or in a second source", async () => {
  const server = await testServer();
  const design = { questions: { file: "q.csv" }, crowds: { A: { minds: minds(1), hears: "nothing" } } };
  const twins = (count) => ({ "q.csv": Array(count).fill("Same?,w,x,y,z,A").join("\n") });
  const old = await finished(server, design, twins(2));
  const copy = await finished(server, { ...design, reuse: old }, twins(2));
  const folder = await finished(server, { ...design, rounds: 2, reuse: [old, copy] }, twins(3));
  expect(report(folder).cost).toMatchObject({ reused: 4, calls: 5 });
  expect(new Set(repliesIn(folder).map(({ text }) => text)).size).toBe(9);
});

test("a pilot is reused, and then the test set that it sized", async () => {
  const server = await testServer();
  const old = await finished(server, { questions: { count: 2 } });
  const folder = smallStudy(server, { questions: { count: 2 }, rounds: 2, reuse: old });
  expect(estimate(openStudy(folder)).total).toMatchObject({ calls: 4, reused: 28 });
  await run(folder);
  expect([verify(folder).problems, report(folder).cost]).toMatchObject([[], { calls: 4, reused: 28 }]);
});

test.each([
  ["the whole pilot", {}, 28],
  ["a part of the pilot", { crowds: { A: { minds: minds(3) } } }, 24],
])(
  "with %s reused, a study stands alone from its freeze, whatever becomes of its source",
  async (_, change, reused) => {
    const server = await testServer(() => ({ body: completion("one", "ANSWER: A") }));
    const old = await finished(server, { questions: { count: 2 } });
    const folder = smallStudy(server, { questions: { count: 2 }, rounds: 2, reuse: old, ...change });
    await run(folder, { limit: 0 });
    writeFileSync(join(old, "study.yaml"), "crowds: broken");
    await run(folder, { limit: 1 });
    await run(folder);
    expect([verify(folder).problems, report(folder).cost.reused]).toEqual([[], reused]);
  },
);

test("a mistyped source is refused, even once another has been taken from", async () => {
  const server = await testServer();
  const old = await finished(server);
  const folder = smallStudy(server, { ...SAMPLE, rounds: 2, reuse: old }, FILE);
  await run(folder, { limit: 0 });
  editStudy(folder, (study) => (study.reuse = [old, "../mistyped"]));
  await expect(run(folder)).rejects.toThrow(/mistyped, which is not there/);
});

test("a simulated reply never serves a real mind", async () => {
  const server = await testServer();
  const old = await finished(server, { crowds: { A: { minds: minds(2, { provider: "simulated" }) } } });
  expect(report(await finished(server, { reuse: old })).cost.reused).toBe(0);
});

test("under other reading settings, a reused reply is read again", async () => {
  const server = await testServer(() => ({ body: completion("one", "First this. Then that.\nANSWER: A") }));
  const folder = await finished(server, { reuse: await finished(server), peersSee: "reply" });
  expect(repliesIn(folder)[0]).toMatchObject({ origin: {}, reason: "First this. Then that.\nANSWER: A" });
  expect([verify(folder).problems, report(folder).cost.reused]).toEqual([[], 6]);
});

test("a source that is damaged, absent or the study itself is refused before any call", async () => {
  const server = await testServer();
  const old = await finished(server);
  writeFileSync(join(old, "record.jsonl"), recordText(old).replace("test call 3", "test call 33"));
  server.calls.length = 0;
  for (const [reuse, message] of [
    [old, /doesn't verify, so nothing is taken.*was edited/s],
    ["../nowhere", /nowhere, which is not there/],
    [".", /this very study/],
  ])
    await expect(run(smallStudy(server, { ...SAMPLE, reuse }, FILE))).rejects.toThrow(message);
  expect(server.calls).toEqual([]);
});

test("a prediction says how many of its replies were there before the freeze", async () => {
  const server = await testServer();
  const upTo = (round) => ({ says: "So.", of: { crowd: "A", measure: "accuracy", round }, holds: { above: 0.25 } });
  const folder = await finished(server, {
    reuse: await finished(server),
    rounds: 2,
    predictions: { old: upTo(1), part: upTo(2) },
  });
  const { old, part } = report(folder).predictions;
  expect(old.warnings[0]).toMatch(/^All 12 replies that it rests on existed before the plan froze/);
  expect(part.warnings[0]).toContain("existed before the plan froze (66.7%)");
});

test("pooled with the study that it reused, a study adds nothing", async () => {
  const server = await testServer();
  const [old, other] = [await finished(server), await finished(server)];
  const copy = await finished(server, { reuse: old });
  expect(pooled(old, copy).crowds).toMatchObject({ A: { accuracy: report(old).crowds.A.accuracy } });
  expect(pooled(old, copy)).toMatchObject({ crowds: { A: { runs: 1, missing: { cases: 12 } } }, cost: { calls: 12 } });
  expect(pooled(old, copy, other).crowds.A.accuracy).toEqual(pooled(old, other).crowds.A.accuracy);
});

test("runs that differ only in their questions' seed pool as one larger study, and samples of two files don't", async () => {
  const server = await testServer();
  const generated = (seed) => finished(server, { questions: { seed, count: 2, words: 5, numbers: 5 } });
  expect(pooled(await generated(5), await generated(6)).crowds.A).toMatchObject({ questions: 4, runs: 1 });
  const sampled = (seed, files) => finished(server, { questions: { file: "q.csv", count: 8, seed } }, files);
  const samples = [await sampled(1), await sampled(2)];
  const ids = new Set(samples.flatMap((folder) => openStudy(folder).questions.map(({ id }) => id)));
  expect(pooled(...samples).crowds.A).toMatchObject({ questions: ids.size, runs: 2 });
  expect(
    pooled(samples[0], await sampled(2, { "q.csv": FILE["q.csv"].replaceAll("Question", "Other") })),
  ).toBeUndefined();
});

test("the docs' experiment, with a chat and reuse, survives a kill, resumes, verifies and renders", async () => {
  const doomed = [];
  const server = await testServer(({ index }) => void (index === 60 && doomed[0]?.child.kill("SIGKILL")));
  const [first, second] = [...readFileSync("docs/own-study.md", "utf8").matchAll(/```yaml\n(title:.*?)```/gs)].map(
    ([, yaml]) => yaml,
  );
  const local = (yaml) =>
    `${yaml.replace(/count: \d\d+/, "count: 4")}providers: { ollama: { baseUrl: "${server.url}" } }\n`;
  const old = folderWith({ "study.yaml": local(first), ...FILE });
  await run(old);
  server.calls.length = 0;
  const folder = folderWith({ "study.yaml": `${local(second).replace("../mine", old)}memory: chat\n`, ...FILE });
  const { calls, reused } = estimate(openStudy(folder)).total;
  doomed.push(crowdsProcess(["run", folder]));
  expect((await doomed[0]).code).toBe(null);
  expect((await crowds(["run", folder])).out).toMatch(/P1 \(frozen\)/);
  // Three probes, since the test server counts no tokens, and one call that the kill lost.
  expect([server.calls.length, reused > 0]).toEqual([calls + 4, true]);
  expect(verify(folder)).toMatchObject({ problems: [], replies: calls + reused, record: expect.any(String) });
  const site = folderWith();
  expect((await crowds(["render", folder, "--out", site])).code).toBe(0);
  expect(readFileSync(join(site, "index.html"), "utf8")).toMatch(/heard last.*existed before the plan froze/s);
  for (const page of ["index.html", "explorer.html", "scoring.html"])
    expect(readFileSync(join(site, page), "utf8"), page).toContain("no method that one could use");
});
