import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readExactly } from "../lib/debate/read-reply.js";
import { readReply } from "../lib/index.js";

const OPTIONS = ["11", "12", "13", "14"];
const cases = readFileSync("tests/cases/replies.jsonl", "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(cases)("$text gives $vote", ({ text, options, vote }) => {
  expect(readReply(text, options).vote).toBe(vote);
});

test.each([
  ["ANSWER: A careful count is needed.", null],
  ["ANSWER: A because I counted.", "A"],
  ["ANSWER: B, a second count agreed.", "B"],
  ["ANSWER: **A** or **B**", null],
  ["ANSWER: (A) and (C)", null],
  ["ANSWER: A/B", null],
  ["ANSWER: A) 11 or B) 12", null],
  ["ANSWER: 12 or 13", null],
  ["ANSWER: 12-13", null],
  ["ANSWER: 12.5", null],
  ["ANSWER: 120", null],
  ["ANSWER: 13 (B)", "B"],
  ["ANSWER: Option C", "C"],
  ["ANSWER: <letter>\nB", null],
  ["Correct answer: $\\boxed{\\text{D}}$", "D"],
  ["- **Final Answer**: `b`", "B"],
  ["**ANSWER**\nC", "C"],
  ["ＡＮＳＷＥＲ：Ｂ", "B"],
  ['{"answer": "C", "reason": "Counted."}', "C"],
  ["The answer is C. No, the answer is D.", null],
  ["The answer is not C.", null],
  ["The answer is a matter of counting.", null],
  ["Mind 2's answer is D, but my answer is B.", "B"],
  ["B is too low, I think.", null],
  ["I looked at C and D.", null],
  ["**C**", "C"],
  ["<THINK>ANSWER: A</THINK>ANSWER: D", "D"],
])("%j gives %s", (text, vote) => {
  expect(readReply(text, OPTIONS).vote).toBe(vote);
});

test("decoration never changes a vote", () => {
  const wrap = fc.constantFrom(
    ["", ""],
    ["**", "**"],
    ["(", ")"],
    ["[", "]"],
    ["$", "$"],
    ["\\boxed{", "}"],
    ["`", "`"],
    ["_", "_"],
  );
  const label = fc.constantFrom("ANSWER:", "answer：", "**Final answer:**", "## Correct Answer :", "> Answer:\n");
  fc.assert(
    fc.property(label, wrap, wrap, fc.nat(3), fc.boolean(), (lead, outer, inner, place, asCount) => {
      const value = asCount ? OPTIONS[place] : "abcd"[place];
      const text = `${lead} ${outer[0]}${inner[0]}${value}${inner[1]}${outer[1]}\r\nReason: A count.`;
      expect(readReply(text, OPTIONS)).toEqual({ vote: "ABCD"[place], reason: "A count." });
    }),
    { numRuns: 400 },
  );
});

test("any text gives an option or no vote, and a reason of one short line", () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary", maxLength: 5 }),
    fc.constantFrom("ANSWER: ", "B", "\n", " w w w w w w w w w", "</think>", "**"),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
      const { vote, reason } = readReply(pieces.join(""), OPTIONS);
      expect([null, ..."ABCD"]).toContain(vote);
      expect(reason).toMatch(/^(\S+( \S+){0,24})?$/);
    }),
    { numRuns: 400 },
  );
});

test.each([
  ["ANSWER: B\nReason: Two\nlines.", "Two lines."],
  ["ANSWER: B - **Reason:** On its line.", "On its line."],
  ["First this. Then that.\nANSWER: B", "Then that."],
  [`ANSWER: B\n${"word ".repeat(30)}`, "word ".repeat(25).trim()],
])("the reason in %j", (text, reason) => {
  expect(readReply(text, OPTIONS)).toEqual({ vote: "B", reason });
});

test("answers as text are never read as letters, and the longest option wins", () => {
  const options = ["New York", "New York City", "B cells", "-3"];
  const read = (text) => readReply(text, options, "text").vote;
  expect(
    ["ANSWER: new york city", "ANSWER: **New York**.", "ANSWER: B cells", "ANSWER: -3", "ANSWER: A"].map(read),
  ).toEqual(["B", "A", "C", "D", null]);
  expect(readReply("ANSWER: B cells", options).vote).toBe("C");
});

test("the rival reader takes only the exact form", () => {
  expect(["ANSWER: B\nWhy.", "Answer: B", "ANSWER: **B**"].map((text) => readExactly(text, OPTIONS, "letter"))).toEqual(
    ["B", null, null],
  );
});
