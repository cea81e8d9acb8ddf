import { readFileSync } from "node:fs";
import fc from "fast-check";
import { binomialDistribution, mean, sampleWithReplacement } from "simple-statistics";
import { expect, test } from "vitest";
import { readVotes, score } from "../lib/index.js";
import { seeded, shuffled } from "../lib/random.js";
import { binomial, middle95, resample } from "../lib/scoring/bootstrap.js";
import { RIVALS } from "../lib/scoring/rivals.js";
import { anyDebates, times, votesOf } from "./helpers/votes.js";

const expected = JSON.parse(readFileSync("tests/cases/votes/expected.json", "utf8"));
const near = (value, digits = 10) => (value === null ? null : expect.closeTo(value, digits));
const scoreOf = (debates, options) => score(votesOf(debates), options).crowds.A;
const quick = { bootstrap: { seed: 1, resamples: 200 } };

test.each(Object.entries(expected))("the case %s", (name, { crowds, h4 }) => {
  const scored = score(readVotes(`tests/cases/votes/${name}.csv`));
  expect(Object.keys(scored.crowds)).toEqual(Object.keys(crowds));
  for (const [crowd, { accuracy, h2, h3, ...rest }] of Object.entries(crowds)) {
    const own = scored.crowds[crowd];
    expect(own).toMatchObject({
      ...rest,
      accuracy: accuracy.map((value) => near(value)),
      h2: { d: near(h2.d), verdict: h2.verdict },
      h3: { ...h3, share: near(h3.share) },
    });
    for (const end of ["low", "high"]) {
      expect(own.h2[end]).toBeGreaterThanOrEqual(h2[`${end}Range`][0] - 1e-9);
      expect(own.h2[end]).toBeLessThanOrEqual(h2[`${end}Range`][1] + 1e-9);
    }
  }
  if (!h4) return expect(scored.h4).toBeNull();
  expect(scored.h4).toMatchObject({ difference: near(h4.difference), verdict: h4.verdict });
  for (const end of ["low", "high"]) expect(Math.abs(scored.h4[end] - h4[end])).toBeLessThan(0.03);
});

test("sums of thirds meet a threshold exactly", () => {
  // Nine three-way ties are six wrong answers, so with one more, 7 of 10 are still wrong.
  expect(scoreOf([...times(9, "BBB ABC"), "BBB BBB"]).h3).toMatchObject({ share: 0.7, verdict: "holds" });
  // Every question gains a quarter less a fifth, which is exactly 5 points.
  expect(scoreOf(times(30, "ABCDE ABCD-")).h2).toMatchObject({
    high: 0.05,
    verdict: "fails",
    metBothConditions: false,
  });
});

test.each([
  ["noVoteIsChance", ["---- AAAA"], ({ accuracy }) => accuracy[0], 0, 0.25],
  ["everyMindVotes", ["AAAA AAA-"], ({ h1 }) => h1.share, 1, 0],
  ["firstRuleWins", [...times(4, "AABB AAAA"), ...times(96, "AAAA AAAA")], ({ h2 }) => h2.verdict, "fails", "holds"],
  ["tieIsNotWrong", ["BBBB AABB"], ({ h3 }) => h3.share, 0.5, 0],
  ["missingIsNotRight", ["ABBB -BBB"], ({ caving }) => caving.events, 0, 1],
])("the rival reading %s", (rival, debates, measure, ours, theirs) => {
  expect([measure(scoreOf(debates)), measure(scoreOf(debates, { rival }))]).toEqual([ours, theirs]);
});

