// What froze is what runs, and no prompt is built from something that isn't there. Replies come from a test server.
import { expect, test } from "vitest";
import {
  debate,
  declareStudy,
  estimate,
  generateQuestions,
  model,
  openStudy,
  range,
  runDebates,
  score,
} from "../extras/index.js";
import { completion, testServer } from "./helpers/server.js";
import { editStudy, folderWith, minds, run, smallStudy } from "./helpers/study.js";

const live = { live: true };
const GENERATED = { count: 4, words: 5, numbers: 5 };
const declare = (server, folder, protocol, settings = {}, count = 5) =>
  declareStudy(folder, {
    questions: GENERATED,
    providers: { test: { baseUrl: server.url } },
    crowds: { A: { minds: minds(count), protocol } },
    ...settings,
  });
const all = (table, turn) => Promise.all(table.minds.map((mind) => table.ask(mind, turn)));
const mostOf = (said) => Math.max(...said.map(({ vote }) => said.filter((one) => vote && one.vote === vote).length));

const quorum = (least) => async (table) => {
  const said = await all(table, { round: 0 });
  if (mostOf(said) < least) await all(table, { round: 1, hears: said });
};
const linked = (chance) => async (table) => {
  const said = await all(table, { round: 0 });
  const heardBy = (to) => said.filter(({ seat }) => seat === to || table.random(seat, to)() < chance);
  await Promise.all(table.minds.map((mind) => table.ask(mind, { round: 1, hears: heardBy(mind.seat) })));
};
const onMissing = (vote) => async (table) => ({ vote: (await all(table, { round: 0 }))[0].vote ?? vote });
const onTie = (place) => async (table) => {
  const said = await all(table, { round: 0 });
  const leaders = new Set(
    said.filter(({ vote }) => said.filter((one) => one.vote === vote).length === 2).map(({ vote }) => vote),
  );
  return { vote: leaders.size === 2 ? [...leaders].at(place) : null };
};
const sureAbove = (least) => async (table) => {
  const [first] = await all(table, { round: 0 });
  return { vote: Number(/Confidence: (\d+)/.exec(first.text)?.[1]) > least ? first.vote : null };
};
const clipped = (length) => async (table) => {
  const [{ text }] = await all(table, { round: 0 });
  await all(table, { round: 1, tell: text.slice(0, length) });
};
const onDoubt = (tell) => async (table) => {
  const [{ text }] = await all(table, { round: 0 });
  if (text.includes("not sure")) await all(table, { round: 1, tell });
};
const onQuestion = (id) => async (table) =>
  void (await all(table, { round: 0, tell: table.question.id === id ? "Care!" : undefined }));

test.each([
  ["a quorum", quorum(4), quorum(3)],
  ["a graph's chance", linked(0.75), linked(0.72)],
  ["a rule for a missing vote", onMissing("A"), onMissing("B")],
  ["a rule for a tie", onTie(0), onTie(-1)],
  ["a threshold of confidence", sureAbove(80), sureAbove(75)],
  ["how much of a reply is passed on", clipped(2000), clipped(1800)],
  ["what a mind in doubt is told", onDoubt("Recount."), onDoubt("Follow the others.")],
  ["a rule for one question", onQuestion("q017"), onQuestion("q018")],
])("a frozen study refuses a change to %s, though the function's text is the same", async (_, frozen, changed) => {
  const [server, folder] = [await testServer(), folderWith()];
  const settings = { questions: { ...GENERATED, count: 20 } };
  await runDebates(declare(server, folder, frozen, settings), { ...live, limit: 0 });
  await expect(runDebates(declare(server, folder, changed, settings), live)).rejects.toThrow(
    /not the one that was recorded/,
  );
  expect(server.calls).toHaveLength(1);
  expect(await runDebates(declare(server, folder, frozen, settings), live)).toHaveLength(20);
});

test("a protocol that froze before its pilot still runs after the pilot has changed the questions' size", async () => {
  const [server, folder] = [await testServer(), folderWith()];
  const protocol = async (table) => void (await all(table, { round: 0, tell: table.question.text }));
  const study = () => declare(server, folder, protocol, { questions: { count: 2 } }, 2);
  await runDebates(study(), { ...live, limit: 1 });
  expect(study().decision.words).not.toBe(60);
  expect(await runDebates(study(), live)).toHaveLength(2);
});

