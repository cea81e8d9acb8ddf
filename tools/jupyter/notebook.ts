// Reads a notebook, runs it top to bottom, and writes it as Jupyter would.
import { readFileSync } from "node:fs";
import { format, stripVTControlCharacters } from "node:util";
import { CrowdsError } from "../../lib/errors.js";
import { isObject } from "../../lib/lists.js";
import type { Vote } from "../../lib/scoring/polls.js";
import type { Bundle } from "../../lib/show/show.js";
import type { Study } from "../../lib/study/study.js";
import { libraryOn } from "../cells/library.js";
import { Run } from "../cells/run.js";
import type { Kernel, Message } from "./kernel.js";

export type Output =
  | { output_type: "stream"; name: string; text: string }
  | { output_type: "display_data" | "execute_result"; data: Bundle; metadata: object; execution_count?: number };

export interface Cell {
  id?: string;
  cell_type: "markdown" | "code" | "raw";
  metadata: { tags?: string[] };
  source: string;
  execution_count?: number | null;
  outputs?: Output[];
}

export interface Notebook {
  cells: Cell[];
  /** `copied` is the fingerprint of a copy's sources, as it was written. A page's download names its `chapter`, and has the `tables` that it reads. */
  metadata?: { copied?: string; chapter?: string; tables?: Record<string, string> };
}

export function readNotebook(path: string): Notebook {
  const notebook = JSON.parse(readFileSync(path, "utf8")) as Notebook;
  return {
    ...notebook,
    cells: notebook.cells.map((cell) => ({ ...cell, source: [cell.source].flat().join("") })),
  };
}

/** Sorted keys, one space of indent, and text as a list of lines: saving in JupyterLab then changes little. */
export function notebookJson(notebook: Notebook): string {
  const asJupyter = (key: string, value: unknown): unknown => {
    if (typeof value === "string" && /^(source|text\/.*|image\/svg\+xml)$/.test(key)) return value.split(/(?<=\n)/);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value;
  };
  return `${JSON.stringify(notebook, asJupyter, 1)}\n`;
}

export function outputsOf(messages: Message[]): Output[] {
  const outputs: Output[] = [];
  const displays = new Map<string | undefined, { data: Bundle }>();
  for (const { type, content } of messages) {
    const { name = "", text = "", data = {}, transient, execution_count } = content;
    const last = outputs.at(-1);
    if (type === "stream" && last?.output_type === "stream" && last.name === name)
      last.text += stripVTControlCharacters(text);
    else if (type === "stream") outputs.push({ output_type: "stream", name, text: stripVTControlCharacters(text) });
    else if (type === "execute_result") outputs.push({ output_type: type, data, metadata: {}, execution_count });
    else if (type === "update_display_data") Object.assign(displays.get(transient?.display_id) ?? {}, { data });
    else if (type === "display_data") {
      const output = { output_type: "display_data" as const, data, metadata: {} };
      outputs.push(output);
      displays.set(transient?.display_id, output);
    }
  }
  return outputs;
}

export function errorIn(messages: Message[]): string | undefined {
  return messages.find(({ type }) => type === "error")?.content.evalue;
}

/** Runs the cells in this process, as a page does, on the studies that `open` gives. Types are not checked. */
export async function executeInProcess(
  name: string,
  notebook: Notebook,
  open: (path: string) => Study | Vote[],
): Promise<Notebook> {
  let messages: Message[] = [];
  const code = notebook.cells.filter(({ cell_type }) => cell_type === "code");
  const run = new Run(
    code.map(({ source }) => source),
    {
      library: libraryOn(open),
      types: [],
      format,
      print: (line) => void messages.push({ type: "stream", content: { name: "stdout", text: `${line}\n` } }),
      display: (data) => void messages.push({ type: "display_data", content: { data } }),
    },
  );
  const executed = new Map<Cell, Cell>();
  for (const [index, cell] of code.entries()) {
    messages = [];
    const problem = await run.cell(index);
    if (problem) throw new CrowdsError(`${name}, code cell ${index + 1}, failed:\n${problem.words}`);
    executed.set(cell, { ...cell, execution_count: index + 1, outputs: outputsOf(messages) });
  }
  return { ...notebook, cells: notebook.cells.map((cell) => executed.get(cell) ?? cell) };
}

export async function executeNotebook(kernel: Kernel, name: string, notebook: Notebook): Promise<Notebook> {
  const cells: Cell[] = [];
  let count = 0;
  for (const cell of notebook.cells) {
    if (cell.cell_type !== "code") {
      cells.push(cell);
      continue;
    }
    const messages = await kernel.execute(cell.source);
    const error = errorIn(messages);
    if (error !== undefined) throw new CrowdsError(`${name}, code cell ${count + 1}, failed:\n${error}`);
    cells.push({ ...cell, execution_count: ++count, outputs: outputsOf(messages) });
  }
  return { ...notebook, cells };
}
