// Every answer of a study, as a CSV file.
import type { Notes } from "../../lib/debate/protocol.js";
import { toCsv } from "../../lib/questions/files/table.js";
import type { Study } from "../../lib/study/study.js";
import { answersOf } from "../../lib/study/subject.js";
import { BYTE_ORDER_MARK } from "./downloads.js";

const ANSWER_COLUMNS = [
  ...(["crowd", "question", "round", "mind", "answer", "truth", "role", "simulated", "options"] as const),
  ...(["model", "kind", "reason", "finish", "inputTokens", "outputTokens", "borrowed"] as const),
];

const ROWS_IN_A_PIECE = 1000;

/** TRUE and FALSE are read as such by both pandas and R. */
export function* answersCsv(study: Study): Generator<string> {
  const cell = (value: Notes[string] | undefined): string | number =>
    typeof value === "boolean" ? String(value).toUpperCase() : (value ?? "");
  const answers = answersOf(study);
  // Notes, and marks such as `carried`, follow the columns that every study has.
  const names = new Set<string>(ANSWER_COLUMNS);
  for (const row of answers) for (const name of Object.keys(row)) if (name !== "text") names.add(name);
  const columns = [...names];
  yield BYTE_ORDER_MARK + toCsv([columns]);
  for (let start = 0; start < answers.length; start += ROWS_IN_A_PIECE)
    yield toCsv(
      answers
        .slice(start, start + ROWS_IN_A_PIECE)
        .map((row) => columns.map((name) => cell(row[name] as Notes[string]))),
    );
}