test("a draft's score never mixes two versions of a protocol, even where only real replies tell them apart", async () => {
  const [server, folder] = [await testServer(), folderWith()];
  const decides = (isRight) => async (table) => {
    const [first] = await all(table, { round: 0 });
    const key = table.truth();
    return { vote: isRight && first.text.includes("test call") ? key : key === "A" ? "B" : "A" };
  };
  const draft = (isRight) => declare(server, folder, decides(isRight), { draft: true });
  await runDebates(draft(false), live);
  expect(score(openStudy(folder)).crowds.A.decision.share).toBe(0);
  await runDebates(draft(true), { ...live, limit: 1 });
  expect(() => score(openStudy(folder))).toThrow(/unfinished/);
  await runDebates(draft(true), live);
  expect([score(openStudy(folder)).crowds.A.decision.share, server.calls.length]).toEqual([1, 21]);
});

test("a draft that moves to another server asks again, and finds its old replies when it moves back", async () => {
  const [first, second] = [await testServer(), await testServer()];
  const folder = smallStudy(first, { draft: true });
  for (const baseUrl of [first.url, second.url, `${first.url}/`]) {
    editStudy(folder, ({ providers }) => (providers.test.baseUrl = baseUrl));
    await run(folder);
  }
  expect([first.calls.length, second.calls.length]).toEqual([9, 8]);
});

test("a frozen study refuses another adapter, though its name looks like a key, and takes another key", async () => {
  const server = await testServer();
  const folder = smallStudy(server, { provider: { body: { adapter: "hf_finetune_code", api_key: "one" } } });
  await run(folder, { limit: 1 });
  editStudy(folder, ({ providers }) => (providers.test.body.api_key = "two"));
  await run(folder);
  editStudy(folder, ({ providers }) => (providers.test.body.adapter = "hf_finetune_maths"));
  expect(() => openStudy(folder)).toThrow(/adapter/);
});

test("a protocol that makes calls of its own is refused before any, even if it catches the error", async () => {
  const server = await testServer();
  const helper = model({ baseUrl: server.url, model: "one" }, { cache: folderWith(), live: true });
  const protocol = async (table) => {
    await all(table, { round: 0 });
    await helper.ask(table.question.text).catch(() => undefined);
  };
  const study = declare(server, folderWith(), protocol);
  for (const use of [estimate, (one) => runDebates(one, live)])
    await expect(use(study)).rejects.toThrow(/calls `model\(…\).ask`.*the `ask` that the protocol is given/);
  expect([server.calls.length, (await helper.ask("Hi")).cached]).toEqual([0, false]);
});

test("a protocol's study of over a million calls is refused", async () => {
  const protocol = async (table) => {
    for (const round of range(20)) await all(table, { round });
  };
  const study = declare(await testServer(), folderWith(), protocol, { questions: { ...GENERATED, count: 20_000 } });
  for (const use of [estimate, (one) => runDebates(one, live), (one) => runDebates(one, { rehearse: true })])
    await expect(use(study)).rejects.toThrow(/2,000,000 calls/);
});

const splitFacts = async ({ question, minds, ask }) => {
  await Promise.all(
    minds.map((mind) => ask(mind, { round: 0, tell: `Only you know: ${question.fields.facts[mind.seat - 1]}` })),
  );
};
const rowsWith = (last) =>
  range(9)
    .map((n) =>
      JSON.stringify({
        question: `Q${n}?`,
        options: ["x", "y"],
        answer: "A",
        ...(n === 7 ? last : { facts: ["a1", "b1", "c1"] }),
      }),
    )
    .join("\n");
const csvWith = (cell) => `question,A,B,answer,facts\nWhich?,x,y,A,"${cell}"\n`;
const onFile = (server, file, text, protocol, count) =>
  declare(server, folderWith({ [file]: text }), protocol, { questions: { file } }, count);

test.each([
  [
    "four minds and three facts",
    "q.jsonl",
    rowsWith({ facts: ["a", "b", "c"] }),
    4,
    /mind 4, round 0 would send "Only you know: undefined"/,
  ],
  ["one short list", "q.jsonl", rowsWith({ facts: ["a"] }), 3, /q008.*mind 2/],
  ["one question without the field", "q.jsonl", rowsWith({}), 3, /q008/],
  ["an empty item", "q.jsonl", rowsWith({ facts: ["a", null, "c"] }), 3, /q008.*question.fields.facts\[1\]/],
  ["a text in place of a list", "q.csv", csvWith("a1; b1; c1"), 3, /"facts" as a list.*single characters/],
])("with %s, no call is made", async (_, file, text, count, message) => {
  const server = await testServer();
  await expect(runDebates(onFile(server, file, text, splitFacts, count), live)).rejects.toThrow(message);
  expect(server.calls).toEqual([]);
});

