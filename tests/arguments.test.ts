// What a script gives to the library is checked, as what a file gives is.
import fc from "fast-check";
import { expect, test } from "vitest";
import * as library from "../extras/index.js";
import { votesCsv } from "../tools/site/csv.js";
import { fileWith } from "./helpers/study.js";

const { CrowdsError, crowdScore, openStudy, pollsOf, power, readVotes, reportOn, score, simulate } = library;
const vote = (fields) => ({ crowd: "A", question: "q", round: 0, mind: 1, answer: "B", truth: "B", ...fields });

test.each([
  [[...simulate({ seed: 1 }), ...simulate({ seed: 2 })], /row 1617: .*row 17\./],
  [[...simulate(), ...simulate()], /row 1601: mind 1 of crowd A already voted.*`run`/],
  [[vote({ answer: undefined, vote: "B" })], /none of the rows has: answer/],
  [[vote(), vote({ mind: 2, round: 0.5 })], /row 2: the round must be a whole number/],
  [[vote({ answer: { vote: "B" } })], /row 1: the answer must be text or a number/],
  [[vote({ answer: 1 })], /row 1: the answer "1" is of another kind/],
  [[vote(), null], /row 2: null is no vote/],
  [[{ crowd: "A", question: {}, answers: [] }], /votesOf\(debates\)/],
])("bad rows %# are refused wherever they are taken", (rows, message) => {
  for (const take of [score, power, pollsOf, (mine) => reportOn({ mine })]) expect(() => take(rows)).toThrow(message);
});

test("a script's spellings of one answer are one vote, and its rows are left as they were", () => {
  const letters = [vote({ answer: "b" }), vote({ mind: 2, answer: "(B)" }), vote({ mind: 3, answer: undefined })];
  const numbers = [vote({ answer: 7, truth: "7" }), vote({ mind: 2, answer: "7.0", truth: 7 })];
  for (const rows of [letters, numbers])
    expect(score(Object.freeze(rows.map(Object.freeze))).crowds.A).toMatchObject({ accuracy: [1], unanimity: [1] });
  expect(pollsOf(letters)).toMatchObject([{ minds: [1, 2, 3], votes: [["B", "B", null]] }]);
});

test("rows score as the file that holds them does", () => {
  const answers = fc.array(fc.constantFrom("a", "A", "(b)", " C ", "NA", "", null), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(answers, (given) => {
      const rows = given.map((answer, index) =>
        vote({ question: `q${index % 2}`, mind: `${index % 3}`, round: Math.floor(index / 6), answer, options: 4 }),
      );
      expect(pollsOf(rows)).toEqual(pollsOf(readVotes(fileWith("v.csv", votesCsv(rows)))));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("rows from a file are checked again once a script has changed them", () => {
  const rows = readVotes(fileWith("v.csv", votesCsv([vote()])));
  rows.push(rows[0]);
  expect(() => score(rows)).toThrow(/already voted/);
});

/** These take a value of any kind. */
const TAKE_ANYTHING = ["CrowdsError", "check", "exercise", "folded", "say", "seeded", "show"];

test.each(Object.keys(library).filter((name) => library[name] instanceof Function && !TAKE_ANYTHING.includes(name)))(
  "%s says when it is given the wrong kind of thing",
  async (name) => {
    const outcome = async (value) => library[name](value);
    const study = openStudy("tests/cases/released/finished");
    await expect(outcome(Promise.resolve(study))).rejects.toThrow(CrowdsError);
    for (const value of [undefined, null, "mine", 7, {}, [1, 2], [{}], study, score(study), simulate({ questions: 1 })])
      await outcome(value).catch((error) => expect(error, error.stack).toBeInstanceOf(CrowdsError));
  },
);

test.each([
  [() => score("mine"), 'score takes a study from openStudy, or a list of votes, not the text "mine".'],
  [() => library.votesOf(Promise.resolve([])), /not a promise. Write await/],
  [() => library.talkGrid(undefined), "talkGrid takes a debate, not undefined."],
  [() => library.readReply("ANSWER: 7", "number"), /readReply takes the options' texts/],
  [() => library.isUnanimous([vote(), vote()]), /one round's answers/],
  [() => crowdScore(["7"], 7), /truth is text, not 7/],
])("the message %# names what was wanted", (call, message) => {
  expect(call).toThrow(message);
});

test("every function that takes options refuses one that it doesn't know", async () => {
  const study = openStudy("tests/cases/released/finished");
  const [question] = study.questions;
  const calls = {
    runDebates: (odd) => [study, odd],
    runPilot: (odd) => [study, odd],
    debate: (odd) => [question, () => "A", odd],
    promptFor: (odd) => [study, question, 1, [], odd],
    messagesFor: (odd) => [study, { crowd: "A", question: question.id, round: 0, seat: 1, ...odd }],
    generateQuestions: (odd) => [{ seed: 1, count: 1, words: 5, numbers: 5, ...odd }],
    simulate: (odd) => [odd],
    simulateDebates: (odd) => [study, "A", () => undefined, odd],
    readVotes: (odd) => ["tests/cases/vote-files/plain.csv", odd],
    score: (odd) => [study, odd],
    power: (odd) => [study, odd],
    reportOn: (odd) => [{ study }, odd],
  };
  for (const [name, given] of Object.entries(calls))
    await expect(async () => library[name](...given({ limt: 5 })), name).rejects.toThrow(/limt/);
  await expect(library.debate(question, () => "A", { order: "reversed" })).rejects.toThrow(/order/);
  await expect(library.runDebates(study, { live: "false" })).rejects.toThrow(/true or false/);
});

test.each(["local", "sums"])("no cell can change the questions of %s", (name) => {
  const study = openStudy(name);
  const before = structuredClone(study.questions);
  expect(() => (study.questions[0].answer = "Z")).toThrow();
  expect(() => study.questions[0].options.reverse()).toThrow();
  study.questions.length = 0;
  expect(study.questions).toEqual(before);
});
