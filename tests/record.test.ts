// Ordinary accidents that befall a record. Its replies come from a test server.
import fc from "fast-check";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { recordOf } from "../extras/record/record.js";
import { verify } from "../extras/verify/verify.js";
import { emptyChain, readChain } from "../lib/ask/record/chain.js";
import { testServer } from "./helpers/server.js";
import {
  CLI,
  editStudy,
  entriesOf,
  fileWith,
  folderWith,
  recordText,
  repliesIn,
  report,
  run,
  smallStudy,
  start,
} from "./helpers/study.js";

const TEN_QUESTIONS = { questions: { count: 10, words: 5, numbers: 5 }, provider: { concurrency: 2 } };
const pathOf = (folder) => join(folder, "record.jsonl");

const DAMAGE = {
  "CR line ends": (text) => text.replaceAll("\n", "\r"),
  "its lines joined": (text) => text.replaceAll("\n", ""),
  "its last two lines joined": (text) => text.replace(/\n(?=.*\n$)/, " "),
  "one array": (text) => `[${text.trim().replaceAll("\n", ",")}]`,
  "an indented array": (text) => JSON.stringify(JSON.parse(`[${text.trim().replaceAll("\n", ",")}]`), null, 2),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "a note at the end": (text) => `${text}checked on Tuesday`,
  "a broken last entry": (text) => text.replace(/"text":(?=.*\n$)/, '"text"'),
};

test.each(Object.keys(DAMAGE))("a record with %s is refused and left as it is, sealed or not", async (name) => {
  for (const limit of [1, undefined]) {
    const server = await testServer();
    const folder = smallStudy(server);
    await run(folder, { limit });
    const [damaged, calls] = [Buffer.from(DAMAGE[name](recordText(folder))), server.calls.length];
    fs.writeFileSync(pathOf(folder), damaged);
    await expect(run(folder)).rejects.toThrow(/left as it is.*line \d.*Restore it/s);
    expect([fs.readFileSync(pathOf(folder)).equals(damaged), server.calls.length]).toEqual([true, calls]);
  }
});

test("a cut at any byte is a torn entry, and keeps every whole one before it", async () => {
  const folder = smallStudy(await testServer());
  await run(folder);
  const bytes = fs.readFileSync(pathOf(folder));
  fc.assert(
    fc.property(fc.nat(bytes.length - 1), fc.constantFrom("", "\n", "\0\0\0"), (length, after) => {
      const chain = emptyChain(recordOf([]));
      readChain("r", Buffer.concat([bytes.subarray(0, length), Buffer.from(after)]), chain);
      const whole =
        bytes
          .subarray(0, length + 1)
          .toString()
          .split("\n").length - 1;
      expect([chain.problems, chain.record.entries.length]).toEqual([[], whole]);
    }),
    {
      numRuns: 400,
      examples: [
        [bytes.length - 1, "\0\0\0"],
        [bytes.length - 2, ""],
      ],
    },
  );
});

test.each([
  ["its last entries gone", (path) => fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace(/(.*\n){2}$/, ""))],
  ["its last entry torn", (path) => fs.truncateSync(path, fs.statSync(path).size - 100)],
  ["nothing in it", (path) => fs.truncateSync(path, 0)],
  ["its file gone", (path) => fs.rmSync(path)],
])("a sealed record with %s is refused, and not asked again", async (_, cut) => {
  const server = await testServer();
  const folder = smallStudy(server);
  await run(folder);
  cut(pathOf(folder));
  await expect(run(folder)).rejects.toThrow(/finished record was cut short.*Restore it/s);
  expect(server.calls).toHaveLength(9);
});

/** Copies the record at call 8, and hands the copy to `meddle` at call 20. */
async function meddledWith(meddle) {
  let copy;
  const server = await testServer(({ index }) => {
    if (index === 8) copy = recordText(folder);
    if (index === 20) meddle(pathOf(folder), copy);
  });
  const folder = smallStudy(server, TEN_QUESTIONS);
  return { server, folder, running: run(folder) };
}

