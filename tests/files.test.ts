import { truncateSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readVotes, score } from "../lib/index.js";
import { questionWarnings, readQuestions } from "../lib/questions/read.js";
import { votesCsv } from "../lib/scoring/votes-file.js";
import { crowds, fileWith } from "./helpers/study.js";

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
    ["id,question,a,b,answer\n1,One?,x,y,A\n1,Two?,x,y,A", /line 3: an earlier question/],
    ["question,a,b,answer,correct\nOne?,x,y,A,B", /line 2: two fields give the key/],
    ['question,a,b,answer\n"One?,x,y,A', /line 2: a quoted cell/],
    [`One?,${"x,".repeat(11)}A`, /line 1: found 11 options/],
    ["One?,x,y,A\n".repeat(20_001), /more than 20000 questions/],
    ["", /has no questions/],
  ])("refusal %#", (content, message) => {
    expect(() => questionsIn("q.csv", content)).toThrow(message);
  });

  test("right answers that crowd into one place get a warning", () => {
    const warningsFor = (keys) =>
      questionWarnings(questionsIn("q.csv", [...keys].map((key) => `Q?,w,x,y,z,${key}`).join("\n")));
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
    ["PK\x03\x04\0\0\0", /not a text file/],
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
        [round ? last : "A", "B", "B"].map((answer, mind) => `${crowd},q,${round},${mind},${answer},A\n`),
      );
    const path = fileWith("votes.csv", [HEADER, ...rows("firm", "A"), ...rows("soft\x1b[2J", "B")].join(""));
    const { out } = await crowds(["score", path, "--h4", "firm,soft\x1b[2J", "--json"]);
    expect(JSON.parse(out).h4).toMatchObject({ difference: -1, verdict: "holds" });
    expect((await crowds(["score", path])).out).toContain("Crowd soft\\u001b[2J");
    expect(await crowds(["score", path, "--h4", "firm,other"])).toMatchObject({
      code: 1,
      err: expect.stringContaining('no crowd "other"'),
    });
  });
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
