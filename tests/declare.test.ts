// Studies whose protocol is a function. Their replies come from a test server, and from no model.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import * as library from "../extras/index.js";
import { verify } from "../extras/verify/verify.js";
import { completion, testServer } from "./helpers/server.js";
import { crowds, entriesOf, folderWith, minds, recordText, repliesIn } from "./helpers/study.js";

const { answersOf, declareStudy, estimate, isUnanimous, messagesFor, openStudy, range, runDebates, score, votesOf } =
  library;
const { replayDebates, simulateDebates } = library;
const judge = { provider: "test", model: "one" };
const live = { live: true };
const QUESTIONS = range(3)
  .map((n) =>
    JSON.stringify({
      question: `Q${n}?`,
      options: ["w", "x", "y"],
      answer: "A",
      facts: [`f${n}a`, `f${n}b`],
      unused: "Hush",
    }),
  )
  .join("\n");

function declare(server, protocol, settings = {}, folder = folderWith({ "q.jsonl": QUESTIONS })) {
  const study = declareStudy(folder, {
    questions: { file: "q.jsonl" },
    providers: { test: { baseUrl: server.url } },
    crowds: { A: { minds: minds(2), judge, protocol } },
    ...settings,
  });
  return { folder, study };
}

const all = (table, turn) => Promise.all(table.minds.map((mind) => table.ask(mind, turn)));
const talked = async (table) => {
  let hears = [];
  for (const round of range(3)) {
    hears = await all(table, { round, hears });
    if (isUnanimous(hears.map(({ vote }) => vote))) break;
  }
  return hears;
};
const judged = async (table) =>
  table.ask(table.judge, { step: "verdict", hears: await talked(table), tell: "You are the judge." });
/** The minds agree at once on Q0, and never on the others. The judge is always right. */
const scripted = () => {
  const seen = new Map();
  return testServer(({ user, body }) => {
    const key = user.match(/Q\d/)?.[0];
    const count = seen.set(key, (seen.get(key) ?? 0) + 1).get(key);
    const vote = key === "Q0" || user.includes("the judge") ? "A" : "BC"[count % 2];
    return { body: completion(body.model, `ANSWER: ${vote}\nReason: Number ${count}.`) };
  });
};

test("a debate that stops early keeps its last votes, and its decision is scored beside them", async () => {
  const server = await scripted();
  const { folder, study } = declare(server, judged);
  expect((await estimate(study)).total.range.calls).toEqual({ low: 9, high: 21 });
  const [{ talk }] = (await estimate(declare(server, async (table) => void (await talked(table))).study)).examples;
  expect(talk.at(-1).content).toContain("Mind 1");
  const debates = await runDebates(study, live);
  expect([debates.map(({ calls }) => calls), server.calls.length]).toEqual([[3, 7, 7], 18]);
  const opened = openStudy(folder);
  expect(votesOf(opened).filter(({ carried }) => carried)).toHaveLength(4);
  expect(score(opened).crowds.A).toMatchObject({
    rounds: [0, 1, 2],
    accuracy: [1 / 3, 1 / 3, 1 / 3],
    minds: 2,
    decision: { share: 1 },
    calls: 17 / 3,
    // Only Q0's minds have an ally, and they are never asked again.
    switching: [{ cases: 8 }, { cases: 0 }],
  });
  const sent = messagesFor(opened, { crowd: "A", question: "q001", step: "verdict", seat: 3 });
  expect(server.calls.map(({ body }) => body.messages)).toContainEqual(sent);
  expect(sent[1].content).toMatch(/^You are the judge.\n\nQ0\?.*Mind 2:/s);
  expect(sent[1].content).not.toMatch(/your own|again/);
  expect(verify(folder)).toMatchObject({ problems: [], replies: 17, record: expect.any(String), functions: { A: [] } });

  const before = recordText(folder);
  expect(await runDebates(declare(server, judged, {}, folder).study, live)).toEqual(debates);
  expect([server.calls.length, recordText(folder)]).toEqual([18, before]);
});

