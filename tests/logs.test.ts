// The logs here are made up, in the shapes that published debate scripts write.
import fc from "fast-check";
import { truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { readVotes, score } from "../extras/index.js";
import { toCsv } from "../extras/question-files/table.js";
import { pooledLogs } from "../extras/vote-tables/logs.js";
import { rereadVotes } from "../tools/cells/library.js";
import { pointed } from "../tools/cells/point.js";
import { crowds, fileWith } from "./helpers/study.js";

const HOW = "Explain your answer, putting the answer in the form (X) at the end of your response.";
const TREES = `Can you answer this? Which sheds its needles?: A) oak, B) larch, C) birch, D) holly ${HOW}`;
const chat = (...replies) =>
  replies.flatMap((content) => [
    { role: "user", content: "The answer is (D)." },
    { role: "assistant", content },
  ]);
const CHATS = [chat("(X) A", "It is the larch. (B)"), chat("The answer is B.", "I can't tell.")];
const line = (question, answer, agent_responses = CHATS) => JSON.stringify({ question, answer, agent_responses });
const logOf = (...lines) => fileWith("log.jsonl", lines.join("\n"));
const answers = (votes) => votes.map(({ answer }) => answer ?? "-").join(" ");

test("one object from question to chats and key, and JSON Lines, give the same votes", () => {
  const votes = readVotes(fileWith("mmlu_2_2.json", JSON.stringify({ [TREES]: [CHATS, "B"] })));
  expect(answers(votes)).toBe("A B B -");
  expect(votes[3]).toMatchObject({
    crowd: "A",
    mind: 2,
    round: 1,
    truth: "B",
    options: 4,
    unread: true,
    text: "I can't tell.",
  });
  expect(votes[0].asked).toEqual({
    text: "Can you answer this? Which sheds its needles?",
    options: ["oak", "larch", "birch", "holly"],
  });
  expect(readVotes(logOf(line(TREES, "b")))).toEqual(votes);
  expect(readVotes(logOf(line(TREES, [["b", "larch"]])))).toEqual(votes);
});

test("a key that is a worked solution makes a question of numbers", () => {
  const chats = [
    [
      { role: "system", content: "Be brief." },
      ...chat("So it is \\boxed{1,200}.", [{ type: "text", text: "So 3 * 4 = 12." }]),
    ],
  ];
  const log = {
    "Pens cost: A) 3, B) 400. What do both multiply to?": [chats, "3 * 400 = <<3*400=1200>>1200\n#### 1,200"],
  };
  const votes = readVotes(fileWith("gsm_1_2.json", JSON.stringify(log, null, 1)));
  expect(votes).toMatchObject([{ answer: "1200", truth: "1200", options: undefined }, { answer: "12" }]);
});

test("the options are found in a prompt, whatever commas and brackets they hold", () => {
  const option = fc.constantFrom(
    "oak",
    "a, b, and c",
    "f(x), g(y)",
    "both (A) and (B)",
    "(A), (B) and (C)",
    "vitamin A) x",
    "1,000",
    "None.",
  );
  const lettering = fc.constantFrom(
    ["#) ", ", ", ": "],
    ["(#) ", ", ", ": "],
    ["#. ", "\n", "\n"],
    ["(#) ", "\n", "\n\n"],
  );
  fc.assert(
    fc.property(fc.array(option, { minLength: 2, maxLength: 10 }), lettering, (options, [mark, between, before]) => {
      // Before there is a B, ", (B) " can only be taken for it.
      fc.pre(!options[0].startsWith("(A)"));
      const text = "Plan A) failed. Is P(A) low? (A) is a set?";
      const list = options.map((one, place) => mark.replace("#", "ABCDEFGHIJ"[place]) + one).join(between);
      expect(readVotes(logOf(line(`${text}${before}${list}. ${HOW}`, "A")))[0].asked).toEqual({ text, options });
    }),
    { numRuns: 150 },
  );
});

test("chats of unequal length follow `stopped`", () => {
  const path = logOf(line(TREES, "B", [chat("(B)"), chat("(A)", "(C)")]));
  expect(() => readVotes(path)).toThrow(/line 1: .*no reply from mind 1 in round 1.*--stopped carry/);
  expect(readVotes(path, { stopped: "carry" }).at(-1)).toMatchObject({ mind: 1, round: 1, answer: "B", carried: true });
  const { answer, unread } = readVotes(path, { stopped: "missing" }).at(-1);
  expect([answer, unread]).toEqual([null, undefined]);
});

test("a table of replies is read from CSV, from JSON Lines and from a script alike", () => {
  const markdown = "| tree | needles |\n| a | b |\n".repeat(30);
  const rows = [`${markdown}"Larch"; so (X) larch`, "=ANSWER: A\nANSWER: A", ""].map((text, mind) => ({
    ...{ question: "t1", round: 0, mind: `m${mind}`, text, truth: "larch" },
    ...{ options: ["oak", "larch"], asked: "Which?", model: "tiny" },
  }));
  const csv = toCsv([
    Object.keys(rows[0]),
    ...rows.map((row) => Object.values({ ...row, options: "['oak', 'larch']" })),
  ]);
  const votes = readVotes(fileWith("replies.csv", csv));
  expect(answers(votes)).toBe("B A -");
  expect(votes[0]).toMatchObject({ crowd: "A", question: "t1", truth: "B", model: "tiny", asked: { text: "Which?" } });
  expect(readVotes(logOf(...rows.map((row) => JSON.stringify(row))))).toEqual(votes);
  expect(score(rows).crowds).toEqual(score(votes).crowds);
});

test("where no option's text is known, their number is enough to read letters", () => {
  const path = logOf(line("Which sheds its needles?", "B"));
  expect(() => readVotes(path)).toThrow(/line 1: the key "B" is no number.*--options/);
  expect(answers(readVotes(path, 4))).toBe("A B B -");
});

test.each([
  [[line(TREES, "B"), '{"question": "?", "replies": []}'], /line 2: this lacks answer, agent_responses\. Its fields/],
  [[line(TREES, "B"), '{"question": "?'], /line 2: this is not valid JSON/],
  [[line(TREES, "E")], /line 1: the key "E" names none of the 4 options/],
  [[line(TREES, 1)], /line 1: the key "1" could be an index/],
  [[line(TREES, null)], /line 1: the key is empty/],
  [[line(TREES, "B", [CHATS[0], ["(B)"]])], /line 1, mind 2: a chat must be a list of turns/],
  [[line(TREES, "B", [[{ role: "bot", content: "(B)" }]])], /mind 1: no turn .* "assistant"/],
  [[line(TREES, "B", [[{ role: "assistant", text: "(B)" }]])], /mind 1: .*`content`/],
  [
    [line(`Which?: ${[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ", "AA"].map((letter) => `${letter}) x`).join(", ")}`, "B")],
    /needs 2 to 26 options/,
  ],
  [[JSON.stringify({ "Ada Lovelace": CHATS })], /question 1: "Ada Lovelace" must have a pair/],
  [["[1, 2]"], /item 1: this is not a JSON object/],
  [["[]"], /has no votes/],
])("refusal %#", (lines, message) => {
  expect(() => readVotes(logOf(...lines))).toThrow(message);
});

