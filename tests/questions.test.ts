import fc from "fast-check";
import { expect, test } from "vitest";
import { generateQuestions } from "../extras/index.js";
import { fingerprint } from "../lib/hash.js";
import { decideSizes } from "../lib/questions/pilot.js";
import { WORDS } from "../lib/questions/words.js";
import { crowds } from "./helpers/study.js";

const size = fc.oneof(fc.constant(4), fc.integer({ min: 4, max: 130 }));
const settings = fc.record({ seed: fc.nat(), count: fc.integer({ min: 1, max: 30 }), words: size, numbers: size });

test("every key is the true count, among four counts in a row", () => {
  fc.assert(
    fc.property(settings, (given) => {
      for (const { kind, text, options, answer } of generateQuestions(given)) {
        const [ask, body] = text.split("\n\n");
        const items = body.split(kind === "letters" ? " " : ", ");
        const letter = /"(.)"/.exec(ask)?.[1];
        const count = letter
          ? [...body].filter((one) => one === letter).length
          : items.filter((one) => one % 7 === 0).length;
        expect(options["ABCD".indexOf(answer)]).toBe(String(count));
        expect(options.map((option) => option - options[0])).toEqual([0, 1, 2, 3]);
        expect(Number(options[0])).toBeGreaterThanOrEqual(0);
        expect(items).toHaveLength(letter ? given.words : given.numbers);
        if (letter) expect(/[e-z]/.test(letter) && items.every((word) => WORDS.includes(word))).toBe(true);
        else expect(new Set(items.filter((number) => number >= 100 && number <= 9999)).size).toBe(given.numbers);
      }
    }),
  );
});

test("places are balanced to within one, overall and in each kind", () => {
  fc.assert(
    fc.property(settings, (given) => {
      const all = generateQuestions(given);
      for (const kinds of [["letters"], ["sevens"], ["letters", "sevens"]]) {
        const totals = [..."ABCD"].map(
          (place) => all.filter(({ kind, answer }) => kinds.includes(kind) && answer === place).length,
        );
        expect(Math.max(...totals) - Math.min(...totals)).toBeLessThanOrEqual(1);
      }
    }),
  );
});

test("the option nearest the usual count is right only by chance", () => {
  const sevens = generateQuestions({ seed: 3, count: 6000, words: 4, numbers: 40 }).filter(({ numbers }) => numbers);
  const nearest = (options) => options.toSorted((one, other) => Math.abs(one - 40 / 7) - Math.abs(other - 40 / 7))[0];
  const right = sevens.filter(({ options, answer }) => nearest(options) === options["ABCD".indexOf(answer)]);
  expect(Math.abs(right.length / sevens.length - 0.25)).toBeLessThan(0.025);
});

test("the registered seed gives the questions that it always has", () => {
  expect(fingerprint(generateQuestions({ seed: 20261001, count: 100, words: 60, numbers: 40 }))).toMatchInlineSnapshot(
    `"2cea5ceea6004eac2964d47e60d854be38d43cac372288c50debded593e94bd8"`,
  );
});

test.each([
  [9, 20, "keep", 60, 40],
  [15, 20, "keep", 60, 40],
  [31, 70, "halve", 30, 20],
  [53, 70, "double", 120, 80],
])("the pilot with %i of %i right says %s", (right, answers, change, words, numbers) => {
  expect(decideSizes(right, answers)).toMatchObject({ change, words, numbers });
});

test("`crowds questions` prints JSON, and refuses a size under 4", async () => {
  const { out } = await crowds("questions --seed 9 --count 3 --words 4 --numbers 5 --json".split(" "));
  expect(JSON.parse(out)).toEqual(generateQuestions({ seed: 9, count: 3, words: 4, numbers: 5 }));
  expect(await crowds(["questions", "--words", "3"])).toMatchObject({
    code: 1,
    out: "",
    err: "The questions' settings: words: must be a whole number from 4 to 2000.\n",
  });
});