test("the folder is plain data, on which every command but run works", async () => {
  const { folder, study } = declare(await scripted(), judged);
  await runDebates(study, live);
  const [copy, site] = [join(folderWith(), "copy"), folderWith()];
  for (const args of [["score"], ["votes"], ["power"], ["verify"], ["share", copy], ["render", "--out", site]])
    expect(await crowds([args[0], folder, ...args.slice(1)]), args[0]).toMatchObject({ code: 0 });
  expect(readFileSync(join(site, "index.html"), "utf8")).toContain("You are the judge.");
  expect(verify(copy)).toEqual(verify(folder));
  expect(readFileSync(join(copy, "questions.jsonl"), "utf8")).not.toMatch(/Hush|f0a/);
  expect(await crowds(["run", folder])).toMatchObject({
    code: 1,
    err: expect.stringContaining("needs the notebook or script"),
  });
});

test("the registered debate, as a function, makes the very calls that were recorded", async () => {
  const registered = async (table) => {
    let hears = [];
    for (const round of range(4)) hears = await all(table, { round, hears });
  };
  const study = openStudy("local");
  const recorded = (await runDebates(study)).filter(({ crowd }) => crowd === "C");
  expect(await replayDebates(study, "C", registered)).toEqual(recorded);
  const deaf = async (table) => void (await all(table, { round: 0 }), await all(table, { round: 1 }));
  await expect(replayDebates(study, "C", deaf)).rejects.toThrow(/question q001, round 1, mind 1 has other words/);
  const tried = await simulateDebates(study, "A", judged, { skill: 1 });
  expect(score(votesOf(tried))).toMatchObject({
    simulated: true,
    crowds: { A: { questions: 100, decision: { share: 1 } } },
  });
});

test("a draft pays only for the calls that changed, and can't be frozen where it lies", async () => {
  const server = await testServer();
  const told = (tell) => async (table) =>
    table.ask(table.judge, { step: "verdict", hears: await all(table, { round: 0 }), tell });
  const { folder, study } = declare(server, told("One."), { draft: true });
  const first = await runDebates(study, live);
  const again = async (protocol, settings) => {
    server.calls.length = 0;
    const debates = await runDebates(declare(server, protocol, { draft: true, ...settings }, folder).study, live);
    expect(await runDebates(openStudy(folder))).toEqual(debates);
    return debates;
  };
  await again(told("Two."));
  expect(server.calls.map(({ user }) => user.slice(0, 4))).toEqual(Array(3).fill("Two."));
  expect([await again(told("One.")), server.calls]).toEqual([first, []]);
  await again(told("One."), { crowds: { A: { minds: minds(3), judge, protocol: told("One.") } } });
  expect(server.calls).toHaveLength(6);
  const scored = score(openStudy(folder));
  expect([scored.cost.calls, scored.crowds.A.h2.warningCodes.includes("draft"), openStudy(folder).fingerprint]).toEqual(
    [18, true, undefined],
  );
  expect((await crowds(["votes", folder])).out).toMatch(/draft/);

  const copy = join(folderWith(), "copy");
  expect((await crowds(["share", folder, copy])).code).toBe(0);
  expect([verify(copy).draft, score(openStudy(copy)).crowds]).toEqual([true, scored.crowds]);
  expect(() => declare(server, told("One."), {}, folder)).toThrow(/stays a draft/);
  server.calls.length = 0;
  const frozen = declare(server, told("Two."), { reuse: folder });
  await runDebates(frozen.study, live);
  expect([server.calls.length, score(frozen.study).cost.reused, verify(frozen.folder).problems]).toEqual([1, 9, []]);
});

test("a draft that leaves simulated minds for real ones keeps none of their replies, and reads its replies by today's pattern", async () => {
  const server = await testServer(() => ({ body: completion("one", "<B>") }));
  const folder = folderWith({ "q.jsonl": QUESTIONS });
  const run = async (provider, settings) => {
    const { study } = declare(
      server,
      undefined,
      { draft: true, rounds: 1, crowds: { A: { minds: minds(1, { provider }), hears: "nothing" } }, ...settings },
      folder,
    );
    return votesOf(await runDebates(study, live));
  };
  await run("simulated");
  expect((await run("test")).map(({ answer, simulated }) => [answer, simulated])).toEqual(
    Array(6).fill([expect.toBeOneOf([null, "B"]), false]),
  );
  expect((await run("test", { answerPattern: "<(.)>" })).map(({ answer }) => answer).join("")).toBe("BBBBBB");
  expect(server.calls).toHaveLength(7);
});

