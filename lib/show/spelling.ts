// Finds what a misspelt name was meant to be.
import { range } from "../lists.js";

/** How many letters must be added, dropped or changed to make one word of the other. */
function distance(one: string, other: string): number {
  let above = range(other.length + 1);
  for (const [row, letter] of [...one].entries()) {
    const here = [row + 1];
    for (const [column, theirs] of [...other].entries()) {
      const changed = (above[column] ?? 0) + Number(letter !== theirs);
      here.push(Math.min(changed, (above[column + 1] ?? 0) + 1, (here[column] ?? 0) + 1));
    }
    above = here;
  }
  return above.at(-1) ?? 0;
}

/** A sentence that offers the nearest of the names, with a space before it. It is empty where none is near. */
export function didYouMean(typed: string, names: Iterable<string>): string {
  const [nearest] = [...names]
    .map((name) => ({ name, away: distance(typed.toLowerCase(), name.toLowerCase()) }))
    .filter(({ away }) => away <= Math.min(2, typed.length / 2))
    .sort((one, other) => one.away - other.away);
  return nearest ? ` Did you mean ${nearest.name}?` : "";
}
