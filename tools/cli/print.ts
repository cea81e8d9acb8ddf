// What the commands print.
import { at, texts } from "../../lib/lists.js";
import { plain } from "../../lib/phrases.js";

export type Json = { json?: boolean };

export function print(output: string): void {
  process.stdout.write(`${plain(output)}\n`);
}

/** JSON escapes most control characters itself, and `plain` writes the rest as JSON escapes too. */
export function printEither<T>(json: boolean | undefined, value: T, asText: (value: T) => string): void {
  print(json ? JSON.stringify(value, null, 2) : asText(value));
}

export function paragraphs(...all: string[][]): string {
  return texts(...all.map((lines) => lines.join("\n"))).join("\n\n");
}

/** Words read best from the left. Figures, which follow the first column, read best from the right. */
export function aligned(rows: string[][], pad: "padEnd" | "padStart" = "padEnd"): string[] {
  const widths = at(rows, 0).map((_, column) => Math.max(...rows.map((row) => at(row, column).length)));
  const padded = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : pad](at(widths, column));
  return rows.map((row) => row.map(padded).join("  ").trimEnd());
}
