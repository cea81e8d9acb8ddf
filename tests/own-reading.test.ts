// A user's own question file and reading, from the file to the report, on a test server.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openStudy } from "../extras/index.js";
import { verify } from "../extras/verify/verify.js";
import { completion, testServer } from "./helpers/server.js";
import { crowds, editStudy, entriesOf, fileWith, minds, repliesIn, report, run, smallStudy } from "./helpers/study.js";

const saying = (reply) => testServer((call) => ({ body: completion("one", reply(call)) }));

/** Made-up rows in MATH's shape. Every third key is not a number. */
const MATH = Array.from({ length: 12 }, (_, index) => {
  const key = index % 3 === 2 ? `${index}\\sqrt{2}` : `${index + 1},\\!000`;
  const problem = `What is $\\frac{${2000 * (index + 1)}}{2}$?`;
  return JSON.stringify({ problem, level: "Level 1", type: "Algebra", solution: `We get $\\boxed{${key}}$.` });
}).join("\n");

test("a sample of a file shaped like MATH runs from the file to the report", async () => {
  const server = await saying(({ user, index }) => {
    const half = /\\frac\{(\d+)\}/.exec(user)?.[1] / 2000;
    return index === 1
      ? "It is \x1b[31m$\\boxed{2\\sqrt{3}}$."
      : `Halve \x1b[2Jit. So it is $\\boxed{${half},\\!000}$.`;
  });
  const questions = { file: "math.jsonl", numbersOnly: true, count: 5 };
  const folder = smallStudy(server, { answerWith: "number", questions }, { "math.jsonl": MATH });

  const trial = await crowds(["run", folder, "--limit", "3"]);
  expect(trial.out).toMatch(/1 of 12 replies gave no vote.*\n.*round 0, mind \d: It is \\u001b\[31m\$\\boxed\{2\\sqrt/);
  await run(folder);
  expect(report(folder).crowds.A).toMatchObject({ questions: 5, accuracy: [1, 1], missing: { events: 1 } });
  expect(verify(folder).problems).toEqual([]);

  const site = join(folder, "site");
  expect((await crowds(["render", folder, "--out", site])).code).toBe(0);
  const files = readdirSync(site, { recursive: true }).filter((name) => /\.(html|csv|md|tex)$/.test(name));
  const all = files.map((name) => readFileSync(join(site, name), "utf8")).join("\n");
  const downloads = [...all.matchAll(/data:text\/\w+;[^"]*base64,([^"]*)/g)].map(([, text]) => atob(text));
  expect(all).toContain("after leaving out 4 whose key is not a number");
  expect(all).toContain("It is \\u001b[31m$\\boxed{2\\sqrt{3}}$.");
  expect(readFileSync(join(site, "answers.csv"), "utf8")).toContain("\\u001b[2J");
  expect([all, ...downloads].join().includes("\x1b")).toBe(false);
});

test("a file's own names are frozen, and a plan without them has no trace of the settings", async () => {
  const server = await saying(() => "ANSWER: 17");
  const files = { "q.csv": "setup,ask,golden,question,answer\nTwelve plums.,And 5 more?,17,Other?,1" };
  const studyWith = (settings) =>
    smallStudy(server, { answerWith: "number", questions: { file: "q.csv", ...settings } }, files);
  const frozen = async (folder) => (await run(folder), entriesOf(folder).find(({ plan }) => plan).plan.questions);

  const folder = studyWith({ fields: { question: ["setup", "ask"], answer: "golden" } });
  expect(await frozen(folder)).toMatchObject({
    fields: { question: ["setup", "ask"], answer: ["golden"] },
    items: [{ text: "Twelve plums.\n\nAnd 5 more?", answer: "17" }],
  });
  editStudy(folder, ({ questions }) => (questions.numbersOnly = true));
  expect(verify(folder).problems).toEqual([expect.stringContaining("questions.numbersOnly")]);
  expect(Object.keys(await frozen(studyWith({ fields: {}, numbersOnly: false })))).toEqual(["items"]);
  expect(() => openStudy(studyWith({ fields: { key: "golden" } }))).toThrow(/questions.fields.*Allowed here: question/);
});

test("`crowds questions` takes the same settings", async () => {
  const path = fileWith("q.csv", "ask,golden\nOne?,1\nPi?,\\pi");
  const flags = ["questions", path, "--answer-with", "number", "--json", "--fields"];
  const { out, err } = await crowds([...flags, "question=ask,answer=golden", "--numbers-only"]);
  expect([JSON.parse(out).length, err]).toEqual([1, "Left out 1 question whose key is not a number.\n"]);
  expect(await crowds([...flags, "ask"])).toMatchObject({
    code: 1,
    err: expect.stringMatching(/^--fields can't take/),
  });
});

test("`answerPattern` gives the votes, is frozen, and is declared", async () => {
  const server = await saying(({ index }) => (index === 1 ? "ANSWER: A" : "ANSWER: A\nRéponse : (b). Voilà."));
  const folder = smallStudy(server, { answerPattern: "Réponse : (\\S+)", provider: { concurrency: 1 } });
  await run(folder);
  expect(repliesIn(folder).map(({ vote }) => vote)).toEqual([null, ..."BBBBBBB"]);
  expect(report(folder).differences).toContainEqual(
    expect.objectContaining({ what: "Reading a reply", here: expect.stringContaining("Réponse : (\\S+)") }),
  );
  expect(verify(folder).problems).toEqual([]);
  editStudy(folder, (study) => (study.answerPattern = "(A)"));
  expect(verify(folder).problems).toEqual([expect.stringContaining("answerPattern")]);
});

test.each([
  ["(a", /RE2/],
  ["no group", /needs brackets/],
  ["", /needs brackets/],
  [["a"], /must be text/],
])("the pattern %j is refused before any call", async (answerPattern, message) => {
  const server = await testServer();
  const error = await run(smallStudy(server, { answerPattern })).catch((thrown) => thrown);
  expect(error.message).toMatch(/line \d+.*answerPattern/);
  expect([error.message, server.calls]).toEqual([expect.stringMatching(message), []]);
});

test("an ending that quotes a calibration is never shown", async () => {
  const calibration = "The lighthouse keeper writes her diary in green ink each night. ".repeat(20);
  const server = await saying(({ index }) => (index % 2 ? calibration.slice(0, 120) : "No idea."));
  const folder = smallStudy(
    server,
    { crowds: { C: { calibration: "c.md", minds: minds(2) } } },
    { "c.md": calibration },
  );
  const { out } = await crowds(["run", folder, "--limit", "1"]);
  expect(out).toMatch(/4 of 4 replies gave no vote/);
  expect(out).not.toContain("lighthouse");
});
