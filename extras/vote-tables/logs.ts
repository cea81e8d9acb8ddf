// Debate logs, as the scripts of Du et al. (2023) and their descendants write them: as rows of replies, and pooled as runs.
import type { Vote } from "../../lib/debate/votes.js";
import { CrowdsError, quoted } from "../../lib/errors.js";
import { at, distinct, ensure, isObject, texts } from "../../lib/lists.js";
import { counted } from "../../lib/phrases.js";
import type { Item } from "../question-files/json.js";
import { idOf } from "./asked.js";

const FIELDS = ["question", "answer", "agent_responses"];
const SHAPES =
  "A log is JSON Lines with question, answer and agent_responses, or one object from each question to its chats and its key. " +
  "A table has the fields crowd, question, round, mind, truth, and answer or text.";

/** One question's debate. Nothing in it has been checked. */
interface Logged {
  place: string;
  question: unknown;
  key: unknown;
  chats: unknown;
  options?: unknown;
}

/** A row of a table has a mind or a round, and a log's debate has neither. */
function isTableRow(value: unknown): boolean {
  return isObject(value) && !("agent_responses" in value) && ("mind" in value || "round" in value);
}

function debatesIn({ place, value }: Item): Logged[] {
  if (!isObject(value)) throw new CrowdsError(`${place}: this is not a JSON object. ${SHAPES}`);
  const entries = Object.entries(value);
  const lacking = FIELDS.filter((field) => !(field in value));
  if (lacking.length === 0) {
    const { question, answer: key, agent_responses: chats, options = value.choices } = value;
    // TruthfulQA's key is a list of its right options, each with its letter first.
    const [only, another] = Array.isArray(key) && Array.isArray(key[0]) ? (key as unknown[][]) : [];
    return [{ place, question, key: only && !another ? only[0] : key, chats, options }];
  }
  if (lacking.length < FIELDS.length || !entries.some(([, pair]) => Array.isArray(pair) && Array.isArray(pair[0])))
    throw new CrowdsError(
      `${place}: this lacks ${lacking.join(", ")}. Its fields are ${quoted(Object.keys(value).join(", "))}. ${SHAPES}`,
    );
  return entries.map(([question, pair], index) => {
    const own = `${place}, question ${index + 1}`;
    if (!Array.isArray(pair) || pair.length !== 2 || typeof pair[1] === "object")
      throw new CrowdsError(`${own}: ${quoted(question)} must have a pair, of the minds' chats and the key.`);
    return { place: own, question, chats: pair[0] as unknown, key: pair[1] as unknown };
  });
}

/** A message's content is text, a list of parts, or null where a model gave none. */
function contentOf(place: string, content: unknown): string {
  if (typeof content === "string" || content === null) return content ?? "";
  if (!Array.isArray(content)) throw new CrowdsError(`${place}: an assistant's turn has no text as its \`content\`.`);
  return content.map((part) => (isObject(part) && typeof part.text === "string" ? part.text : "")).join("");
}

function repliesIn(place: string, chat: unknown): string[] {
  if (!Array.isArray(chat) || !chat.every((turn) => isObject(turn) && "role" in turn))
    throw new CrowdsError(`${place}: a chat must be a list of turns, each with \`role\` and \`content\`.`);
  const turns = (chat as Record<string, unknown>[]).filter(({ role }) => String(role).toLowerCase() === "assistant");
  if (turns.length === 0) throw new CrowdsError(`${place}: no turn of this chat has the role "assistant".`);
  return turns.map(({ content }) => contentOf(place, content));
}

/** A row for each reply. A chat's nth assistant turn is round n − 1. */
function rowsOf({ place, question: asked, key: truth, chats, options }: Logged, times: Map<string, number>): Item[] {
  if (typeof asked !== "string" || !asked.trim()) throw new CrowdsError(`${place}: the question must be text.`);
  if (!Array.isArray(chats) || chats.length === 0)
    throw new CrowdsError(`${place}: the minds' chats must be a list, with one chat for each mind.`);
  const id = idOf(options ? asked + JSON.stringify(options) : asked);
  const time = (times.get(id) ?? 0) + 1;
  times.set(id, time);
  const question = time === 1 ? id : `${id}-${time}`;
  return chats.flatMap((chat, index) =>
    repliesIn(`${place}, mind ${index + 1}`, chat).map((text, round) => ({
      place,
      value: { question, round, mind: index + 1, text, truth, asked, options },
    })),
  );
}

/** The rows of a JSON file, which is a table already or a log. A question that a log asks again counts as another. */
export function rowsIn(items: Iterable<Item>): Item[] {
  const rows: Item[] = [];
  const times = new Map<string, number>();
  let isTable: boolean | undefined;
  for (const item of items) {
    isTable ??= isTableRow(item.value);
    for (const row of isTable ? [item] : debatesIn(item).flatMap((debate) => rowsOf(debate, times))) rows.push(row);
  }
  return rows;
}

/** What runs of one design share: their crowds, their rounds, and their questions with their keys. */
function outlineOf(votes: readonly Vote[]): string {
  const cast = votes.filter(({ role }) => role !== "decision");
  const parts = cast.map(({ crowd, question, truth, round }) => `${crowd}\t${question}\t${truth}\t${round}`);
  return distinct(parts).sort().join("\n");
}

/** Undefined unless all are logs of one design. */
export function pooledLogs(logs: (readonly Vote[])[]): { votes: Vote[]; notes: string[] } | undefined {
  if (logs.length < 2 || !logs.every((votes) => votes[0]?.asked) || distinct(logs.map(outlineOf)).length > 1)
    return undefined;
  const isCopyOf = (log: readonly Vote[], other: readonly Vote[]): boolean =>
    log.length === other.length && log.every(({ text }, index) => text === at(other, index).text);
  const own = logs.filter((log, index) => !logs.slice(0, index).some((other) => isCopyOf(log, other)));
  // A table of replies may hold runs of its own.
  const runs = new Map<string, number>();
  const votes = own.flatMap((log, index) =>
    log.map((vote) => ({ ...vote, run: ensure(runs, `${index} ${vote.run}`, () => runs.size + 1) })),
  );
  const notes = texts(
    `${logs.length} logs of the same questions are pooled as runs: each question's figures are averaged over the runs, and then questions are resampled. A log doesn't name its models, so nothing checks that they are the same.`,
    own.length < logs.length &&
      `${counted(logs.length - own.length, "log is a copy", "logs are copies")} of another, and left out.`,
  );
  return { votes, notes };
}
