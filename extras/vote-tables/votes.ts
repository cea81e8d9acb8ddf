// From a file's text to votes, whether it is a table of votes, a table of replies or a debate log.
import type { Vote } from "../../lib/debate/votes.js";
import { CrowdsError } from "../../lib/errors.js";
import { integer, oneOf, readGiven, settingsObject } from "../../lib/schemas.js";
import { answerPattern } from "../free-text/pattern.js";
import { isJson, jsonItems } from "../question-files/json.js";
import { impliedOptions, votesInCsv } from "./csv.js";
import { rowsIn } from "./logs.js";
import { checkedLists, votesInRows, type TableOptions } from "./rows.js";
import { STOPPED } from "./stopped.js";

export const VOTE_FILE_MIB = 128;

const reading = settingsObject({ options: integer(2, 1_000_000), stopped: oneOf(STOPPED), answerPattern }).partial();

/** A number alone is how many options the questions have. */
export function tableOptions(given: TableOptions | number = {}): TableOptions {
  return readGiven("readVotes' options", typeof given === "number" ? { options: given } : given, reading);
}

function votesInJson(path: string, text: string, how: TableOptions): Vote[] {
  const items = rowsIn(jsonItems(path, text));
  const placeOf = (index: number): string => items[index]?.place.slice(path.length + 2) || "item 1";
  return votesInRows(
    items.map(({ value }) => value),
    { name: path, placeOf },
    how,
  );
}

/** `path` is for messages, and tells JSON by its ending. */
export function parseVotes(path: string, text: string, given?: TableOptions | number): Vote[] {
  const how = tableOptions(given);
  const votes = isJson(path, text) ? votesInJson(path, text, how) : votesInCsv(path, text, how);
  if (votes.length === 0) throw new CrowdsError(`${path} has no votes.`);
  if (!votes[0]?.asked) {
    if (how.answerPattern !== undefined)
      throw new CrowdsError(`${path} gives its votes, so there is no reply for an answer pattern to read.`);
    const implied = impliedOptions(votes);
    for (const vote of votes) vote.options = how.options ?? vote.options ?? implied;
  }
  checkedLists.add(votes);
  return votes;
}
