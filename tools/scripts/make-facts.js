// Prints the question file of data/facts: node tools/scripts/make-facts.js [SEED] [COUNT] > data/facts/questions.jsonl
import assert from "node:assert";
import { range } from "../../dist/lib/lists.js";
import { letterAt, questionId } from "../../dist/lib/questions/question.js";
import { pick, seeded, shuffled } from "../../dist/lib/random.js";

const THINGS = ["key", "ring", "watch", "phone", "wallet", "ticket", "map", "coin"];
const PLACES = "drawer basket closet garage kitchen attic garden car bag box shed cellar".split(" ");

const [seed = "20261230", count = "60"] = process.argv.slice(2);
const random = seeded("facts", seed);

/** The options that these facts don't rule out. */
const leftBy = (facts, options) => options.filter((place) => !facts.some((fact) => fact.endsWith(` ${place}.`)));

// The truth's place in the list is dealt like a deck, so that no place is a better guess than another.
const deck = range(Number(count)).map((index) => index % 4);
for (const [index, truth] of shuffled(deck, random).entries()) {
  const thing = pick(THINGS, random);
  const options = shuffled(PLACES, random).slice(0, 4);
  const facts = shuffled(options.toSpliced(truth, 1), random).map((place) => `The ${thing} is not in the ${place}.`);
  assert.deepEqual(leftBy(facts, options), [options[truth]], "The facts together must settle it.");
  for (const fact of facts) assert.equal(leftBy([fact], options).length, 3, "One fact must leave three places.");
  const question = `The ${thing} is in one of these places:\n${options.map((place) => `- ${place}\n`).join("")}Where is it?`;
  console.log(
    JSON.stringify({ id: questionId(index), kind: "places", question, options, answer: letterAt(truth), facts }),
  );
}