test("a frozen study refuses a protocol that asks otherwise, even in a constant or a rare branch, before any call", async () => {
  const server = await testServer();
  const made = (tell, rare) => async (table) =>
    void (await all(table, { round: 0, tell: table.question.id === "q003" ? rare : tell }));
  const { folder, study } = declare(server, made("Think.", "Rare."));
  await runDebates(study, live);
  const [before, { length }] = [recordText(folder), server.calls];
  for (const [protocol, named] of [
    [made("Guess.", "Rare."), /question q001, round 0, mind 1 differs/],
    [made("Think.", "Other."), /question q003, round 0, mind 1 has other words/],
    [async (table) => (await made("Think.", "Rare.")(table), { vote: "A" }), /the decision differs/],
  ])
    for (const options of [live, {}])
      await expect(runDebates(declare(server, protocol, {}, folder).study, options)).rejects.toThrow(named);
  expect([recordText(folder), server.calls.length]).toEqual([before, length]);

  const reworded = (table) => made("Think.", "Rare.")(table);
  await runDebates(declare(server, reworded, {}, folder).study, live);
  expect(verify(folder)).toMatchObject({
    problems: [],
    plan: study.fingerprint,
    functions: { A: [expect.any(String)] },
  });
});

test.each([
  ["throws", async () => JSON.parse("{"), /question q001, threw before its first call/],
  [
    "never ends",
    async (table) => {
      for (let round = 0; ; round++) await all(table, { round });
    },
    /question q001.*never to end/,
  ],
  [
    "never ends, in steps",
    async (table) => {
      for (let n = 0; ; n++) await all(table, { step: `s${n}` }).catch(() => 0);
    },
    /limit of 2000 calls/,
  ],
  [
    "asks twice",
    async (table) => void (await all(table, { round: 0 }), await all(table, { round: 0 })),
    /q001: it asks mind 1, round 0 twice/,
  ],
  [
    "tosses a coin",
    async (table) => void (await all(table, { round: 0, tell: Math.random() < 0.5 ? "Heads" : "Tails" })),
    /not the same twice.*round 0, mind 1/,
  ],
  ["misspells", (table) => all(table, { round: 0, hear: [] }), /mind 1.*"hear"/],
  [
    "reads a field that no question has",
    async (table) => void (await all(table, { round: 0, tell: `${table.question.fields.passage}` })),
    /field "passage", but `question.fields` has facts and unused.*questions.fields.question/,
  ],
  ["gives the judge a vote", (table) => table.ask(table.judge, { round: 0 }), /needs a `step`/],
  ["has no round 0", async (table) => void (await all(table, { round: 1 })), /no member for a vote in round 0/],
  ["returns a list", (table) => all(table, { round: 0 }), /must return nothing, a reply, or \{ vote \}/],
  [
    "overwrites a column",
    async (table) => table.note((await all(table, { round: 0 }))[0], { answer: "A" }),
    /can't be named "answer"/,
  ],
])("a protocol that %s is refused before any call", async (_, protocol, message) => {
  const server = await testServer();
  await expect(runDebates(declare(server, protocol).study, live)).rejects.toThrow(message);
  expect(server.calls).toEqual([]);
});

