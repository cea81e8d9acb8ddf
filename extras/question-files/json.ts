// JSON as people save it: one value, a list of them, or one on each line, whatever the file is called.
import { CrowdsError, messageOf } from "../../lib/errors.js";

export interface Item {
  /** The file, and the line or the item, for messages. */
  place: string;
  value: unknown;
}

export function isJson(path: string, text: string): boolean {
  return /\.(json|jsonl|ndjson)$/i.test(path) ? /\S/.test(text) : /^\s*(\[\s*)?\{\s*"/.test(text);
}

function parsed(place: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = position && text.includes("\n") ? `, line ${text.slice(0, Number(position)).split("\n").length}` : "";
    throw new CrowdsError(`${place}${line}: this is not valid JSON (${messageOf(error)}).`);
  }
}

function isJsonLines(path: string, text: string): boolean {
  const isOneDocument = /^\s*(\[|\{\s*\n)/.test(text);
  return /^\s*\{[^\n]*\}[ \t]*\n\s*\S/.test(text) || (/\.(jsonl|ndjson)$/i.test(path) && !isOneDocument);
}

/** Each line's value, each item of a list, or else the one value. Lines are parsed only as they are asked for. */
export function* jsonItems(path: string, text: string): Generator<Item> {
  if (isJsonLines(path, text)) {
    for (const [index, line] of text.split("\n").entries()) {
      const place = `${path}, line ${index + 1}`;
      if (line.trim()) yield { place, value: parsed(place, line) };
    }
    return;
  }
  const whole = parsed(path, text);
  if (!Array.isArray(whole)) yield { place: path, value: whole };
  else for (const [index, value] of whole.entries()) yield { place: `${path}, item ${index + 1}`, value };
}