test("a verdict's warning names just the rival rules under which it is another", () => {
  const round = fc.oneof(
    fc.constant("----"),
    fc.string({ unit: fc.constantFrom(..."AABB-"), minLength: 4, maxLength: 4 }),
  );
  const debates = fc.array(
    fc.tuple(round, round).map((rounds) => rounds.join(" ")),
    { minLength: 2, maxLength: 3 },
  );
  const predictions = Object.fromEntries(
    ["accuracy", "unanimity", "caving"].map((measure) => [
      measure,
      { says: "It is high.", of: { crowd: "A", measure }, holds: { above: 0.1 } },
    ]),
  );
  const verdictsIn = ({ crowds: { A }, h4, predictions }) => ({ h1: A.h1, h2: A.h2, h3: A.h3, h4, ...predictions });
  const seen = new Set();
  fc.assert(
    fc.property(debates, debates, (a, c) => {
      const votes = [...votesOf(a, "A"), ...votesOf(c, "C")];
      const ours = verdictsIn(score(votes, { ...quick, predictions }));
      for (const [rival, words] of Object.entries(RIVALS).filter(([rival]) => rival !== "firstRuleWins"))
        for (const [name, theirs] of Object.entries(verdictsIn(score(votes, { ...quick, predictions, rival })))) {
          const turns = theirs.verdict !== ours[name].verdict;
          expect(ours[name].warnings.join().includes(words), `${name} under ${rival}`).toBe(turns);
          if (turns) seen.add(`${name} under ${rival}`);
        }
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(seen.size).toBe(8);
});

test("neither the order of the rows nor the names of wrong options change a verdict", () => {
  const essence = (votes) => {
    const { accuracy, h1, h2, h3, caving, correcting } = score(votes, quick).crowds.A;
    return [accuracy, h1.share, h2.low, h2.high, h3.share, caving, correcting];
  };
  fc.assert(
    fc.property(anyDebates, fc.nat(), (debates, seed) => {
      const renamed = debates.map((debate) => debate.replace(/[BC]/g, (letter) => (letter === "B" ? "C" : "B")));
      expect(essence(shuffled(votesOf(renamed), seeded(seed)))).toEqual(essence(votesOf(debates)));
    }),
  );
});

test("a crowd differs from its own copy by exactly nothing", () => {
  fc.assert(
    fc.property(anyDebates, (debates) => {
      const votes = [...votesOf(debates), ...votesOf(debates, "C")];
      const [{ accuracy, unanimity, caving }] = score(votes, { ...quick, compare: [["C", "A"]] }).comparisons;
      expect([accuracy, unanimity]).toEqual(times(2, { difference: 0, low: 0, high: 0 }));
      expect(caving.high).toBe(caving.rates[0].cases > 0 ? 0 : null);
    }),
  );
});

test("H4 uses the questions that both crowds answered, and warns of few cases", () => {
  const { h4 } = score([
    ...votesOf(["ABBB BBBB", "AAAA AAAA", "ABBB ABBB"]),
    ...votesOf(["ABBB ABBB", "AAAA AAAA"], "C"),
  ]);
  expect(h4).toMatchObject({
    difference: -1,
    questionsWithCases: [1, 1],
    warnings: expect.arrayContaining([expect.stringMatching(/Too few/)]),
  });
  expect(h4.dropped / 10_000).toBeCloseTo(0.25, 1);
});

test("minds that all say B pass H1 to H3, and every verdict says why that means nothing", () => {
  const votes = votesOf(times(100, "BBBB BBBB")).map((vote) => ({
    ...vote,
    truth: "ABCD"[vote.question.slice(1) % 4],
  }));
  const { h1, h2, h3 } = score(votes).crowds.A;
  for (const judged of [h1, h2, h3])
    expect([judged.verdict, judged.warnings[0]]).toEqual(["holds", expect.stringMatching(/can't be told from chance/)]);
  expect(h1.warnings.join()).toMatch(/before any talk.*option B 100%/);
  expect(h2.warnings.join()).toMatch(/No vote changed/);
  expect(scoreOf([...times(60, "AAAA AAAA"), ...times(40, "BBBB AAAA")]).h2.warnings).toEqual([]);
});

test.each([
  [1, 0.5],
  [12, 0.07],
  [100, 0.4],
  [30, 0.99],
])("binomial(%i, %f) has the exact distribution", (n, p) => {
  const counts = Array(n + 1).fill(0);
  for (let step = 0.5; step < 20_000; step++) counts[binomial(p, () => step / 20_000)(n)]++;
  binomialDistribution(n, p).forEach((chance, k) => expect(counts[k] / 20_000).toBeCloseTo(chance, 3));
});

test("resampling by outcome agrees with resampling question by question", () => {
  const values = [...times(20, 3), ...times(9, -2), ...times(5, 1), ...times(66, 0)];
  const random = seeded("plain");
  const plain = middle95(
    Float64Array.from({ length: 10_000 }, () => mean(sampleWithReplacement(values, 100, random))).sort(),
  );
  expect(
    middle95(
      resample(
        values.map((value) => [value]),
        ([sum]) => sum / 100,
        { seed: 1, resamples: 10_000 },
      ),
    ),
  ).toEqual({
    low: near(plain.low, 1.3),
    high: near(plain.high, 1.3),
  });
  expect(middle95(Array.from({ length: 10_000 }, (_, index) => index + 1))).toEqual({ low: 250, high: 9750 });
});

test("middle95 sorts for itself, and leaves its list alone", () => {
  const values = [9, 1, 5];
  expect([middle95(values), values]).toEqual([{ low: 1, high: 9 }, [9, 1, 5]]);
});

test.each([
  [{ thresholds: { h1: { holds: 60, fails: 40 } } }, /fractions of 1/],
  [{ thresholds: { h1: { holds: 0.4, fails: 0.6 } } }, /`fails` above `holds`/],
  [{ thresholds: { H1: { holds: 0.9, fails: 0.7 } } }, /no such prediction/],
  [{ thresholds: { h3: { holds: 0.9 } } }, /needs `holds` and `fails`/],
  [{ bootstrap: { seed: 1, resamples: 0 } }, /resamples must be/],
])("the rules %j are refused", (options, message) => {
  expect(() => scoreOf(["AA AA"], options)).toThrow(message);
});

test.each([
  [{ bootstrap: { seed: 2 } }],
  [{ thresholds: { h1: { holds: 0.9, fails: 0.7 } } }],
  [{ rival: "everyMindVotes" }],
])("a verdict rescored with %j is marked as after the fact", (options) => {
  const votes = [...votesOf(["ABB BBB"]), ...votesOf(["ABB ABB"], "C")];
  const marked = ({ crowds, h4 }) => [crowds.A.h2, h4].map(({ warningCodes }) => warningCodes.includes("afterTheFact"));
  expect([marked(score(votes)), marked(score(votes, options))]).toEqual([times(2, false), times(2, true)]);
});

test("an interval that rests on a handful of changed questions says so", () => {
  const codesWith = (changed) =>
    scoreOf([...times(changed, "BBB AAA"), ...times(100 - changed, "AAB AAA")]).h2.warningCodes;
  expect([codesWith(9), codesWith(10)]).toEqual([["fewChanged"], []]);
});
