// Prints the question file of data/sums: node tools/scripts/make-sums.js [SEED] [COUNT] > data/sums/questions.csv
// As with the registered questions, the options come first, then the right one's place, then a sum that fits.
import { toCsv } from "../../dist/extras/question-files/table.js";
import { placeDeck } from "../../dist/lib/questions/generate.js";
import { letterAt, questionId } from "../../dist/lib/questions/question.js";
import { below, seeded, shuffled } from "../../dist/lib/random.js";

const [seed = "20261225", count = "100"] = process.argv.slice(2);
const random = seeded("sums", seed);
const twoDigits = () => 10 + below(90, random);

/** Three numbers, since two are too easy for the pilot's band: see data/sums/README.md. */
function termsOf(total) {
  for (;;) {
    const [first, second] = [twoDigits(), twoDigits()];
    const third = total - first - second;
    if (third >= 10 && third <= 99) return [first, second, third];
  }
}

function sumQuestion(place, index) {
  const chanceTotal = twoDigits() + twoDigits() + twoDigits();
  const lowest = Math.max(30, Math.min(294, chanceTotal - below(4, random)));
  const text = `What is ${termsOf(lowest + place).join(" + ")}?`;
  return [questionId(index), "sums", text, lowest, lowest + 1, lowest + 2, lowest + 3, letterAt(place)];
}

const places = shuffled(placeDeck(Number(count), random), random);
process.stdout.write(toCsv([["id", "kind", "question", "A", "B", "C", "D", "answer"], ...places.map(sumQuestion)]));
