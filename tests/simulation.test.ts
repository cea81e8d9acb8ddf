import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { plurality, pollsOf, score, simulate } from "../extras/index.js";
import { coverageCell } from "../tools/scripts/make-power.js";
import { crowds, fileWith, folderWith, report } from "./helpers/study.js";

const scoreOf = (traits) => score(simulate({ questions: 2000, ...traits })).crowds.A;

test("coupling raises agreement and not accuracy, and insight helps only where errors differ", () => {
  const [free, bound] = [scoreOf({ coupling: 0 }), scoreOf({ coupling: 1 })];
  expect(bound.h1.share - free.h1.share).toBeGreaterThan(0.6);
  expect(Math.abs(bound.h2.d)).toBeLessThan(0.02);
  expect(scoreOf({ insight: 0.4 }).h2.low).toBeGreaterThan(0.1);
  expect(scoreOf({ insight: 0.4, sharedError: 1 }).h2.d).toBe(0);
});

test("only minds that may try afresh can overturn their leader", () => {
  const overturned = (traits) =>
    pollsOf(simulate({ questions: 500, ...traits })).filter(
      ({ votes }) => ![null, plurality(votes[3])].includes(plurality(votes[0])),
    );
  expect(overturned({})).toEqual([]);
  expect(simulate({ afresh: 0 })).toEqual(simulate());
  expect(overturned({ afresh: 0.3 }).length).toBeGreaterThan(20);
  expect(() => simulate({ skill: 60 })).toThrow(/skill: must be a number from 0 to 1/);
});

test("the kept check of the intervals is what today's simulation and scorer give", () => {
  const { coverage } = JSON.parse(readFileSync("data/power.json", "utf8"));
  expect(coverage).toContainEqual(coverageCell("a difference: 5% gain, and none lose", 30));
  expect(coverage.filter(({ sound }) => sound < 0.92)).toEqual([]);
});

test("a new study runs at once on simulated minds, and every output says so", async () => {
  const folder = join(folderWith(), "study");
  await crowds(["init", folder]);
  for (const command of ["estimate", "run", "score", "verify", "votes"]) {
    expect(await crowds([command, folder])).toMatchObject({ code: 0, out: expect.stringMatching(/simulated/i) });
  }
  const exported = report(fileWith("votes.csv", (await crowds(["votes", folder])).out));
  expect([exported.simulated, exported.h4.warnings[0], exported.crowds.A.h1.warnings[0]]).toEqual([
    true,
    expect.stringMatching(/^Simulated/),
    expect.stringMatching(/^Simulated/),
  ]);
});
