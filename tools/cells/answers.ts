// Gives each exercise in words a place for its answer: a Markdown cell between the question and its folded solution.
import { sha256 } from "../../lib/hash.js";
import type { Cell } from "../jupyter/notebook.js";

/** A folded solution with words above it. */
const SOLUTION = /(?<=\S\s*)<details>\s*<summary>\s*Solution/;

export function withAnswerPlaces(cells: Cell[]): Cell[] {
  return cells.flatMap((cell): Cell[] => {
    const fold = cell.cell_type === "markdown" ? cell.source.search(SOLUTION) : -1;
    if (fold < 0 || cell.metadata.tags?.includes("solution")) return [cell];
    const question = cell.source.slice(0, fold).trimEnd();
    // Only the question itself names its answer, and not the prose above it.
    const name = sha256(question.split("\n").at(-1) ?? "").slice(0, 8);
    return [
      { ...cell, source: question },
      { id: `answer-${name}`, cell_type: "markdown", metadata: { tags: ["answer"] }, source: "" },
      ...withAnswerPlaces([{ ...cell, id: `solution-${name}`, source: cell.source.slice(fold) }]),
    ];
  });
}