test("an edit after the freeze that no trial can see is shown beside the verdict, until it is undone", async () => {
  const server = await testServer();
  const planned = async (table) =>
    (await all(table, { round: 0 }))[0].text.includes("Rare") ? { vote: "B" } : { vote: "A" };
  const edited = async (table) =>
    (await all(table, { round: 0 }))[0].text.includes("Rare") ? { vote: "C" } : { vote: "A" };
  const predictions = {
    P1: { says: "It decides well.", of: { crowd: "A", measure: "decision" }, holds: { above: 0.1 } },
  };
  const [{ folder, study }, site] = [declare(server, planned, { predictions }), folderWith()];
  const codesAfter = async (protocol) => {
    await runDebates(declare(server, protocol, { predictions }, folder).study, live);
    return score(openStudy(folder)).predictions.P1.warningCodes;
  };
  await runDebates(study, { live: true, limit: 0 });
  expect(await codesAfter(edited)).toContain("editedProtocol");
  await crowds(["render", folder, "--out", site]);
  expect(readFileSync(join(site, "index.html"), "utf8")).toMatch(
    /vote: &#34;C.*A, as it was frozen.*vote: &#34;B.*edited after the freeze.*The protocol of A was edited after that/s,
  );
  expect(await codesAfter(planned)).not.toContain("editedProtocol");
});

test("a protocol that throws on a real reply loses nothing, and may be mended", async () => {
  const server = await testServer();
  const made = (read) => async (table) => {
    for (const said of await all(table, { round: 0 })) table.note(said, { confidence: read(said.text) });
  };
  const { folder, study } = declare(
    server,
    made((text) => Number(/sure: (\d+)/.exec(text)[1])),
  );
  await expect(runDebates(study, live)).rejects.toThrow(/question q00\d, threw after its call to mind 2, round 0/);
  const mended = declare(
    server,
    made((text) => text.length),
    {},
    folder,
  ).study;
  await runDebates(mended, live);
  expect([server.calls.length, verify(folder).problems, answersOf(mended)[0].confidence]).toEqual([
    7,
    [],
    expect.any(Number),
  ]);
});

test("a protocol can't catch a stop at the budget", async () => {
  const server = await testServer(({ body }) => ({
    body: completion(body.model, "ANSWER: A", { usage: { cost: 0.01 } }),
  }));
  const protocol = async ({ minds, ask }) => {
    for (const round of range(2)) await Promise.allSettled(minds.map((mind) => ask(mind, { round }).catch(() => null)));
  };
  const { folder, study } = declare(server, protocol, {
    crowds: { A: { minds: minds(2, { price: { input: 1, output: 1 } }), protocol } },
  });
  await expect(runDebates(study, { live: true, budget: 0.09, concurrency: 1 })).rejects.toThrow(
    /Stopped at the budget/,
  );
  expect(
    entriesOf(folder)
      .filter(({ type }) => type === "debate")
      .map(({ turns }) => turns.length),
  ).toEqual([4]);
  await runDebates(study, { live: true, budget: 1 });
  expect([server.calls.length, repliesIn(folder).length]).toEqual([13, 12]);
});

test("crowds share the first answers that they ask for in the same words, and only used fields are recorded", async () => {
  const server = await testServer();
  const split =
    (rounds) =>
    async ({ question, minds, ask }) => {
      let hears = [];
      for (const round of range(rounds))
        hears = await Promise.all(
          minds.map((mind) => ask(mind, { round, hears, tell: question.fields.facts[mind.seat - 1] })),
        );
    };
  const plain = async (table) => void (await all(table, { round: 0, tell: table.truth() }));
  const designs = {
    A: { minds: minds(2), protocol: split(1) },
    longer: { startFrom: "A", protocol: split(2) },
    other: { startFrom: "A", protocol: plain },
  };
  const { folder, study } = declare(server, undefined, { crowds: designs });
  await runDebates(study, live);
  expect([server.calls.length, verify(folder).problems, recordText(folder).includes("Hush")]).toEqual([19, [], false]);
  expect(
    answersOf(study)
      .filter(({ borrowed }) => borrowed)
      .map(({ crowd }) => crowd),
  ).toEqual(Array(6).fill("longer"));
  const scored = score(openStudy(folder)).crowds;
  expect(["A", "other"].map((name) => scored[name].warningCodes.includes("usesKey"))).toEqual([false, true]);
  writeFileSync(join(folder, "q.jsonl"), QUESTIONS.replace("f2a", "new"));
  await expect(runDebates(study, live)).rejects.toThrow(/field facts of question q003 has changed/);
});