test.each([
  ["an earlier copy renamed over it", (path, copy) => fs.renameSync(fileWith("copy", copy), path)],
  ["the same bytes renamed over it", (path) => fs.renameSync(fileWith("copy", fs.readFileSync(path)), path)],
  ["an earlier copy written into it", (path, copy) => fs.writeFileSync(path, copy)],
  [
    "CRLF line ends written into it",
    (path) => fs.writeFileSync(path, fs.readFileSync(path, "utf8").replaceAll("\n", "\r\n")),
  ],
  ["its file removed", (path) => fs.rmSync(path)],
])("a run whose record has %s loses no call", async (_, meddle) => {
  const { server, folder, running } = await meddledWith(meddle);
  await running;
  expect([server.calls.length, verify(folder)]).toMatchObject([41, { problems: [], replies: 40 }]);
});

test("a run whose record is replaced by another stops, keeps both, and goes on once the user has chosen", async () => {
  const { server, folder, running } = await meddledWith((path, copy) =>
    fs.renameSync(fileWith("copy", copy.replace("test call", "edited")), path),
  );
  await expect(running).rejects.toThrow(/changed by something else.*record.rescued.jsonl/s);
  expect(recordText(folder)).toContain("edited");
  await expect(run(folder)).rejects.toThrow(/rename it to record.jsonl/);
  fs.renameSync(join(folder, "record.rescued.jsonl"), pathOf(folder));
  expect(repliesIn(folder)).toHaveLength(server.calls.length - 1);
  await run(folder);
  expect([server.calls.length, verify(folder).problems]).toEqual([41, []]);
});

test("with no /proc, a claim whose process id is in use is dead once its heartbeat has stopped", async () => {
  const noProc = fileWith(
    "no-proc.cjs",
    `const fs = require("node:fs"), { readFileSync } = fs;
     fs.readFileSync = (path, ...rest) => readFileSync(String(path).startsWith("/proc/") ? "/no/such/file" : path, ...rest);
     require("node:module").syncBuiltinESMExports();`,
  );
  const folder = smallStudy(await testServer());
  const claim = join(folder, "run.lock/old.json");
  fs.mkdirSync(join(folder, "run.lock"));
  fs.writeFileSync(
    claim,
    JSON.stringify({ pid: process.pid, host: hostname(), folder: fs.statSync(folder).ino, calls: 0, usd: 0 }),
  );
  const attempt = (age) => {
    fs.utimesSync(claim, Date.now() / 1000 - age, Date.now() / 1000 - age);
    return start(process.execPath, ["--require", noProc, CLI, "run", folder]);
  };
  expect((await attempt(-600)).err).toContain("Another run is at work");
  expect((await attempt(60)).code).toBe(0);
});

function released(name) {
  const folder = folderWith();
  fs.cpSync(`tests/cases/released/${name}`, folder, { recursive: true });
  return folder;
}

test("a study that the released commit wrote opens whole, with every key and figure of its JSON", () => {
  const [folder, saved] = [
    released("finished"),
    (name) => JSON.parse(fs.readFileSync(`tests/cases/released/finished-${name}.json`, "utf8")),
  ];
  const wording = [
    "about",
    "notes",
    "warnings",
    "differences",
    "readOtherwise",
    "longReasons",
    "quotes",
    "intervals",
    "comparisons",
    "votingAdds",
    "models",
    "warningCodes",
  ];
  const figures = JSON.parse(
    JSON.stringify(saved("score"), (key, value) => (wording.includes(key) ? undefined : value)),
  );
  expect(verify(folder)).toEqual(saved("verify"));
  expect(report(folder)).toMatchObject({ ...figures, notes: [expect.stringContaining("22.2%")] });
  expect(report(folder).crowds.A.warningCodes).toContain("readOtherwise");
});

test("a study frozen under the old reading of its file resumes on its frozen questions, with a warning", async () => {
  const [folder, server] = [released("unfinished"), await testServer()];
  const before = entriesOf(folder);
  editStudy(folder, ({ providers }) => (providers.test.baseUrl = server.url));
  await run(folder);
  expect(server.calls.map(({ user }) => user.split("\n")[0])).toEqual(Array(4).fill("Who travelled?"));
  expect([verify(folder).problems, entriesOf(folder).slice(0, before.length)]).toEqual([[], before]);
  expect(report(folder).notes.join()).toMatch(/reads it otherwise.*frozen questions stand/);
  expect(JSON.stringify(report(folder))).not.toContain("not-a-real-key");
});
