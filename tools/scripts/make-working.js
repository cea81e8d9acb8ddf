// Prints the question file of data/working: node tools/scripts/make-working.js [SEED] [COUNT] > data/working/questions.csv
import { toCsv } from "../../dist/extras/question-files/table.js";
import { questionId } from "../../dist/lib/questions/question.js";
import { below, seeded } from "../../dist/lib/random.js";

const [seed = "20261226", count = "100"] = process.argv.slice(2);
const random = seeded("working", seed);

const rows = Array.from({ length: Number(count) }, (_, index) => {
  const [a, b, c, d, e, f] = Array.from({ length: 6 }, () => 2 + below(19, random));
  return [questionId(index), "expressions", `What is ${a} + ${b} * ${c} + ${d} - ${e} * ${f}?`, a + b * c + d - e * f];
});
process.stdout.write(toCsv([["id", "kind", "question", "answer"], ...rows]));
