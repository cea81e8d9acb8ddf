import { join } from "node:path";
import { expect, test } from "vitest";
import { score } from "../lib/index.js";
import { powerCells, powerGrid } from "../lib/simulation/power.js";
import { simulate } from "../lib/simulation/votes.js";
import { crowds, fileWith, folderWith, report } from "./helpers/study.js";

const scoreOf = (traits) => score(simulate({ questions: 2000, ...traits })).crowds.A;

test("coupling raises agreement and not accuracy, and insight helps only where errors differ", () => {
  const [free, bound] = [scoreOf({ coupling: 0 }), scoreOf({ coupling: 1 })];
  expect(bound.h1.share - free.h1.share).toBeGreaterThan(0.6);
  expect(Math.abs(bound.h2.d)).toBeLessThan(0.02);
  expect(scoreOf({ insight: 0.4 }).h2.low).toBeGreaterThan(0.1);
  expect(scoreOf({ insight: 0.4, sharedError: 1 }).h2.d).toBe(0);
});

test("the kept power grid is what today's simulation and scorer give", () => {
  expect(powerGrid()).toEqual(
    expect.arrayContaining([...powerCells("coupling", 0.25, 50), ...powerCells("insight", 0.05, 50)]),
  );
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
