// Whole studies, watched from the server's side.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runDebates, runPilot } from "../extras/index.js";
import { openStudy } from "../extras/study-file/open.js";
import { verify } from "../extras/verify/verify.js";
import { completion, testServer } from "./helpers/server.js";
import {
  crowds,
  editStudy,
  entriesOf,
  fileWith,
  minds,
  recordText,
  repliesIn,
  report,
  run,
  smallStudy,
} from "./helpers/study.js";

const NEUTRAL = "Answer the question as accurately as you can.";

/** Each reply holds its call's number, which ties the record to what the server saw. */
const callBehind = (server, reply) => server.calls[Number(/test call (\d+)/.exec(reply.text)[1])];
const seatsShown = (prompt) => [...prompt.matchAll(/^Mind (\d+):$/gm)].map(([, seat]) => seat).join("");

test("the registered protocol makes 4,470 calls, and shows each mind just the round before", async () => {
  const server = await testServer();
  const calibration = "A private calibration, with $& and {instruction} in it.";
  const three = ["two", "three", "four"].flatMap((model) => minds(1, { model }));
  const registered = { A: { minds: minds(4) }, B: { minds: three }, C: { calibration: "c.md", minds: minds(4) } };
  const folder = smallStudy(
    server,
    { rounds: undefined, questions: undefined, crowds: registered },
    { "c.md": calibration },
  );
  const first = await crowds(["run", folder, "--concurrency", "16"]);
  expect(first).toMatchObject({ code: 0, err: expect.stringContaining("4,470 of 4,470 calls") });
  expect(server.calls).toHaveLength(4470 + 4);
  expect(server.mostInFlight).toBeLessThanOrEqual(16);

  const replies = repliesIn(folder);
  const find = new Map(
    replies.map((reply) => [[reply.phase, reply.crowd, reply.question, reply.round, reply.mind].join(), reply]),
  );
  expect(new Set(replies.map(({ text }) => text)).size).toBe(4470);
  expect(
    replies.slice(0, 70).every(({ phase, crowd, round }) => phase === "pilot" && crowd !== "C" && round === 0),
  ).toBe(true);
  expect(entriesOf(folder).find(({ type }) => type === "pilot").decision).toMatchObject({
    answers: 70,
    change: "halve",
    words: 30,
    numbers: 20,
  });
  for (const reply of replies) {
    const { phase, crowd, question, round, mind } = reply;
    const { body, system, user } = callBehind(server, reply);
    expect(body).toEqual({
      model: crowd === "B" ? three[mind - 1].model : "one",
      max_tokens: 600,
      messages: [
        { role: "system", content: system },
        { role: "user", content: user },
      ],
    });
    expect(system).toBe(crowd === "C" ? `${calibration}\n\n${NEUTRAL}` : NEUTRAL);
    expect(user.split("\n")[2].split(" ")).toHaveLength(
      (user.includes("passage") ? 30 : 20) * (phase === "pilot" ? 2 : 1),
    );
    const before = [1, 2, 3, 4].flatMap((seat) => find.get([phase, crowd, question, round - 1, seat].join()) ?? []);
    expect(user.match(/^Mind \d:\n.*\n.*/gm) ?? []).toEqual(before.map(({ mind, text }) => `Mind ${mind}:\n${text}`));
    expect(user.includes(`You are Mind ${mind},`)).toBe(round > 0);
  }
  expect(recordText(folder)).not.toContain("private calibration");

  const recorded = recordText(folder);
  rmSync(join(folder, "c.md"));
  expect(await crowds(["run", folder])).toEqual({ code: 0, out: first.out, err: "" });
  expect([server.calls.length, recordText(folder) === recorded]).toEqual([4474, true]);

  const votes = (await crowds(["votes", folder])).out;
  expect(votes.trim().split("\n")).toHaveLength(1 + 4400);
  const [own, exported] = await Promise.all(
    [folder, fileWith("v.csv", votes)].map(async (path) => JSON.parse((await crowds(["score", path, "--json"])).out)),
  );
  expect(own.cost).toMatchObject({ calls: 4470, usd: null });
  expect([exported.h4.low, exported.crowds.B.accuracy, exported.crowds.B.h2.high]).toEqual([
    own.h4.low,
    own.crowds.B.accuracy,
    own.crowds.B.h2.high,
  ]);
  expect(own.h4.warnings.join()).toMatch(/stand-in/);
});

test("an unreadable reply is asked once and shown as such, and a long reason is shown cut", async () => {
  const server = await testServer(({ index }) => ({
    body: completion("one", index === 1 ? "No idea." : `ANSWER: B\n${"long\n".repeat(30)}`),
  }));
  const folder = smallStudy(server);
  await run(folder, { concurrency: 1 });
  expect(server.calls).toHaveLength(9);
  expect(server.calls[3].user).toContain(
    `Mind 1:\nNo readable answer.\n\nMind 2:\nANSWER: B\nReason: ${"long ".repeat(25).trim()}\n`,
  );
  expect(report(folder).health.A).toMatchObject({ unreadable: 1, longReasons: 7 });
});

test("no question waits for another's round", async () => {
  let release;
  const othersDone = new Promise((resolve) => (release = resolve));
  const server = await testServer(async ({ index }) => {
    if (index === 1) await othersDone;
    if (index === 10) release();
  });
  await run(smallStudy(server, { rounds: 3 }));
  expect(server.calls.slice(0, 11).filter(({ user }) => user.includes("last round"))).toHaveLength(6);
});

