// What went wrong in a cell, where, and what to try. It goes by an error's class, since each engine has its own words.
import { CrowdsError, messageOf } from "../../lib/errors.js";
import { didYouMean } from "../../lib/show/spelling.js";

/** Cells and lines count from 1. */
export interface Place {
  cell: number;
  line: number;
}

export interface Problem {
  words: string;
  /** The cell that was running, and then any other whose function it had called. */
  places: Place[];
}

export interface Names {
  /** Those that the code uses. */
  used: Set<string>;
  declared: Set<string>;
  /** By module, those that it could import. */
  importable: Record<string, object>;
}

function unknownName(message: string, { used, declared, importable }: Names): string {
  const name = message.match(/[\p{L}\p{N}_$]+/gu)?.find((word) => used.has(word) && !declared.has(word));
  if (!name) return `A name here has no value. (${message})`;
  const [from] = Object.entries(importable).find(([, exports]) => name in exports) ?? [];
  if (from) return `Nothing is named ${name} yet. Import it first: import { ${name} } from "${from}";`;
  const cure = didYouMean(name, declared) || " Check the spelling, or declare it in this cell or above.";
  return `Nothing is named ${name}.${cure}`;
}

function wordsFor(error: unknown, names: Names): string {
  const message = messageOf(error);
  if (error instanceof CrowdsError) return message;
  if (error instanceof ReferenceError) return unknownName(message, names);
  if (error instanceof TypeError)
    return (
      "A value here is missing, or is not the kind that the code takes it for. " +
      `Check each name, field and index, and print the value with console.log. (${message})`
    );
  return `The cell stopped with an error: ${message}`;
}

/** `statement` is where the running statement begins. A stack, where the engine gives one, has the very line. */
export function problemOf(error: unknown, statement: Place, names: Names): Problem {
  const stack = error instanceof Error ? (error.stack ?? "") : "";
  const frames = [...stack.matchAll(/\bcell-(\d+):(\d+)/g)].map(([, cell, line]) => ({
    cell: Number(cell),
    line: Number(line),
  }));
  const own = frames.find(({ cell }) => cell === statement.cell) ?? statement;
  const called = frames.slice(0, 1).filter(({ cell }) => cell !== statement.cell);
  return { words: wordsFor(error, names), places: [own, ...called] };
}

/** For an error from `compiled`. */
export function unreadable(error: unknown, cell: number): Problem {
  const { loc } = error as { loc?: { line: number } };
  const detail = messageOf(error).replace(/ \(\d+:\d+\)$/, "");
  const words = `This can't be read. Look for a missing bracket, quote or comma, or a name declared twice. (${detail})`;
  return { words, places: [{ cell, line: loc?.line ?? 1 }] };
}