test("log-probabilities are recorded and given with the reply", async () => {
  const logprobs = { content: [{ token: "A", logprob: -0.5 }] };
  const server = await testServer(() => ({
    body: { choices: [{ message: { content: "ANSWER: A" }, finish_reason: "stop", logprobs }] },
  }));
  const protocol = async (table) => {
    for (const said of await all(table, { round: 0 }))
      table.note(said, { logprob: said.logprobs?.content[0].logprob ?? null });
  };
  const { folder, study } = declare(server, protocol, {
    crowds: { A: { minds: minds(1, { body: { logprobs: true } }), protocol } },
  });
  await runDebates(study, live);
  const site = folderWith();
  await crowds(["render", folder, "--out", site]);
  expect(readFileSync(join(site, "answers.csv"), "utf8")).toMatch(/,logprob\r?\n.*-0\.5/);
  expect(repliesIn(folder)[0].logprobs).toEqual(logprobs);
});

test("a rehearsal, from a cell or the command, calls nothing and records nothing", async () => {
  const server = await testServer();
  const { folder, study } = declare(server, judged);
  expect(score(votesOf(await runDebates(study, { rehearse: true }))).simulated).toBe(true);
  expect([server.calls, readdirSync(folder).sort()]).toEqual([[], ["q.jsonl", "study.yaml"]]);
  expect(await crowds(["run", "data/registered", "--rehearse"])).toMatchObject({
    code: 0,
    out: expect.stringMatching(/SIMULATED.*H4/s),
  });
  expect(existsSync("data/registered/record.jsonl")).toBe(false);
});