test("cells only replay unless they say `live`, and a trial counts toward the whole", async () => {
  const server = await testServer();
  const folder = smallStudy(server, { questions: { count: 4 } });
  const study = openStudy(folder);
  expect([await runPilot(study), await runDebates(study), server.calls]).toEqual([[], [], []]);
  expect((await crowds(["run", folder, "--offline"])).code).toBe(1);
  await run(folder, { limit: 0 });
  expect(entriesOf(folder).map(({ type }) => type)).toEqual(["format", "reply", "plan"]);
  expect(await runPilot(study, { live: true })).toHaveLength(10);
  const trial = await crowds(["run", folder, "--limit", "1"]);
  expect(trial).toMatchObject({ code: 0, out: expect.stringContaining("no verdict. It lacks 12 calls") });
  expect(await crowds(["score", folder, "--json"])).toMatchObject({ code: 1, out: "" });
  expect(await runDebates(study, { live: true })).toHaveLength(4);
  expect(server.calls).toHaveLength(1 + 20 + 16);
});

test("under `answerWith: text` no mind sees a letter, and the grammar holds the options", async () => {
  const server = await testServer(() => ({ body: completion("one", 'ANSWER: sky "blue"\nReason: It is.') }));
  const settings = {
    answerWith: "text",
    questions: { file: "q.csv" },
    crowds: { A: { minds: minds(2, { constrain: true }) } },
  };
  const folder = smallStudy(server, settings, { "q.csv": 'Colour?,red,"sky ""blue""",B' });
  await run(folder);
  const { user, body } = server.calls.at(-1);
  expect(user).toContain('Options:\nred\nsky "blue"\n');
  expect(user).toContain('Mind 1:\nANSWER: sky "blue"\n');
  expect(user).not.toMatch(/\b[AB]\b/);
  expect(body.grammar).toContain('("red" | "sky \\"blue\\"")');
  rmSync(join(folder, "q.csv"));
  expect((await crowds(["votes", folder])).out).toContain("A,q001,1,2,B,B");
});

test("controls hear whom they should, and share their crowd's round 0 and its cases", async () => {
  const server = await testServer();
  const heard = {
    ring: ["124", "123", "234", "134"],
    star: ["1234", "12", "13", "14"],
    self: ["1", "2", "3", "4"],
    nothing: ["", "", "", ""],
  };
  const controls = Object.fromEntries(Object.keys(heard).map((hears) => [hears, { startFrom: "A", hears }]));
  server.script = ({ index }) => ({
    body: completion("one", `ANSWER: ${"ABBB"[index % 4]}\nReason: test call ${index}`),
  });
  const folder = smallStudy(server, {
    questions: { count: 8, words: 5, numbers: 5 },
    crowds: { ...controls, A: { minds: minds(4) } },
  });
  await run(folder, { concurrency: 1 });
  expect(server.calls).toHaveLength(1 + 8 * (8 + 4 * 4));
  const replies = repliesIn(folder).filter(({ question }) => question === "q001");
  const prompts = (crowd, round) =>
    replies
      .filter((reply) => reply.crowd === crowd && reply.round === round)
      .map((reply) => callBehind(server, reply).user);
  for (const [crowd, seats] of Object.entries(heard)) expect(prompts(crowd, 1).map(seatsShown)).toEqual(seats);
  expect(prompts("nothing", 1)).toEqual(prompts("A", 0));
  const { crowds: scored, comparisons } = report(folder);
  expect(Object.values(scored).map(({ caving }) => caving.cases)).toEqual([2, 2, 2, 2, 2]);
  expect(scored.self.h1.warnings.join()).toMatch(/outside the pre-registration/);
  expect(comparisons.map((comparison) => comparison.crowds[1])).toEqual(Object.keys(heard));
});

test("planted minds come as an amendment, make no call, hold one option, and are never members", async () => {
  const follower = ({ user }) => ({
    body: completion("one", `ANSWER: ${/Mind 2:\nANSWER: (.)/.exec(user)?.[1] ?? "A"}\nReason: So.`),
  });
  const server = await testServer(follower);
  const folder = smallStudy(server, { rounds: 2, questions: { count: 8, words: 5, numbers: 5 } });
  await run(folder);
  const [before, { plan }] = [recordText(folder), verify(folder)];
  editStudy(folder, ({ crowds }) => {
    for (const answer of ["wrong", "right"])
      crowds[answer] = { startFrom: "A", minds: minds(1), planted: { count: 3, answer } };
  });
  server.calls.length = 0;
  await run(folder);
  expect(server.calls.map(({ user }) => seatsShown(user))).toEqual(Array(2 * 8 * 2).fill("1234"));
  expect(new Set(server.calls.map(({ user }) => user.match(/^Reason: .*/gm).join())).size).toBe(1);
  expect(recordText(folder).startsWith(before)).toBe(true);
  expect(verify(folder)).toMatchObject({ problems: [], plan, amendments: [{ crowd: "wrong" }, { crowd: "right" }] });

  const { wrong, right } = report(folder).crowds;
  expect(wrong).toMatchObject({
    minds: 1,
    h1: null,
    h2: null,
    h3: null,
    accuracy: [0.25, 0, 0],
    caving: { events: 2, cases: 2 },
  });
  expect(right).toMatchObject({
    accuracy: [0.25, 1, 1],
    planted: { share: [0.25, 1, 1], adopted: { events: 6, cases: 6 } },
  });
  expect(wrong.warnings.join()).toMatch(/Exploratory: added as an amendment on 20/);
  const votes = fileWith("v.csv", (await crowds(["votes", folder])).out);
  expect(readFileSync(votes, "utf8")).toMatch(/^crowd,question,round,mind,answer,truth,role,model\n/);
  expect(report(votes).crowds.wrong.planted).toEqual(wrong.planted);
});
