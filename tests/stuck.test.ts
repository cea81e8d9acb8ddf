// Calls that can't be answered, while others can.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../extras/verify/verify.js";
import { testServer } from "./helpers/server.js";
import { crowds, minds, repliesIn, report, run, smallStudy } from "./helpers/study.js";

const failing = (status, message = "Test error") => ({ status, body: { error: { message } } });
const THREE_QUESTIONS = { "q.csv": "One?,w,x,y,z,A\nTwo?,w,x,y,z,B\nThree?,w,x,y,z,C" };
const ownQuestions = (server, settings) =>
  smallStudy(server, { questions: { file: "q.csv" }, ...settings }, THREE_QUESTIONS);

test.each([
  [failing(400), /mind's settings/],
  [failing(400, "This exceeds the context length"), /larger one/],
  [failing(404), /model's id/],
])("one question that always gets %j costs only itself, and can be given up on", async (fault, advice) => {
  const server = await testServer(({ user }) => (user.startsWith("One?") ? fault : undefined));
  const folder = ownQuestions(server, { provider: { concurrency: 1 } });
  const { code, out, err } = await crowds(["run", folder]);
  expect([code, out]).toEqual([1, ""]);
  for (const part of [/2 calls are stuck/, advice, /crowd A, question q001, round 0, mind 2/, /--give-up/])
    expect(err).toMatch(part);
  expect([repliesIn(folder).length, existsSync(join(folder, "seal.json"))]).toEqual([8, false]);

  server.calls.length = 0;
  expect((await crowds(["run", folder, "--give-up"])).code).toBe(0);
  // In each of two rounds, two calls fail, a probe passes, and they fail again.
  expect(server.calls).toHaveLength(10);
  expect(verify(folder)).toMatchObject({ problems: [], replies: 12, record: expect.any(String) });
  const { crowds: scored, differences, cost } = report(folder);
  expect([scored.A.missing.events, cost.calls]).toEqual([4, 8]);
  expect(scored.A.h2.warningCodes).toContain("givenUp");
  expect(differences.at(-1)).toMatchObject({
    what: "Calls given up on",
    here: `4 calls, as missing votes, after HTTP ${fault.status}`,
  });
});

test("when one model goes, the debates without it are finished, and nothing is asked that would hear a gap", async () => {
  const server = await testServer(({ body, index }) => (body.model === "gone" && index > 1 ? failing(404) : undefined));
  const mixed = { minds: [...minds(1), ...minds(1, { model: "gone" })] };
  const folder = ownQuestions(server, {
    crowds: { A: { minds: minds(2) }, B: mixed, alone: { startFrom: "B", hears: "self" } },
  });
  await expect(run(folder)).rejects.toThrow(/3 calls are stuck.*gone on test failed/s);
  const count = (crowd) => repliesIn(folder).filter((reply) => reply.crowd === crowd).length;
  expect(["A", "B", "alone"].map(count)).toEqual([12, 3, 0]);
  expect(verify(folder).problems).toEqual([]);

  server.script = () => undefined;
  await run(folder, { giveUp: true });
  expect([verify(folder).problems, report(folder).health.B.givenUp]).toEqual([[], 0]);
});

test("a server error on one question holds up no other, and is never given up on", async () => {
  const server = await testServer(({ user }) => (user.startsWith("One?") ? failing(500) : undefined));
  const folder = ownQuestions(server, { provider: { concurrency: 1, attempts: 2 } });
  await expect(run(folder, { giveUp: true })).rejects.toThrow(/2 calls are stuck.*never given up on/s);
  expect(repliesIn(folder).map(({ question }) => question)).toEqual([
    ...Array(4).fill("q002"),
    ...Array(4).fill("q003"),
  ]);
});

test("server errors on two questions in a row stop the run", async () => {
  const server = await testServer(({ index }) => (index > 0 ? failing(503) : undefined));
  const folder = ownQuestions(server, { provider: { concurrency: 1, attempts: 1 } });
  await expect(run(folder, { giveUp: true })).rejects.toThrow(/Run again later. Every reply so far is kept/);
  expect([server.calls.length, repliesIn(folder)]).toEqual([4, []]);
});

test("a pilot with a stuck call decides nothing until it is given up on", async () => {
  let poison;
  const server = await testServer(({ index, user }) =>
    index > 0 && user === (poison ??= user) ? failing(400) : undefined,
  );
  const folder = smallStudy(server, { questions: { count: 2 } });
  await expect(run(folder)).rejects.toThrow(/pilot reply of crowd A/);
  expect(repliesIn(folder).map(({ phase }) => phase)).toEqual(Array(18).fill("pilot"));
  await run(folder, { giveUp: true });
  expect(verify(folder)).toMatchObject({ problems: [], replies: 28 });
});

test.each([
  failing(404, "The model does not exist"),
  failing(400, "Something that no one has documented"),
  failing(400, "This exceeds the context length"),
])("when every call of a model starts to get %j, none is given up on", async (fault) => {
  const server = await testServer(({ index, body }) => (index > 6 && body.model === "one" ? fault : undefined));
  const folder = ownQuestions(server, {
    provider: { concurrency: 1 },
    crowds: { A: { minds: minds(2) }, B: { minds: minds(2, { model: "other" }) } },
  });
  await expect(run(folder, { giveUp: true })).rejects.toThrow(/not given up on, since their model answers no other/);
  expect(repliesIn(folder).filter(({ finish }) => finish !== "stop")).toEqual([]);
  expect(existsSync(join(folder, "seal.json"))).toBe(false);
  server.script = () => undefined;
  await run(folder);
  expect(verify(folder)).toMatchObject({ problems: [], replies: 24 });
});

test("a model that answers only probes is not given up on", async () => {
  const server = await testServer(({ user }) => (/^(One|Two|Three)\?/.test(user) ? failing(400) : undefined));
  const folder = ownQuestions(server);
  await expect(run(folder, { giveUp: true })).rejects.toThrow(/not given up on/);
  expect(repliesIn(folder)).toEqual([]);
});

test("calls that failed while a model was away are asked again once it is back", async () => {
  const server = await testServer(({ index }) => (index >= 5 && index < 9 ? failing(404) : undefined));
  const folder = ownQuestions(server, { provider: { concurrency: 1 } });
  await run(folder, { giveUp: true });
  expect([verify(folder).replies, report(folder).health.A.givenUp]).toEqual([12, 0]);
});

test("a call that is stuck in the pilot doesn't claim that the other debates are done", async () => {
  const server = await testServer(({ index }) => (index === 3 ? failing(400) : undefined));
  const { err } = await crowds(["run", smallStudy(server, { questions: { count: 2 } })]);
  expect(err).toMatch(/1 call is stuck\. .*the test set can't start/);
});