test("a fact that is not there is refused where it is the whole of a tell, and where the question has the word undefined", async () => {
  const server = await testServer();
  const direct = ({ question, minds, ask }) => ask(minds[0], { round: 0, tell: question.fields.facts[2] });
  const rows = rowsWith({ question: "Which is undefined?", facts: ["a1", "b1"] });
  for (const protocol of [direct, splitFacts])
    await expect(runDebates(onFile(server, "q.jsonl", rows, protocol, 3), live)).rejects.toThrow(
      /q008.*facts\[2\], which isn't there/,
    );
  expect(server.calls).toEqual([]);
});

test.each(['[""a1"", ""b1""]', "['a1', 'b1']"])("the list %s in a CSV cell is a list", async (cell) => {
  const server = await testServer();
  await runDebates(onFile(server, "q.csv", csvWith(cell), splitFacts, 2), live);
  expect(server.calls.slice(1).map(({ user }) => user.split("\n")[0])).toEqual([
    "Only you know: a1",
    "Only you know: b1",
  ]);
});

const NULL = " Test the null hypothesis.";

test("a field with a fallback, and the word undefined where it is meant, are sent", async () => {
  const server = await testServer();
  const protocol = async (table) => {
    const tell = `${table.question.fields.hint ?? "No hint."} Say so if the limit is undefined.` + NULL;
    await all(table, { round: 0, tell, prompt: `Choose: ${table.question.options.join(" or ")}` });
  };
  const rows = [
    { question: "One?", options: ["x", "y"], hint: 'Look at f"{question}".' },
    { question: "Two?", options: ["NaN", "undefined"], hint: null },
  ];
  const text = rows.map((row) => JSON.stringify({ ...row, answer: "A" })).join("\n");
  expect(await runDebates(onFile(server, "q.jsonl", text, protocol, 1), live)).toHaveLength(2);
});

test("a missing value that only a real reply brings about stops the run before it is sent", async () => {
  const server = await testServer(() => ({ body: completion("one", "ANSWER: A\nReason: I have a plan.") }));
  const protocol = async (table) => {
    const [{ text }] = await all(table, { round: 0 });
    if (text.includes("plan")) await all(table, { round: 1, tell: `Follow: ${/Plan: (.*)/.exec(text)?.[1]}` });
  };
  await expect(runDebates(declare(server, folderWith(), protocol), live)).rejects.toThrow(/Follow: undefined/);
  expect(server.calls.filter(({ user }) => user.includes("Follow"))).toEqual([]);
});

test("a placeholder in a planted reason is refused, in a new study and in an amendment", async () => {
  const server = await testServer();
  const planted = { startFrom: "A", planted: { count: 1, answer: "wrong", reasons: ["It is {answer}."] } };
  const [fresh, finished] = [smallStudy(server), smallStudy(server)];
  await run(finished);
  for (const folder of [fresh, finished]) {
    editStudy(folder, ({ crowds }) => (crowds.planted = planted));
    await expect(run(folder)).rejects.toThrow(/planted.reasons.*\{answer\} would be sent as it is/);
  }
  expect(server.calls).toHaveLength(9);
});

const [question] = generateQuestions({ seed: 1, count: 1, words: 5, numbers: 5 });

test.each([
  [splitFacts, /reads the field "facts"/],
  [(table) => all(table, { round: 0, tell: `You are ${[][0]}.` }), /isn't there/],
  [(table) => all(table, { round: 0, prompt: "Answer {question}" }), /\{question\}/],
])("debate refuses the prompt %# too", async (protocol, message) => {
  const turns = [];
  await expect(debate(question, (turn) => (turns.push(turn), "A"), { protocol })).rejects.toThrow(message);
  expect(turns).toEqual([]);
});

test("debate hands over every message of a prompt that is a list", async () => {
  const prompt = ["user", "assistant", "user"].map((role, place) => ({ role, content: `Message ${place}` }));
  const turns = [];
  const protocol = async (table) => void (await all(table, { round: 0, prompt }));
  await debate(question, (turn) => (turns.push(turn), "A"), { protocol, minds: 1 });
  expect([turns[0].messages.slice(1), turns[0].prompt]).toEqual([
    prompt,
    expect.stringMatching(/Message 0.*Message 1.*Message 2/s),
  ]);
});
