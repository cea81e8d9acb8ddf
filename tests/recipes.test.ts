// The protocols in docs/own-study.md, and the lone call, each run as a script against a test server, through a kill -9.
import { transformSync } from "esbuild";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../extras/verify/verify.js";
import { testServer } from "./helpers/server.js";
import { entriesOf, folderWith, report, start } from "./helpers/study.js";

const blocksIn = (page) =>
  [...readFileSync(`docs/${page}.md`, "utf8").matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
const [judged, declared, ...others] = blocksIn("own-study");
const sweep = others.pop();
const definitions = [judged, ...others].join("\n");
const row = (n) =>
  JSON.stringify({ question: `Q${n}?`, options: ["w", "x", "y", "z"], answer: "ABCD"[n], facts: ["a", "b", "c"] });

function homeWith(files) {
  const home = folderWith({
    "package.json": '{ "type": "module" }',
    "q.jsonl": [0, 1, 2, 3].map(row).join("\n"),
    ...files,
  });
  mkdirSync(join(home, "node_modules"));
  symlinkSync(resolve("."), join(home, "node_modules/crowds-of-minds"), "junction");
  return home;
}

/** The script is killed as the server gets the call `fatal`, and is then run again. */
async function throughKill(code, fatal) {
  const running = [];
  const server = await testServer(({ index }) =>
    index === fatal ? (running[0].child.kill("SIGKILL"), "handled") : undefined,
  );
  const local = code
    .replace("questions: {", `providers: { ollama: { baseUrl: "${server.url}" } }, questions: {`)
    .replace('"llama3.2" }, {', `"one", baseUrl: "${server.url}" }, {`);
  const home = homeWith({ "mine.js": transformSync(local, { loader: "ts" }).code });
  running.push(start(process.execPath, ["mine.js"], { cwd: home }));
  expect((await running[0]).code).toBe(null);
  const { code: exit, err } = await start(process.execPath, ["mine.js"], { cwd: home });
  expect(exit, err).toBe(0);
  return { home, calls: server.calls.length };
}

test("the recipes pass the strict type checker, and each protocol has under 15 lines", async () => {
  const home = homeWith({ "all.ts": [definitions, declared, sweep].join("\n") });
  const options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "--target", "es2023", "all.ts"];
  expect(
    (await start(process.execPath, [resolve("node_modules/typescript/bin/tsc"), ...options], { cwd: home })).out,
  ).toBe("");
  expect([judged, ...others].map((code) => code.trim().split("\n").length < 15)).toEqual(Array(6).fill(true));
});

test.each([
  ["judged", { calls: 7, decision: {} }],
  ["inSequence", { calls: 6, rounds: [0, 1] }],
  ["splitFacts", { calls: 6 }],
  ["weighted", { calls: 3, decision: {} }],
  ["untilAgreed", { minds: 3 }],
  ["linked(0.5)", { calls: 9 }],
])("%s loses only the call in flight", async (name, scored) => {
  const { home, calls } = await throughKill(
    definitions + declared.replace("protocol: judged", `protocol: ${name}`),
    17,
  );
  expect(verify(join(home, "judged"))).toMatchObject({ problems: [], replies: calls - 2, record: expect.any(String) });
  expect(report(join(home, "judged")).crowds.own).toMatchObject(scored);
});

test("so does the sweep", async () => {
  const { home, calls } = await throughKill(definitions + declared.split("const study")[0] + sweep, 40);
  expect([calls, verify(join(home, "sweep")).problems]).toEqual([4 * (12 + 3 * 6) + 2, []]);
});

test("so does a lone call", async () => {
  const { home, calls } = await throughKill(blocksIn("library")[0], 1);
  expect([calls, entriesOf(join(home, "replies")).flatMap(({ mind }) => mind ?? [])]).toEqual([3, [1, 2]]);
});
