import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { estimate } from "../extras/estimate/estimate.js";
import { openStudy } from "../extras/study-file/open.js";
import { initStudy } from "../tools/cli/init.js";
import { testServer } from "./helpers/server.js";
import { editStudy, folderWith, minds, report, run, smallStudy } from "./helpers/study.js";

const open = (yaml) => openStudy(folderWith({ "study.yaml": yaml }));
const CROWD = "crowds:\n  A:\n    minds:\n      - { provider: simulated, model: m }\n";

test.each([
  [`${CROWD}round: 2`, /line 5: round: there is no such setting. Allowed here: .*rounds/],
  [CROWD.replace("model: m", "model: m, temprature: 1"), /line 4: crowds.A.minds\[0\].temprature: .*temperature/],
  [`${CROWD}rounds: 0`, /line 5: rounds: must be a whole number from 1 to 20/],
  [`${CROWD}    hears: all`, /crowds.A.hears: must be everyone, ring/],
  [`${CROWD}questions: { words: 10 }`, /give both `words` and `numbers`/],
  [`${CROWD}questions: { file: q.csv, words: 9 }`, /questions.words: is for generated/],
  [`${CROWD}questions: { shuffleOptions: true }`, /questions.shuffleOptions: is only for a question `file`/],
  [`${CROWD}prompts: { alone: "{question} {answers}" }`, /line 5: prompts.alone: \{answers\} is no placeholder/],
  [`${CROWD}prompts: { talk: "{answers} {Question}" }`, /\{Question\} is no placeholder/],
  [`${CROWD}prompts: { talk: "{question}" }`, /prompts.talk: must show the last round/],
  [`${CROWD}prompts: { alone: "{question} \\boxed{}" }`, /a backslash is written twice/],
  [`${CROWD}pilot: { crowds: [Z] }`, /pilot.crowds: Z must be/],
  [`${CROWD}  B: { startFrom: Z }`, /crowds.B.startFrom: must name another crowd/],
  [`${CROWD}  B: { startFrom: A, minds: [{ provider: simulated, model: other }] }`, /must be the same as A's/],
  [CROWD.replace("simulated", "nowhere"), /needs a baseUrl .* openrouter/],
  [CROWD.replace("model: m", "model: m, body: { seed: 1 }"), /must not set .*seed/],
  [`${CROWD}rounds: 1\nrounds: 2`, /line 6: this is not valid YAML/],
  ["", /crowds: must name each crowd/],
])("refusal %#", (yaml, message) => {
  expect(() => open(yaml)).toThrow(message);
});

test("letter case and stray spaces in settings change nothing, but crowds and models keep theirs", () => {
  const clean = open(`${CROWD}    hears: self\n  B: { minds: [{ provider: simulated, model: M }] }\nanswerWith: text`);
  const typed = open(
    `${CROWD.replace("crowds", "Crowds").replace("provider: simulated", "PROVIDER: Simulated")}    Hears: " Self "\n  B: { Minds: [{ provider: simulated, model: M }] }\nAnswerWith: Text`,
  );
  expect(typed.plan).toEqual(clean.plan);
});

test("a key pasted where its variable's name belongs is not repeated", () => {
  expect(() => open(`${CROWD}providers: { p: { apiKeyEnv: sk-or-v1-abc123 } }`)).toThrow(
    /^(?!.*abc123).*not the key itself/s,
  );
});

test("one service's key is refused for another's address, when the file is read", () => {
  const elsewhere = (settings) => () =>
    open(
      `${CROWD.replace("simulated", "p")}providers: { p: { baseUrl: "https://elsewhere.invalid/v1", ${settings} } }`,
    );
  expect(elsewhere("apiKeyEnv: OPENAI_API_KEY")).toThrow(/OPENAI_API_KEY is only sent to https:\/\/api.openai.com/);
  expect(elsewhere("like: openrouter")).toThrow(/OPENROUTER_API_KEY is only sent to/);
  expect(estimate(elsewhere("like: openrouter, apiKeyEnv: OWN")()).needs).toContainEqual(
    expect.stringMatching(/a price for m/),
  );
});

test("a frozen plan refuses a change and names it, and lets the free settings change", async () => {
  const [server, moved] = [await testServer(), await testServer()];
  const folder = smallStudy(
    server,
    { crowds: { C: { calibration: "c.md", minds: minds(2) } } },
    { "c.md": "Be\ncalm." },
  );
  await run(folder, { limit: 1 });
  const yaml = readFileSync(join(folder, "study.yaml"));
  const changes = [
    [(study) => (study.rounds = 2), /rounds: was 1, is now 2.*crowds init NEW --from/s],
    [(study) => (study.crowds.C.minds[0].temperature = 0), /crowds.C.minds\[0\].temperature: was nothing, is now 0/],
    [(study) => (study.crowds.C.minds[0].count = 3), /minds\[2\]: was nothing/],
    [(study) => (study.maxTokens = 50), /maxTokens: was nothing, is now 50/],
    [(study) => (study.peersSee = "reply"), /peersSee/],
    [(study) => (study.answerWith = "number"), /answerWith/],
    [(study) => (study.prompts = { alone: "{question} {options}" }), /prompts/],
    [(study) => (study.crowds.C.minds[0].instruction = "Doubt."), /minds\[0\].instruction/],
    [(study) => (study.providers.test.body = { top_k: 1 }), /body/],
    [(study) => (study.thresholds = { h1: { holds: 0.7, fails: 0.6 } }), /thresholds.h1.holds/],
    [(study) => (study.crowds = { D: study.crowds.C }), /crowds.C: is now gone/],
    [() => writeFileSync(join(folder, "c.md"), "Be bold."), /calibration.sha256/],
  ];
  for (const [edit, message] of changes) {
    editStudy(folder, edit);
    await expect(run(folder)).rejects.toThrow(message);
    writeFileSync(join(folder, "study.yaml"), yaml);
  }
  writeFileSync(join(folder, "c.md"), "\ufeffBe\r\ncalm.");
  editStudy(folder, (study) => {
    Object.assign(study, {
      title: "New",
      budget: 1,
      answerWith: "letter",
      maxTokens: 600,
      peersSee: "reason",
      providers: { other: { baseUrl: moved.url, concurrency: 1 } },
    });
    Object.assign(study.crowds.C.minds[0], { provider: "other", price: { input: 1, output: 1 } });
  });
  await run(folder);
  expect([server.calls.length, moved.calls.length]).toEqual([5, 4]);
  rmSync(join(folder, "c.md"));
  await run(folder);
  expect(report(folder).cost.calls).toBe(8);
});

test("`init --from` copies the study file and what it names, but no record, and overwrites nothing", async () => {
  const old = smallStudy(
    await testServer(),
    { crowds: { C: { calibration: "mine.md", minds: minds(1) } } },
    { "mine.md": "Private." },
  );
  await run(old);
  const folder = join(folderWith(), "new");
  initStudy(folder, old);
  expect(["study.yaml", "mine.md", "record.jsonl"].map((name) => existsSync(join(folder, name)))).toEqual([
    true,
    true,
    false,
  ]);
  expect(readFileSync(join(folder, ".gitignore"), "utf8").split("\n")).toEqual(
    expect.arrayContaining([".env", "mine.md"]),
  );
  expect(() => initStudy(old)).toThrow(/already has a study.yaml/);
});
