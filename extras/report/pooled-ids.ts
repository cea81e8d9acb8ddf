// Pooled runs may have different questions under one id. Each then gets an id of its own, such as "q001 (2)".
import { ensure } from "../../lib/lists.js";
import type { Question } from "../../lib/questions/question.js";

/** Other seeds, and pilots that decide otherwise, draw other questions under the same ids. Those get ids of their own. */
export function idGiver(): (question: Question) => string {
  const textsById = new Map<string, string[]>();
  return ({ id, text }) => {
    const known = ensure(textsById, id, () => []);
    if (!known.includes(text)) known.push(text);
    return known.indexOf(text) === 0 ? id : `${id} (${known.indexOf(text) + 1})`;
  };
}

/** The id that a pool's question has in its own study. */
export function idInStudy(id: string): string {
  return id.replace(/ \(\d+\)$/, "");
}
