// Publishing a study whose minds quote a private calibration. The replies are scripted, and come from no model.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../lib/study/folder.js";
import { answersOf, messagesFor, openStudy, reportOn, score } from "../lib/index.js";
import { chainHash } from "../lib/ask/record/chain.js";
import { WITHHELD } from "../lib/ask/record/entries.js";
import { addEntry } from "../lib/ask/record/record.js";
import { rescorings } from "../lib/scoring/figures/robustness.js";
import { fromSnapshot, snapshotOf } from "../tools/page/snapshot.js";
import { shareStudy } from "../tools/site/share.js";
import { renderSite } from "../tools/site/site.js";
import { verificationText } from "../tools/cli/study-text.js";
import { completion, testServer } from "./helpers/server.js";
import { crowds, editStudy, entriesOf, folderWith, minds, recordText, run, smallStudy } from "./helpers/study.js";

const SECRET = "Zebras quarrel beneath seventeen violet lanterns while quartz herons juggle marmalade";
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"))
    .join("\n");
const fresh = () => join(folderWith(), "copy");

/** The first of the calibrated minds quotes it in every reply. */
async function quotingStudy(settings = {}, crowd = {}) {
  const server = await testServer(({ body, index }) => {
    const quotes = body.messages[0].content.includes(SECRET) && body.temperature === 1;
    const reason = quotes ? `I was told that ${SECRET}.` : "I counted them.";
    return { body: completion("/home/author/one.gguf", `ANSWER: ${"AB"[index % 2]}\nReason: ${reason}`) };
  });
  const C = { calibration: "mine.md", minds: [...minds(1, { temperature: 1 }), ...minds(1)], ...crowd };
  const designs = { A: { minds: minds(2) }, C, whole: { startFrom: "C", peersSee: "reply", memory: "chat" } };
  const files = { "mine.md": `${SECRET}.`, ".env": "MY_KEY=in-the-env" };
  const folder = smallStudy(server, { crowds: designs, ...settings }, files);
  await run(folder);
  return { folder, server };
}

test("a shared copy has none of the calibration's words, scores the same, and says what it takes on trust", async () => {
  const { folder, server } = await quotingStudy();
  const [before, copy] = [recordText(folder), fresh()];
  const { out } = await crowds(["share", folder, copy]);
  // Both rounds of C, and one round of `whole`, on two questions.
  expect(out).toContain("The words of 6 replies");
  expect([recordText(folder), readdirSync(copy).sort()]).toEqual([before, ["record.jsonl", "seal.json", "study.yaml"]]);
  for (const word of ["Zebras", "marmalade", "in-the-env", server.url, "127.0.0.1", "/home/author", "mine.md"])
    expect(filesIn(copy), word).not.toContain(word);
  expect(score(openStudy(copy))).toEqual(score(openStudy(folder)));
  const readings = (path) => {
    const [{ votes, score: scored, studies }] = reportOn({ one: openStudy(path) }).finished;
    return rescorings(votes, scored.rules, studies[0]);
  };
  expect(readings(copy)).toEqual(readings(folder));

  const [original, verified] = [verify(folder), verify(copy)];
  expect(verified).toMatchObject({ problems: [], plan: original.plan });
  expect(verified.shared).toEqual({ plan: original.plan, record: original.record, withheld: 6, requests: 8 });
  expect(verificationText(verified)).toMatch(/on trust:\n.*6 withheld replies.*\n.*8 requests.*\n.*fingerprint/);
  const sent = messagesFor(openStudy(copy), { crowd: "whole", question: "q001", round: 1, seat: 1 });
  expect(sent.map(({ content }) => content.includes(WITHHELD))).toEqual([false, false, true, true]);
  expect(entriesOf(copy)[0]).toMatchObject({ type: "format", version: 2 });

  const again = fresh();
  shareStudy(copy, again);
  expect(recordText(again)).toBe(recordText(copy));
  editStudy(copy, (study) => (study.crowds.D = { minds: minds(1) }));
  await expect(run(copy)).rejects.toThrow(/shared copy, so no call was made/);
});

test("pages withhold the words too, unless the calibration is said to be public", async () => {
  const { folder } = await quotingStudy();
  const site = folderWith();
  expect(await renderSite([folder], site)).toContain("The words of 6 replies");
  expect(filesIn(site)).not.toMatch(/Zebras|marmalade/);
  for (const page of ["index.html", "explorer.html"])
    expect(readFileSync(join(site, page), "utf8")).toContain("The words of 6 replies");
  expect(JSON.parse(readFileSync(join(site, "results.json"), "utf8"))).toEqual(
    JSON.parse(JSON.stringify(score(openStudy(folder)))),
  );
  editStudy(folder, (study) => (study.crowds.C.calibrationIsPublic = true));
  const copy = fresh();
  expect(shareStudy(folder, copy)).not.toContain("withheld");
  expect(answersOf(openStudy(copy)).filter(({ text }) => text.includes(SECRET))).toHaveLength(8);
});

test("an address in the plan is left out, and the copy says that its plan is another", async () => {
  const { folder } = await quotingStudy({
    provider: { body: { api_base: "http://gpu.example.org/v1", mode: "/no_think" } },
  });
  const copy = fresh();
  shareStudy(folder, copy);
  expect(filesIn(copy)).not.toContain("gpu.example.org");
  expect(filesIn(copy)).toContain("/no_think");
  expect(verificationText(verify(copy))).toContain(`from the one with the fingerprint ${verify(folder).plan}`);
  expect(score(openStudy(copy)).crowds).toEqual(score(openStudy(folder)).crowds);
});

test("only a quoting reply of a shared copy may lack its words", async () => {
  const { folder } = await quotingStudy();
  const copy = fresh();
  shareStudy(folder, copy);
  const entries = entriesOf(copy);
  Object.assign(
    entries.findLast(({ crowd }) => crowd === "A"),
    { withheld: true, quotes: true, text: WITHHELD, vote: "D" },
  );
  let previous;
  const lines = entries.map((entry) => {
    previous = chainHash(previous, { ...entry, hash: undefined });
    return `${JSON.stringify({ ...entry, hash: previous })}\n`;
  });
  writeFileSync(join(copy, "record.jsonl"), lines.join(""));
  expect(verify(copy).problems.join()).toMatch(/crowd A.*lacks its words/);
  expect(() => shareStudy(copy, fresh())).toThrow(/doesn't verify/);
});

test("it overwrites nothing, and writes nothing where the study file itself quotes the calibration", async () => {
  const { folder } = await quotingStudy({ title: SECRET });
  const copy = fresh();
  expect(() => shareStudy(folder, folder)).toThrow(/is not empty/);
  expect(() => shareStudy(folder, copy)).toThrow(/study.yaml repeats eight words in a row from crowd C's/);
  expect(existsSync(copy)).toBe(false);
});

test("a record with nothing to withhold keeps its fingerprint", () => {
  const copy = fresh();
  shareStudy(resolve("data/sums"), copy);
  expect(verify(copy)).toEqual(verify("data/sums"));
});

test("a snapshot that has no room for most replies' words scores the same, and its files of words restore them", () => {
  const study = openStudy("data/working");
  const { json, words } = snapshotOf(study, 100_000);
  const light = fromSnapshot(json);
  expect(json.length).toBeLessThan(snapshotOf(study).json.length / 2);
  expect(score(light)).toEqual(score(study));
  for (const entry of words.flat()) addEntry(light.record, entry);
  expect(answersOf(light)).toEqual(answersOf(study));
});
