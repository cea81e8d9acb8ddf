// A run whose replies can't be read. They come from a test server.
import { expect, test } from "vitest";
import { completion, testServer } from "./helpers/server.js";
import { crowds, fileWith, minds, repliesIn, report, run, smallStudy } from "./helpers/study.js";

const LARGE = {
  rounds: 3,
  questions: { count: 100, words: 5, numbers: 5 },
  crowds: { A: { minds: minds(4) }, B: { minds: minds(4) } },
};
const OWN = { prompts: { alone: "{question}\n{options}", talk: "{answers}\n{question}\n{options}" } };
const unreadWhere = (test) =>
  testServer((call) => (test(call) ? { body: completion("one", "Ich wähle ~B~ und basta") } : undefined));

test.each([
  ["every reply", () => true],
  ["a third of the replies in talk", ({ index, user }) => user.includes("Mind 1") && index % 3 === 0],
])("with %s unread, a run stops early, and a new study reads the replies again at no cost", async (_, isUnread) => {
  const server = await unreadWhere(isUnread);
  const folder = smallStudy(server, { ...LARGE, ...OWN });
  await expect(run(folder)).rejects.toThrow(/would be unscored.*und basta.*answerPattern.*`reuse`/s);
  const paid = server.calls.length;
  expect(paid).toBeLessThan(500);
  await expect(run(folder)).rejects.toThrow(/would be unscored/);
  expect(server.calls).toHaveLength(paid);

  const mended = smallStudy(server, { ...LARGE, ...OWN, reuse: folder, answerPattern: "(?:~|ANSWER: )([A-D])" });
  await run(mended, { limit: 0 });
  expect(repliesIn(mended).filter(({ round, vote }) => round === 0 && vote).length).toBe(
    repliesIn(folder).filter(({ round }) => round === 0).length,
  );
});

test("the registered prompts score as registered, and a few unread replies stop nothing", async () => {
  const small = { ...LARGE, rounds: 1, questions: { count: 20, words: 5, numbers: 5 } };
  const registered = smallStudy(await unreadWhere(() => true), small);
  const few = smallStudy(await unreadWhere(({ index }) => index % 23 === 0), { ...small, ...OWN });
  for (const folder of [registered, few]) {
    await run(folder);
    expect(report(folder).crowds.A.h2.verdict).not.toBe("unscored");
  }
});

test.each([
  ["the study's instruction", { instruction: "Antworte auf Deutsch." }],
  ["a crowd's instruction", { crowds: { A: { minds: minds(2), instruction: "Antworte auf Deutsch." } } }],
  ["a stand-in calibration", { crowds: { A: { minds: minds(2), calibration: "own.md" } } }],
  ["a mind's instruction", { crowds: { A: { minds: minds(2, { instruction: "Antworte auf Deutsch." }) } } }],
])("%s turns on the guard, and exported votes stay unscored", async (_, settings) => {
  const folder = smallStudy(await unreadWhere(({ user, index }) => user.includes("Mind 1") && index % 2), settings, {
    "own.md": "Antworte auf Deutsch.",
  });
  await run(folder);
  const exported = fileWith("votes.csv", (await crowds(["votes", folder])).out);
  expect([folder, exported].map((path) => report(path).crowds.A.h2.verdict)).toEqual(["unscored", "unscored"]);
});

test("a study's own, stricter limit goes with its exported votes", async () => {
  const settings = { ...OWN, maxUnread: 0.01, questions: { count: 10, words: 5, numbers: 5 } };
  const folder = smallStudy(await unreadWhere(({ index }) => index === 1), settings);
  await run(folder);
  const exported = fileWith("votes.csv", (await crowds(["votes", folder])).out);
  expect([folder, exported].map((path) => report(path).crowds.A.h2.verdict)).toEqual(["unscored", "unscored"]);
});
