// Minds that all favour one letter agree without talking. This counts each model's letters in its first round.
import { at, groupBy } from "../../lists.js";
import { withoutPath } from "../../study/sources.js";
import type { CrowdPolls } from "../polls.js";

/** By model, or by mind where models are not known, and then by letter. */
export type LetterShares = Record<string, Record<string, number>>;

/** Answers that are not letters have no such shares. */
export function letterShares({ polls }: CrowdPolls): LetterShares {
  const cast = polls
    .filter(({ truth }) => /^[A-J]$/.test(truth))
    .flatMap(({ minds, models, votes }) =>
      minds.map((mind, seat) => ({ mind, model: models[seat], letter: at(votes, 0)[seat] ?? "" })),
    )
    .filter(({ letter }) => letter);
  const byModel = groupBy(cast, ({ mind, model }) => (model === undefined ? `mind ${mind}` : withoutPath(model)));
  const shares = [...byModel].map(([model, own]) => {
    const letters = [...groupBy(own.map(({ letter }) => letter).sort(), String)];
    return [model, Object.fromEntries(letters.map(([letter, { length }]) => [letter, length / own.length]))] as const;
  });
  return Object.fromEntries(shares);
}
