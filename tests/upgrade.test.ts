// Half-run studies, as earlier releases wrote them. Each leans on one thing that `upgrade` knows.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openStudy, score } from "../lib/index.js";
import { verify } from "../lib/study/folder.js";
import { testServer } from "./helpers/server.js";
import { entriesOf, folderWith, recordText, run } from "./helpers/study.js";

/** Finishes a copy, which must keep its fingerprint and every stored byte. */
async function resumed(name) {
  const [folder, server] = [folderWith(), await testServer()];
  cpSync(`tests/cases/released/${name}`, folder, { recursive: true });
  const saved = JSON.parse(readFileSync(join(folder, "verify.json"), "utf8"));
  const [before, file] = [recordText(folder), join(folder, "study.yaml")];
  expect(verify(folder)).toEqual(saved);
  writeFileSync(file, readFileSync(file, "utf8").replace("http://127.0.0.1:18099/v1", server.url));
  await run(folder);
  expect(recordText(folder).startsWith(before)).toBe(true);
  expect(entriesOf(folder)[before.trim().split("\n").length]).toMatchObject({ type: "format", version: 3 });
  expect(verify(folder)).toMatchObject({ problems: [], plan: saved.plan, record: expect.any(String) });
  return { study: openStudy(folder), calls: server.calls };
}

test("a format 1 study goes on asking for the model that it froze, though its name looks like a number", async () => {
  const { calls } = await resumed("spelt");
  expect(calls.map(({ body }) => body.model)).toEqual(Array(4).fill("3.1"));
});

test("a format 2 study needs no source that it has read, and its prediction keeps the interval that it froze with", async () => {
  const { study, calls } = await resumed("reusing");
  expect(calls).toHaveLength(4);
  expect(score(study)).toMatchObject({ cost: { reused: 4 }, predictions: { P1: { judgedBy: "percentile" } } });
});

test("a secret that a format 2 plan froze is still sent, and is in no score", async () => {
  const { study, calls } = await resumed("format-2");
  expect(calls.map(({ body }) => body.auth)).toEqual(Array(6).fill("hush"));
  expect(JSON.stringify(score(study))).not.toContain("hush");
});
