// Question files whose keys are numbers, and files whose fields have names of their own.
import fc from "fast-check";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { numberKey } from "../extras/question-files/keys.js";
import { parseQuestions } from "../extras/question-files/questions.js";
import { parseFieldNames } from "../tools/cli/values.js";

const FOLDER = "tests/cases/number-files";
const expected = JSON.parse(readFileSync(`${FOLDER}/expected.json`, "utf8"));
const lines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");
const numbers = (name, text, settings) => parseQuestions(name, text, { answerWith: "number", ...settings });

test.each(Object.entries(expected))("%s is read as it is published", (name, { questions, flags, refusedWithout }) => {
  const text = readFileSync(`${FOLDER}/${name}`, "utf8");
  const settings = { numbersOnly: flags?.[0] === "--numbers-only", fields: flags?.[1] && parseFieldNames(flags[1]) };
  if (refusedWithout) expect(() => numbers(name, text)).toThrow(flags[0]);
  const read = numbers(name, text, settings);
  expect([read.questions.map(({ answer }) => answer), read.warnings]).toEqual([
    questions.map(({ answer }) => answer),
    [],
  ]);
  for (const [index, { textContains }] of questions.entries())
    for (const part of textContains) expect(read.questions[index].text).toContain(part);
});

test.each([
  ["So 9 * 2 = 18.\n#### 1,800", "1800"],
  ["It is $\\boxed{8,\\!000}$, as $2^3 = 8$ and \\pi is no part of it.", "8000"],
  ["It is $\\boxed{-\\frac{1}{4}}$.", "-0.25"],
  ["It is $\\boxed 7$.", "7"],
  ["$\\boxed{4}$. By another road, $\\boxed{4}$.", "4"],
  ["90^\\circ", "90"],
  ["\\$12.50", "12.5"],
  ["1/2 (cup)", "0.5"],
  ["1e-05", "0.00001"],
  ["3244047.0999999996", "3244047.1"],
  ["123456789012.34999", "123456789012.35"],
  ["0.3333333333333333", "0.333333333333"],
  ["12345678901234567890", "12345678901234567890"],
  ["It is $\\boxed{2 + 4i}$.", undefined],
  ["They are $\\boxed{3}$ and $\\boxed{-5}$.", undefined],
  ["#### 3 or 4", undefined],
  ["2\\sqrt{3}", undefined],
  ["(1,200)", undefined],
  ["x=5", undefined],
  ["2 (x)", undefined],
  ["52_8", undefined],
  ["(5)", undefined],
  ["5-", undefined],
  ["1 025 000", "1025000"],
  ["3:30", undefined],
  ["", undefined],
])("the key %j is %s", (key, number) => {
  expect(numberKey(key)).toBe(number);
});

test("a program's sum of cents is the key that a person would write", () => {
  const cents = fc.integer({ min: 0, max: 1e9 });
  fc.assert(
    fc.property(cents, cents, (one, other) => {
      expect(numberKey(String(one / 100 + other / 100))).toBe(String((one + other) / 100));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("with semicolons between cells, a key may have a decimal comma, and one that is ambiguous is refused", () => {
  const keys = (...cells) =>
    numbers("q.csv", ["question;answer", ...cells.map((cell) => `How much?;${cell}`)].join("\n"), {
      numbersOnly: true,
    }).questions.map(({ answer }) => answer);
  expect(keys("2,5", "1.200,5", "1 200,5", "1.000.000", "2.5")).toEqual(["2.5", "1200.5", "1200.5", "1000000", "2.5"]);
  expect(() => keys("1", "25.000")).toThrow(/line 3: .*thousands or decimals/);
});

test("other keys are left out before the sample, and counted, and the rest keep their ids", () => {
  const text = lines(...["1", "\\pi", "3", null, "5"].map((answer) => ({ question: "How many?", answer })));
  const { questions, leftOut } = numbers("q.jsonl", text, { numbersOnly: true, count: 3 });
  expect([questions.map(({ id }) => id), leftOut]).toEqual([["q001", "q003", "q005"], 2]);
  expect(() => numbers("q.jsonl", text, { numbersOnly: true, count: 4 })).toThrow(/3 questions with a number/);
  expect(() => numbers("q.jsonl", text)).toThrow(/line 2: .*leave out 2 such questions.*numbersOnly/);
  expect(() => parseQuestions("q.jsonl", text, { numbersOnly: true })).toThrow(/needs `answerWith: number`/);
});

test.each([
  [
    "q.csv",
    "My export\nNr,Topic,Stem,Red,Green,Right one,answer\n7,Sky,Which?,x,y,y,A",
    "options=red+green,kind=topic",
  ],
  [
    "q.jsonl",
    lines({ nr: 7, meta: { topic: "Sky" }, stem: "Which?", alts: ["x", "y"], right_one: "y" }),
    "options=alts,kind=meta.topic",
  ],
])("every part of %s can be named", (name, text, rest) => {
  const fields = parseFieldNames(`question=stem,answer=Right one,id=nr,${rest}`);
  expect(parseQuestions(name, text, { fields }).questions).toEqual([
    { id: "7", kind: "Sky", text: "Which?", options: ["x", "y"], answer: "B" },
  ]);
});

test("a named question is all that minds see, and prose left beside it gets a warning", () => {
  const text = lines({ context: "A long passage of more than five words.", ask: "How many?", answer: 3 });
  expect(numbers("q.jsonl", text, { fields: { question: ["ask"] } })).toMatchObject({
    questions: [{ text: "How many?" }],
    warnings: [expect.stringContaining('"context"')],
  });
});

test.each([
  ["q.jsonl", lines({ question: "?", golden: 1 }), {}, /key is missing.*"question, golden".*--fields answer=NAME/],
  ["q.jsonl", lines({ question: "?", golden: 1 }), { numbersOnly: true }, /key is missing/],
  ["q.jsonl", lines({ question: "?", prompt: "!", answer: 1 }), {}, /two fields.*--fields question=NAME/],
  ["q.jsonl", lines({ question: "?", answer: "yes" }), { numbersOnly: true }, /No key.*--fields answer=NAME/],
  ["q.jsonl", lines({ sQuestion: "?", lSolutions: [1, 200] }), {}, /is not a number/],
  ["q.csv", "ask,golden\n?,1", { fields: { question: ["ask"], answer: ["gold"] } }, /no field "gold".*"ask, golden"/],
  ["q.csv", "setup,ask,golden\nA.,B?,1", {}, /--fields/],
  ["q.csv", "ask,golden\nHow many?,1", {}, /--fields/],
  ["q.xml", '<?xml version="1.0"?><rows/>', {}, /is XML. Convert it/],
])("the refusal of %s %j names what would help", (name, text, settings, message) => {
  expect(() => numbers(name, text, settings)).toThrow(message);
});

test.each(["question", "colour=red", "answer=a,answer=b", "question=a+", "id=a=b"])(
  "--fields %s is refused",
  (text) => {
    expect(() => parseFieldNames(text)).toThrow(/--fields can't take/);
  },
);