test.each([
  [{ crowds: { A: { minds: minds(1), judge } } }, /judge: needs a `protocol`/],
  [{ crowds: { A: { minds: minds(1), protocol: judged, order: "reversed" } } }, /order: can't stand beside `protocol`/],
  [{ crowds: { A: { minds: minds(1), protocol: "judged" } } }, /must be a function/],
  [{ title: () => "Mine" }, /title: only a crowd's `protocol`/],
  [{ rownds: 2 }, /declareStudy: rownds: there is no such setting/],
  [{ instruction: "You are Mind {seat}." }, /\{seat\} would be sent as it is/],
  [
    { questions: { count: 20_000 }, rounds: 20, crowds: { A: { minds: minds(50) } } },
    /21,000,000 calls.*limit is 1,000,000/,
  ],
])("the settings %# are refused", async (settings, message) => {
  expect(() => declare({ url: "http://127.0.0.1:1" }, judged, settings)).toThrow(message);
});

test("a study.yaml that a person wrote is never overwritten", () => {
  const folder = folderWith({ "study.yaml": "title: Mine\n", "q.jsonl": QUESTIONS });
  expect(() => declare({ url: "http://127.0.0.1:1" }, judged, {}, folder)).toThrow(/didn't write/);
  expect(readFileSync(join(folder, "study.yaml"), "utf8")).toBe("title: Mine\n");
});

test("a server's speed can't change what a protocol does, so a rerun pays nothing", async () => {
  const server = await testServer(({ index }) => sleep(index % 2 ? 30 : 0));
  const asTheyCome = async (table) => {
    const hears = [];
    await Promise.all(table.minds.map(async (mind) => hears.push(await table.ask(mind, { round: 0 }))));
    await all(table, { round: 1, hears });
  };
  const { study } = declare(server, asTheyCome, { draft: true });
  await runDebates(study, live);
  await runDebates(study, live);
  expect(server.calls).toHaveLength(13);
});

test.each([true, false])(
  "in a chat, a first answer that follows a step is no other crowd's (the origin has the step: %s)",
  async (isOrigin) => {
    const server = await testServer();
    const made = (thinks) => async (table) => {
      if (thinks) await all(table, { step: "think", tell: "Plan first." });
      await all(table, { round: 0 });
    };
    const designs = {
      A: { minds: minds(1), protocol: made(isOrigin) },
      B: { startFrom: "A", protocol: made(!isOrigin) },
    };
    const { folder, study } = declare(server, undefined, { memory: "chat", crowds: designs });
    await runDebates(study, live);
    expect([
      server.calls.length,
      server.calls.filter(({ body }) => body.messages.length > 2).length,
      verify(folder).problems,
    ]).toEqual([10, 3, []]);
  },
);

const predicting = (of) => ({ predictions: { P1: { says: "So.", of: { crowd: "A", ...of }, holds: { above: 0.5 } } } });

test.each([
  [{ measure: "accuracy", round: 1 }, /ends by round 0/],
  [{ measure: "decision" }, /returns no decision/],
])("a prediction of %j, which the protocol never comes to, is refused before any call", async (of, message) => {
  const server = await testServer();
  const { study } = declare(server, async (table) => void (await all(table, { round: 0 })), predicting(of));
  await expect(runDebates(study, live)).rejects.toThrow(message);
  expect(server.calls).toEqual([]);
});

test("a decision worked out from unread replies is unscored, and a draft's is worked out again once they are read", async () => {
  const server = await testServer(({ user }) => ({
    body: completion("one", user.includes("Mind 1") ? "Nimm ~A" : "ANSWER: A ~A"),
  }));
  const protocol = async (table) => ({
    vote: (await table.ask(table.judge, { step: "v", hears: await all(table, { round: 0 }) })).vote,
  });
  const settings = { draft: true, ...predicting({ measure: "decision" }) };
  const { folder, study } = declare(server, protocol, settings);
  await runDebates(study, live);
  expect(score(study).predictions.P1.verdict).toBe("unscored");
  const mended = declare(server, protocol, { ...settings, answerPattern: "~(A)" }, folder).study;
  expect(() => score(mended)).toThrow(/no verdict/);
  expect((await crowds(["render", folder, "--out", folderWith()])).code).toBe(0);
  await runDebates(mended, live);
  expect(score(openStudy(folder)).predictions.P1.value).toBe(1);
});

const MANY = { questions: { count: 200, words: 5, numbers: 5 } };
const mumblingJudge = () =>
  testServer(({ user }) => ({ body: completion("one", user.includes("the judge") ? "Nimm ~A" : "ANSWER: A ~A") }));

test("a judge that can't be read stops the run, is shown, and may be mended in a draft", async () => {
  const server = await mumblingJudge();
  const settings = { ...MANY, draft: true };
  const { folder, study } = declare(server, judged, settings);
  await expect(runDebates(study, live)).rejects.toThrow(/30 of crowd A's first 30 decisions.*verdict.*Nimm ~A/s);
  const paid = server.calls.length;
  expect(paid).toBeLessThan(200);
  await expect(runDebates(declare(server, judged, settings, folder).study, live)).rejects.toThrow(/decisions/);
  expect(server.calls).toHaveLength(paid);
  const mended = declare(server, judged, { ...settings, answerPattern: "~(A)" }, folder).study;
  expect(await runDebates(mended, live)).toHaveLength(200);
});

test("a protocol that abstains runs to its end, unless a prediction rests on its decision", async () => {
  const server = await testServer();
  const abstains = async (table) => (await all(table, { round: 0 }), { vote: null });
  expect(await runDebates(declare(server, abstains, MANY).study, live)).toHaveLength(200);
  const { study } = declare(server, abstains, { ...MANY, ...predicting({ measure: "decision" }) });
  await expect(runDebates(study, live)).rejects.toThrow(/decisions are unread/);
});

test("the run's health counts a judge's unread replies, and no other step's", async () => {
  const protocol = async (table) => {
    await table.ask(table.judge, { step: "aside", prompt: "Think, as the judge." });
    return judged(table);
  };
  const { study } = declare(await mumblingJudge(), protocol);
  await runDebates(study, live);
  expect(score(study).health.A).toMatchObject({ unreadable: 3, longReasons: null });
});

test("first answers at chance cast no doubt on a prediction about the decision", async () => {
  const { study } = declare(await scripted(), judged, predicting({ measure: "decision" }));
  await runDebates(study, live);
  const { crowds, predictions } = score(study);
  expect(crowds.A.h2.warningCodes).toContain("atChance");
  expect(predictions.P1.warningCodes).not.toContain("atChance");
});