test("a log past the limit is refused unread", () => {
  const path = logOf(line(TREES, "B"));
  truncateSync(path, 129 * 2 ** 20);
  expect(() => readVotes(path)).toThrow(/the limit is 128 MiB/);
});

test("`crowds votes` prints what was read, by our rule or the user's", async () => {
  const path = logOf(line(TREES, "B", [chat("[[C]] The answer is B.")]));
  expect((await crowds(["votes", path])).out).toMatch(
    /^crowd,question,round,mind,answer,truth,options\nA,q-\w{10},0,1,B,B,4\n$/,
  );
  expect((await crowds(["votes", path, "--answer-pattern", "\\[\\[(.)"])).out).toContain(",0,1,C,B");
  for (const other of ["sums", "tests/cases/vote-files/plain.csv"])
    expect(await crowds(["votes", other, "--answer-pattern", "(.)"])).toMatchObject({
      code: 1,
      err: expect.stringContaining("answer pattern"),
    });
});

test("votes that are read again are those that the pattern gives from the file", () => {
  const path = logOf(line(TREES, "B", [chat("[C] The answer is B."), chat("(A)", "[D]")]));
  const answerPattern = "\\[(.)";
  const reread = rereadVotes(readVotes(path, { stopped: "carry" }), answerPattern);
  expect(answers(reread)).toBe("C - D C");
  expect(reread).toEqual(readVotes(path, { stopped: "carry", answerPattern }));
});

test("unread replies leave a log unscored, up to --max-unread", async () => {
  const verdict = async (...flags) =>
    JSON.parse((await crowds(["score", logOf(line(TREES, "B")), "--json", ...flags])).out).crowds.A.h1.verdict;
  expect(await verdict()).toBe("unscored");
  expect(await verdict("--max-unread", "0.5")).not.toBe("unscored");
  expect(await crowds(["score", "sums", "--max-unread", "10"])).toMatchObject({
    code: 1,
    err: expect.stringContaining("0 to 1"),
  });
});

test("logs of the same questions pool in any order, a copy adds nothing, and other logs stay apart", () => {
  const other = TREES.replace("sheds", "drops");
  const first = readVotes(logOf(line(TREES, "B"), line(other, "B")));
  const second = readVotes(logOf(...[other, TREES].map((question) => line(question, "B", [chat("(B)", "(B)")]))));
  const { votes, notes } = pooledLogs([first, second, first]);
  expect(score(votes).crowds.A.accuracy).toEqual([0.75, 1]);
  expect(notes[1]).toMatch(/1 log is a copy/);
  expect(pooledLogs([first, readVotes(logOf(line(TREES, "B")))])).toBeUndefined();
});

test("a page's first cell reads a log as the command did, and can be pointed elsewhere again", () => {
  const log = {
    name: "a",
    path: "a (1).json",
    isTable: true,
    reading: { stopped: "carry", answerPattern: '\\((.)\\)"}$&' },
  };
  const opener = `readVotes("a (1).json", { stopped: "carry", answerPattern: ${JSON.stringify(log.reading.answerPattern)} })`;
  const sums = { name: "sums", path: "sums", isTable: false };
  const report = pointed('reportOn({ sums: openStudy("sums") });', [log], { maxUnread: 0.2 });
  expect(report).toBe(`reportOn({\n  "a": ${opener},\n}, { maxUnread: 0.2 });`);
  expect(pointed(report, [sums])).toBe('reportOn({\n  "sums": openStudy("sums"),\n}, { maxUnread: 0.2 });');
  const chapter = pointed('const study = openStudy("x");\nscore(study, { thresholds });', [log], { maxUnread: 0.2 });
  expect(chapter).toBe(`const study = ${opener};\nscore(study, { thresholds, maxUnread: 0.2 });`);
  expect(pointed(chapter, [sums])).toContain('const study = openStudy("sums");');
});

test.each(["twelve-options", "instruction-after-options"])("every vote in the log %s is right", (name) => {
  const votes = readVotes(`tests/cases/logs/${name}.jsonl`);
  expect(votes.map(({ answer }) => answer)).toEqual(votes.map(({ truth }) => truth));
  expect(votes.length).toBeGreaterThan(0);
});
