import fc from "fast-check";
import iconv from "iconv-lite";
import { readFileSync, truncateSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { readVotes, score } from "../extras/index.js";
import { balanceWarnings } from "../extras/question-files/balance.js";
import { parseQuestions } from "../extras/question-files/questions.js";
import { readText } from "../extras/text-files/read.js";
import { votesCsv } from "../tools/site/csv.js";
import { crowds, fileWith, folderWith } from "./helpers/study.js";

const SAVED_AS = {
  "a BOM": (text) => `\ufeff${text}`,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE with no BOM": (text) => Buffer.from(text, "utf16le").swap16(),
  "Windows-1252": (text) => Buffer.from(text.replaceAll("€", "\x80"), "latin1"),
  semicolons: (text) => text.replaceAll(",", ";"),
  tabs: (text) => text.replaceAll(",", "\t"),
  "a title and empty rows": (text) => `My export, May\n\n${text.replaceAll("\n", "\n,,,\n")}`,
  "stray spaces": (text) => text.replaceAll(",", " , "),
  "a capital header": (text) => text.replace(/.*/, (header) => header.toUpperCase()),
};
const HEADER = "crowd,question,round,mind,answer,truth\n";
const votesIn = (text) => readVotes(fileWith("votes.csv", text));
const parsed = (path, settings) => parseQuestions(path, readText(path, 64), settings);
const readQuestions = (path, answerIs) => parsed(path, { answerIs }).questions;
const expectedIn = (folder) => Object.entries(JSON.parse(readFileSync(`tests/cases/${folder}/expected.json`, "utf8")));
const questionsIn = (name, content, answerIs) => readQuestions(fileWith(name, content), answerIs);

test.each(Object.entries(SAVED_AS))("a file saved with %s reads as the clean one does", (_, save) => {
  const votes = `${HEADER}café,q1,0,1,5 €,5 €\ncafé,q1,0,2,,5 €\ncafé,q1,1,1,6 €,5 €\n`;
  const questions = "question,a,b,answer\nCafé?,5 €,6 €,B\nTea?,yes,no,A\n";
  expect(votesIn(save(votes))).toEqual(votesIn(votes));
  expect(votesIn(save(votes))[0]).toMatchObject({ crowd: "café", answer: "5 €" });
  expect(questionsIn("q.csv", save(questions))).toEqual(questionsIn("q.csv", questions));
});

describe("question files", () => {
  const text = "Sky, by day?";
  const json = (fields) => JSON.stringify([{ question: text, ...fields }]);

  test.each([
    ["q.csv", `"${text}",red,blue,green,B`],
    ["q.csv", `question,option1,option2,option3,option4,correct\n"${text}",red,blue,green,,Blue`],
    ["q.csv", `id, question, choices, target\nq001, "${text}", "['red', 'blue', 'green']", (b)`],
    ["q.tsv", `Question\tChoice A\tChoice B\tChoice C\tAnswer\n${text}\tred\tblue\tgreen\tb`],
    ["q.json", json({ options: ["A) red", "B) blue", "C) green"], answer: "B) blue" })],
    ["q.json", json({ choices: { text: ["red", "blue", "green"], label: ["A", "B", "C"] }, answerKey: "B" })],
    ["q.json", `{"questions": ${json({ options: { B: "blue", A: "red", C: "green" }, target: "blue" })}}`],
    [
      "q.jsonl",
      json({
        choices: [
          { label: "A", text: "red" },
          { label: "B", text: "blue" },
          { label: "C", text: "green" },
        ],
        correct: "B",
      }).slice(1, -1),
    ],
  ])("%s: %s", (name, content) => {
    expect(questionsIn(name, content)).toEqual([
      { id: "q001", kind: "own", text, options: ["red", "blue", "green"], answer: "B" },
    ]);
  });

  const indexed = (keys, choices = ["x", "y", "z"]) =>
    keys.map((answer) => JSON.stringify({ question: "?", choices, answer })).join("\n");
  const keysOf = (content, answerIs) =>
    questionsIn("q.jsonl", content, answerIs)
      .map(({ answer }) => answer)
      .join("");

  test("an index is read where the file settles its start, and asked about where it doesn't", () => {
    expect([keysOf(indexed([0, 1])), keysOf(indexed([3, 1])), keysOf(indexed([1, 2]), "index0")]).toEqual([
      "AB",
      "CA",
      "BC",
    ]);
    expect(() => keysOf(indexed([1, 2]))).toThrow(/line 1: .*starts at 0 or .*starts at 1.*answerIs/);
    expect(() => keysOf(indexed([0, 1], [1, 0, 5]))).toThrow(/could be an option's text or an index/);
  });

  test.each([
    ["question,a,b,answer\nOne?,x,y,A\n\nTwo?,x,y,C", /line 4: the key "C"/],
    ["question,a,b,answer\nOne?,x,,A", /line 2: found 1 options/],
    ["question,a,b,c,answer\nOne?,x,,z,A", /line 2: option B is empty/],
    ["id,question,a,b,answer\n1,One?,x,y,A\n1,One?,x,y,A", /line 3: an earlier row has the same id/],
    ["question,a,b,answer\nOne?,x,x,A", /line 2: every option is "x"/],
    ["a,b,answer,subject\nx,y,A,sums", /line 2: the question is missing/],
    ["question,a,b,subject\nOne?,x,y,sums", /line 2: the key is missing/],
    ["question,choices,subject\nOne?,\"['x', 'y']\",sums", /line 2: the key is missing/],
    ["question,text,a,b,answer\nOne?,Q: One? A: x,x,y,A", /line 2: two fields give the question/],
    ["question,a,b,answer,correct\nOne?,x,y,A,B", /line 2: two fields give the key/],
    ['question,a,b,answer\n"One?,x,y,A', /line 2: a quoted cell/],
    [`One?,${"x,".repeat(27)}A`, /line 1: found 27 options/],
    ["One?,x,y,A\n".repeat(20_001), /more than 20000 questions/],
    ["", /has no questions/],
  ])("refusal %#", (content, message) => {
    expect(() => questionsIn("q.csv", content)).toThrow(message);
  });

  test("right answers that crowd into one place get a warning", () => {
    const warningsFor = (keys) =>
      balanceWarnings(questionsIn("q.csv", [...keys].map((key) => `Q?,w,x,y,z,${key}`).join("\n")));
    expect(warningsFor("ABCD".repeat(10))).toEqual([]);
    expect(warningsFor("ACCD".repeat(10))).toEqual([expect.stringMatching(/is C in 20 of 40/)]);
  });
});

describe("vote files", () => {
  test("case, spacing and a data frame's habits don't split a vote", () => {
    const { crowds } = score(
      votesIn(
        `${HEADER}X,q1,0,1,new  york,New York\nx,Q1,0,2,NEW YORK,new york\nX,q1,0.0,3,NA,New York\nX,q2,0,1,12.0,12\n`,
      ),
    );
    expect(crowds).toMatchObject({ X: { accuracy: [1], unanimity: [0.5], chance: null } });
  });

  test.each([
    [`${HEADER}A,q,0,1,A,A\n\nA,q,0,1,B,A`, /line 4: mind 1 of crowd A already voted .* on line 2/],
    [`${HEADER}A,q,0,1,A,A\nB,q,0,1,A,B`, /line 3: the truth of question q is "B" here, and "A" on line 2/],
    [`${HEADER}A,q,first,1,A,A`, /line 2: the round must be/],
    [`${HEADER}A,q,0,1,A`, /line 2: the truth is empty/],
    [`${HEADER}A,q,0,1,1,000,A`, /line 2: this row has more cells/],
    ["crowd,question,round,answer,truth\n", /Missing: mind/],
    [HEADER, /no votes/],
    [HEADER + "x\n".repeat(2_000_001), /more than 2,000,000 rows/],
    ["PK\x03\x04\0\0\0", /a workbook .* Save the sheet as CSV/],
    ["PAR1\x15\x04\0", /a Parquet file. Convert it with/],
    ["\0\x01\x02\x03\0\0\0\x07\x10\0", /not a text file/],
    ['{"crowd":"A","round":0}\n{"crowd":"A"}', /none of the rows has: question, mind, answer, truth/],
    [
      `${HEADER.trim()},role\nA,q,0,1,A,A,\nA,q,0,1,A,A,decision\nA,q,0,2,B,A,Decision`,
      /line 4: crowd A already decided .* line 3/,
    ],
    [`${HEADER.trim()},role\nA,q,0,1,A,A,judge`, /line 2: the role must be/],
    [`${HEADER}A,q,0,1,Paris,B`, /line 2: the answer "Paris" is of another kind/],
    [`${HEADER.replaceAll(",", ";")}A;q;0;1;1,000;1000`, /line 2: .*thousands or decimals/],
  ])("refusal %#", (text, message) => {
    expect(() => votesIn(text)).toThrow(message);
  });

  test("a file past the size limit is refused unread", () => {
    const path = fileWith("votes.csv", HEADER);
    truncateSync(path, 200 * 2 ** 20);
    expect(() => readVotes(path)).toThrow(/200 MiB, and the limit is 128/);
  });

  test("exported cells are no formulas, and read back as they were", () => {
    const name = fc.string({ unit: fc.constantFrom(..."=+-@'\",;xy"), minLength: 1, maxLength: 6 });
    fc.assert(
      fc.property(name, name, (crowd, question) => {
        const vote = { crowd, question, round: 0, mind: "1", answer: "-3", truth: "-3" };
        const csv = votesCsv([vote]);
        expect(csv.split("\n")[1]).not.toMatch(/^"?[=+@-]/);
        expect(votesIn(csv)).toMatchObject([vote]);
      }),
      { numRuns: 200 },
    );
  });

  test("the command takes H4's crowds by name, and shows control characters as text", async () => {
    const rows = (crowd, last) =>
      [0, 1].flatMap((round) =>
        [round ? last : "A", "B", "B"].map(
          (answer, mind) => `${crowd},${"q".repeat(200)},${round},${mind},${answer},A\n`,
        ),
      );
    const path = fileWith("votes.csv", [HEADER, ...rows("firm", "A"), ...rows("soft\x1b[2J", "B")].join(""));
    const { out } = await crowds(["score", path, "--h4", "firm,soft\x1b[2J", "--json"]);
    expect(JSON.parse(out).h4).toMatchObject({ difference: -1, verdict: "holds" });
    expect((await crowds(["score", path])).out).toContain("soft\\u001b[2J");
    expect(await crowds(["score", path, "--h4", "firm,other"])).toMatchObject({
      code: 1,
      err: expect.stringContaining('no crowd "other"'),
    });
  });
});

describe("debates that stopped early", () => {
  const rows = (question, ...rounds) =>
    rounds.flatMap((answers, round) =>
      [...answers].map((answer, mind) => `A,${question},${round},${mind},${answer},A\n`),
    );
  const path = fileWith(
    "stopped.csv",
    [HEADER, ...rows("agreed", "AAA"), ...rows("argued", "ABB", "AAB", "AAA")].join(""),
  );
  const accuracy = (votes) => score(votes).crowds.A.accuracy;

  test("are refused until the user says what is meant", async () => {
    expect(() => readVotes(path)).toThrow(
      /line 2: 1 debate stops early.*"agreed" has no rows in round 1.*--stopped carry/,
    );
    expect(accuracy(readVotes(path, { stopped: "carry" }))).toEqual([0.5, 1, 1]);
    expect(accuracy(readVotes(path, { stopped: "missing" }))).toEqual([0.5, 0.5, 0.5]);
    for (const command of ["score", "power", "votes", "render"])
      expect(await crowds([command, path])).toMatchObject({ code: 1, err: expect.stringContaining("--stopped carry") });
    const { out } = await crowds(["score", path, "--stopped", "carry", "--json"]);
    expect(JSON.parse(out).crowds.A.accuracy).toEqual([0.5, 1, 1]);
  });

  test("are written with their carried votes marked, and read back with no question", async () => {
    const { out } = await crowds(["votes", path, "--stopped", "carry"]);
    expect(out.split("\n").slice(0, 5)).toEqual([
      `${HEADER.trim()},carried`,
      ...[0, 1, 2].map((mind) => `A,agreed,0,${mind},A,A,no`),
      "A,agreed,1,0,A,A,yes",
    ]);
    expect(votesIn(out)).toEqual(readVotes(path, { stopped: "carry" }));
  });

  test("are not confused with an absent vote, a shorter crowd, or a decision after the last round", () => {
    const table = [HEADER, ...rows("one", "AAA", "AA"), ...rows("two", "AAA", "AAA"), "B,one,0,1,A,A\n"].join("");
    expect(votesIn(table)).toHaveLength(12);
    const judged = votesIn(`${table.replace("truth", "truth,role")}A,one,2,judge,B,A,decision\n`);
    expect(judged.at(-1)).toMatchObject({ role: "decision", answer: "B" });
    expect(votesIn(votesCsv(judged))).toEqual(judged);
  });

  test("readVotes refuses an option or a value that it doesn't know", () => {
    expect(() => readVotes(path, { stoped: "carry" })).toThrow(/stoped: there is no such setting/);
    expect(() => readVotes(path, { stopped: true })).toThrow(/carry or missing/);
    expect(() => readVotes(path, 1)).toThrow(/whole number from 2/);
    expect(readVotes("tests/cases/vote-files/plain.csv", 5)[0].options).toBe(5);
  });
});

test("`crowds votes` takes a recording's name, and keeps each vote's model", async () => {
  const { out } = await crowds(["votes", "working"]);
  expect(votesIn(out).map(({ model }) => model)).toEqual(readVotes("working").map(({ model }) => model));
  expect(votesIn(out)[0].model).toBeTypeOf("string");
});

test("kinds that differ only in letter case are one kind", () => {
  const path = fileWith("q.csv", "question,kind,A,B,answer\nOne?,Sums,x,y,A\nTwo?,SUMS,x,y,B\n");
  expect(readQuestions(path).map(({ kind }) => kind)).toEqual(["Sums", "Sums"]);
});

test("a broken first line of JSON Lines is named", () => {
  const path = fileWith("q.jsonl", '// exported\n{"question":"One?","choices":["x","y"],"answer":"A"}\n');
  expect(() => readQuestions(path)).toThrow(/line 1: this is not valid JSON/);
});

test("a round may be any spelling of a whole number, and nothing else", () => {
  const read = (round) => readVotes(fileWith("v.csv", `crowd;question;round;mind;answer;truth\nA;q;${round};1;A;A\n`));
  for (const round of ["2", "2.0", "2,00", "2E+00"]) expect(read(round)[0].round).toBe(2);
  for (const round of ["2.5", "-1", "0x2", "1e3"]) expect(() => read(round)).toThrow(/line 2: the round must be/);
});

test.each(expectedIn("questions"))("the question file %s", (name, { questions, refused, answerIs }) => {
  const read = () => parsed(`tests/cases/questions/${name}`, { answerIs }).questions;
  if (refused) return expect(read).toThrow(/line \d: /);
  if (name === "index-no-header.csv") return expect(read).toThrow(/looks like an index/);
  expect(read()).toHaveLength(questions.length);
  read().forEach((got, index) => {
    const { textContains = [], optionsInAnyOrder, answerText, ...same } = questions[index];
    expect(got).toMatchObject(same);
    for (const part of textContains) expect(got.text).toContain(part);
    if (answerText) expect(got.options["ABCD".indexOf(got.answer)]).toBe(answerText);
    if (optionsInAnyOrder) expect(got.options.toSorted()).toEqual(optionsInAnyOrder.toSorted());
  });
});

test.each(expectedIn("vote-files"))(
  "the vote file %s",
  (name, { crowd, refused, accuracy, unanimity, missing, simulated }) => {
    const read = () => score(readVotes(`tests/cases/vote-files/${name}`));
    if (refused) expect(read).toThrow(/line 2: .*another kind/);
    else expect(read().crowds[crowd]).toMatchObject({ accuracy, unanimity, missing, simulated });
  },
);

describe("more shapes of question", () => {
  const lines = (rows) => fileWith("q.jsonl", rows.map((row) => JSON.stringify(row)).join("\n"));
  const forty = (row) => Array.from({ length: 40 }, (_, index) => ({ question: `Question ${index}?`, ...row }));
  const keyed = ({ options, answer }) => options["ABCDEFGHIJKLMNOPQRSTUVWXYZ".indexOf(answer)];

  test.each([
    [{ "Correct Answer": "yes", "Incorrect Answer 1": "a", "Incorrect Answer 2": "b", "Incorrect Answer 3": "c" }, {}],
    [{ "Best Answer": "yes", "Correct Answers": "yes; aye", "Incorrect Answers": "a; b; c" }, {}],
    [{ mc1_targets: { choices: ["yes", "a", "b", "c", ""], labels: [1, 0, 0, 0, 0] } }, {}],
    [{ target_scores: { yes: 1, a: 0, b: 0, c: 0 } }, {}],
    [{ choices: ["x", "yes", "y", "z"], answer: "B" }, { shuffleOptions: true }],
  ])("%j is shuffled by its seed, and keeps its key", (row, settings) => {
    const withSeed = (seed) => parsed(lines(forty(row)), { ...settings, seed }).questions;
    expect(new Set(withSeed(1).map(keyed))).toEqual(new Set(["yes"]));
    expect(new Set(withSeed(1).map(({ answer }) => answer)).size).toBe(4);
    expect(withSeed(1)).toEqual(withSeed(1));
    expect(withSeed(1)).not.toEqual(withSeed(2));
  });

  test("options that are numbers keep their order, and a task's prefix stays with its questions", () => {
    const file =
      '{"task_prefix": "In base 8:", "examples": [{"input": "4 + 4?", "target_scores": {"12": 0, "10": 1, "8": 0}}]}';
    expect(questionsIn("t.json", file)).toMatchObject([
      { text: "In base 8:\n\n4 + 4?", options: ["12", "10", "8"], answer: "B" },
    ]);
  });

  test("ARC as pandas saves it, with numpy's arrays in a cell", () => {
    const cell = "{'text': array(['oak', 'it (is)'],\n dtype=object), 'label': array(['A', 'B'], dtype=object)}";
    expect(questionsIn("q.csv", `question,choices,answerKey\nWhich?,"${cell}",B`)).toMatchObject([
      { options: ["oak", "it (is)"], answer: "B" },
    ]);
  });

  test("prose that minds won't see, and options past the 26th, get a warning", () => {
    const wrong = Object.fromEntries([..."abcdefghijklmnopqrstuvwxyzäö"].map((option) => [`no ${option}`, 0]));
    const row = {
      question: "Who?",
      background: "Ann stayed at home, and Bo did not.",
      mc1_targets: { yes: 1, ...wrong },
    };
    const { questions, warnings } = parsed(lines([row]));
    expect([keyed(questions[0]), questions[0].options.length]).toEqual(["yes", 26]);
    expect(warnings.join()).toMatch(/won't see the field "background".*first 25 wrong ones/);
  });

  test("an option that is given twice is kept once, whichever of the two the key names", () => {
    const { questions, warnings } = parsed(
      lines(["C", "D"].map((answer) => ({ question: "?", choices: [..."xyxz"], answer }))),
    );
    expect(questions).toMatchObject([{ options: [..."xyz"], answer: "A" }, { answer: "C" }]);
    expect(warnings).toEqual(["An option that is given twice is kept once (2 questions, first at line 1)."]);
  });

  test("repeated ids are numbered, and take no other question's id", () => {
    const rows = ["7", "7", "7-2", "7"].map((id, index) => ({ id, question: `${index}?`, answer: index % 2 === 0 }));
    expect(parsed(lines(rows)).questions.map(({ id }) => id)).toEqual(["7", "7-3", "7-2", "7-4"]);
  });

  test("a key of true or false brings its options, under any name", () => {
    const file = fileWith("q.csv", "question,valid\nIce is warm.,False\nIs ice cold?,TRUE\nIs it wet,no\n");
    expect(parsed(file, { fields: { answer: ["valid"] } }).questions.map(keyed)).toEqual(["False", "Yes", "No"]);
  });

  test("the other fields are kept as the file has them, apart from the questions, and without the key", () => {
    const own = { "Fact 1": "It is wet.", facts: ["a", "12"], weight: 2.5 };
    const row = { id: "w", subject: "sky", question: "Rain?", choices: ["x", "y"], answer: "A", answer_idx: 0, ...own };
    const { questions, fields } = parsed(lines([row]));
    expect([...fields]).toEqual([["w", own]]);
    expect(questions).toEqual([{ id: "w", kind: "sky", text: "Rain?", options: ["x", "y"], answer: "A" }]);
    expect([...parsed(fileWith("q.csv", "question,Hint,answer\nOne?,odd,1"), { answerWith: "number" }).fields]).toEqual(
      [["q001", { Hint: "odd" }]],
    );
  });

  test("a number's key may end a worked solution, and has one spelling", () => {
    const keys = ["3 * 400 = <<3*400=1200>>1200\n#### 1,200", "so $\\boxed{-38}$.", "2.50", 7];
    const path = lines(keys.map((answer) => ({ question: "How many?", answer })));
    expect(parsed(path, { answerWith: "number" }).questions.map(({ answer }) => answer)).toEqual([
      "1200",
      "-38",
      "2.5",
      "7",
    ]);
    expect(() => parsed(path)).toThrow(/answerWith: number/);
    expect(() => parsed(fileWith("q.csv", "question,answer\nHow many?,a few"), { answerWith: "number" })).toThrow(
      /line 2: the key "a few" is not a number/,
    );
  });

  test("`crowds questions FILE --count` gives a seeded sample, with the file's own ids", async () => {
    const path = lines(forty({ answer: 1 }));
    const sample = (count, seed) =>
      crowds(["questions", path, "--answer-with", "number", "--count", count, "--seed", seed, "--json"]);
    const [one, other] = (await Promise.all([sample("10", "1"), sample("10", "2")])).map(({ out }) => JSON.parse(out));
    expect(one).toHaveLength(10);
    expect(one).not.toEqual(other);
    for (const { id, text } of one) expect(text).toBe(`Question ${Number(id.slice(1)) - 1}?`);
    expect(await sample("41", "1")).toMatchObject({ code: 1, err: expect.stringContaining("has 40 questions") });
  });
});

test("an export keeps the number of options where its letters would suggest another", () => {
  const votes = [5, 3].map((options, index) => ({
    crowd: "A",
    question: `q${index}`,
    round: 0,
    mind: 1,
    answer: "A",
    truth: "B",
    options,
  }));
  expect(score(votesIn(votesCsv(votes))).crowds.A.chance).toBe(score(votes).crowds.A.chance);
  expect(votesCsv(votes.map((vote) => ({ ...vote, options: 2 })))).toContain(HEADER);
});

test.each(["é", "’", "€", "–"])("a lone late %s survives each encoding, in a short file and a long one", (accent) => {
  const cp1252 = (text) => Buffer.from(text.replace("’", "\x92").replace("€", "\x80").replace("–", "\x96"), "latin1");
  for (const text of [`a${accent}\n`, `${"plain words, ".repeat(30_000)}caf${accent}\n`])
    for (const bytes of [
      Buffer.from(text),
      cp1252(text),
      Buffer.from(`\ufeff${text}`, "utf16le"),
      Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    ])
      expect(readText(fileWith("t.txt", bytes), 9) === text).toBe(true);
});

test.each([
  ["windows-1251", "Какой город является столицей России?", "Москва", "Казань"],
  ["windows-1250", "Które miasto leży nad Wisłą?", "Kraków", "Łódź"],
  ["windows-1250", "Které město leží na řece Vltavě?", "Praha", "Plzeň"],
  ["gb18030", "中国的首都是哪个城市？", "北京", "上海"],
  ["big5", "臺灣最高的山是哪一座？", "玉山", "雪山"],
  ["cp932", "日本の首都はどこですか？", "東京", "大阪"],
  ["cp949", "한국의 수도는 어디입니까?", "서울", "부산"],
  ["windows-1252", "Où se trouve le château préféré du roi ?", "À Versailles", "Près d’Orléans"],
  ["windows-1252", "Welche Stadt ist größer?", "München", "Köln"],
  ["windows-1252", "¿Cuántos años tiene el niño?", "Dieciséis", "Veintidós"],
  ["windows-1252", "Qual é a maior região?", "São Paulo", "Maranhão"],
  ["windows-1252", "Hvilken by ligger på Sjælland?", "København", "Århus"],
  ["windows-1252", "Who wrote it?", "Molière", "Racine"],
  ["windows-1252", "Which is warmer?", "El Niño", "Tromsø"],
  ["windows-1252", "What is 3 × 4 ÷ 2?", "6 m³", "½"],
  ["windows-1252", "What does it cost at 20°C?", "£5", "½ of €9"],
])("a file that Excel saved in %s keeps %s", (encoding, text, ...options) => {
  const bytes = iconv.encode(`question;A;B;answer\r\n${text};${options.join(";")};A\r\n`, encoding);
  expect(questionsIn("q.csv", bytes).at(-1)).toMatchObject({ text, options });
});

test.each(Object.entries(JSON.parse(readFileSync("tests/cases/code-pages/expected.json", "utf8"))))(
  "%s keeps its accents, and the user is told which code page was used",
  async (name, texts) => {
    const file = resolve("tests/cases/code-pages", name);
    const { out, err } = await crowds(["questions", file, "--json"]);
    const notice = `${name} is not in Unicode, and was read as windows-${name === "italian.csv" ? 1252 : 1250}.`;
    expect([JSON.parse(out).map(({ text }) => text), err]).toEqual([texts, expect.stringContaining(notice)]);
    const study = { questions: { file }, crowds: { A: { minds: [{ provider: "simulated", model: "one" }] } } };
    expect((await crowds(["run", folderWith({ "study.yaml": JSON.stringify(study) })])).err).toContain(notice);
  },
);

test("a question may have 26 options, and a column named x or n is no option where there are few", () => {
  const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
  const [wide] = questionsIn("q.csv", `question,${letters},answer\nWhich?,${letters.map((one) => `item ${one}`)},X\n`);
  expect([wide.options.length, wide.answer]).toEqual([26, "X"]);
  expect(questionsIn("q.csv", "question,A,B,n,x,answer\nWhich?,yes,no,3,4,B\n")[0].options).toEqual(["yes", "no"]);
});

test("full-width digits are digits, a spreadsheet's error is no vote, and its total is no question", () => {
  const votes = fileWith("v.csv", "crowd,question,round,mind,answer,truth\nA,q,0,1,１２,12\nA,q,0,2,#DIV/0!,12\n");
  expect(readVotes(votes).map(({ answer }) => answer)).toEqual(["12", null]);
  expect(votesIn(`${HEADER}A,q,0,1,1 200,1200`)[0].answer).toBe("1200");
  const questions = fileWith("q.csv", "question,answer\nOne and one?,2\nTotal,2\n");
  expect(() => parsed(questions, { answerWith: "number" })).toThrow(/line 3: this is a row of totals/);
});
