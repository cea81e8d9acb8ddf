// Every answer of a study, as a CSV file.
import { toCsv } from "../../lib/questions/files/table.js";
import type { Study } from "../../lib/study/study.js";
import { answersOf, type AnswerRow } from "../../lib/study/subject.js";
import { BYTE_ORDER_MARK } from "./downloads.js";

type Column = Exclude<keyof AnswerRow, "asked">;

const ANSWER_COLUMNS: Column[] = [
  ...(["crowd", "question", "round", "mind", "answer", "truth", "role", "simulated", "options"] as const),
  ...(["model", "kind", "reason", "finish", "inputTokens", "outputTokens", "borrowed"] as const),
];

const ROWS_IN_A_PIECE = 1000;

/** TRUE and FALSE are read as such by both pandas and R. */
export function* answersCsv(study: Study): Generator<string> {
  const cell = (value: AnswerRow[Column]): string | number =>
    typeof value === "boolean" ? String(value).toUpperCase() : (value ?? "");
  const answers = answersOf(study);
  yield BYTE_ORDER_MARK + toCsv([ANSWER_COLUMNS]);
  for (let start = 0; start < answers.length; start += ROWS_IN_A_PIECE)
    yield toCsv(
      answers.slice(start, start + ROWS_IN_A_PIECE).map((row) => ANSWER_COLUMNS.map((name) => cell(row[name]))),
    );
}
