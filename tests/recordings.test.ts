// The shipped recordings are also format 1's fixtures: every later release must open them whole.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { verify } from "../lib/study/verify.js";
import { report, start } from "./helpers/study.js";

test.each([
  ["data/local", 4470, "38fe8c6bc6e3dc1ba7e5f49176416c451d7254761ac947734615d6fe7d0fbf53"],
  ["data/sums", 6500, "c0dbab8bc005aca0b54e692caffa2a1ffcc89f0e1eb4b75948c2cae2124b1826"],
])("%s is whole and real, and follows its frozen plan", (folder, replies, plan) => {
  const { record } = JSON.parse(readFileSync(`${folder}/seal.json`, "utf8"));
  expect(verify(folder)).toEqual({ problems: [], replies, plan, amendments: [], record });
  for (const fingerprint of [plan, record]) expect(readFileSync(`${folder}/README.md`, "utf8")).toContain(fingerprint);

  const { crowds, simulated, about, h4 } = report(folder);
  expect(simulated).toBe(false);
  expect(about).toContain("not the registered run");
  expect(h4.warnings.join()).toContain("stand-in");
  for (const { missing } of Object.values(crowds)) expect(missing.events / missing.cases).toBeLessThanOrEqual(0.05);
});

test("the sums are the ones that their script makes, with true keys in balanced places", async () => {
  const { out } = await start(process.execPath, [resolve("scripts/make-sums.js")]);
  expect(out).toBe(readFileSync("data/sums/questions.csv", "utf8").replaceAll("\r\n", "\n"));
  const rows = out
    .trim()
    .split("\n")
    .slice(1)
    .map((row) => row.split(","));
  for (const [, , question, ...rest] of rows) {
    const sum = question.match(/\d+/g).reduce((total, term) => total + Number(term), 0);
    expect(Number(rest["ABCD".indexOf(rest[4])])).toBe(sum);
  }
  expect([..."ABCD"].map((letter) => rows.filter((row) => row[7] === letter).length)).toEqual([25, 25, 25, 25]);
});
