// The variables of a notebook, which all its cells share: in a page, in `crowds render`, and on the kernel.
import { Html } from "../../lib/show/html.js";
import { noteBlank } from "../../lib/show/lesson.js";
import { show } from "../../lib/show/show.js";
import type { Compiled } from "./compile.js";

export interface Hooks {
  /** A module, or one of its exports. */
  require: (name: string, member?: string) => unknown;
  /** Stands for `import(…)`. */
  import: (name: string) => Promise<unknown>;
  /** Called before each statement, and once more after the last. */
  reach: (statement: number) => void;
}

type Evaluate = (code: string) => unknown;

/** Code that is given to such a function sees the variables of the place where the function was made. */
const EVALUATE = "($code) => eval($code)";

export class Scope {
  readonly names = new Set<string>();
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- running the reader's code is this file's job
  private evaluate = (new Function(`"use strict"; return ${EVALUATE};`) as () => Evaluate)();

  /** `given` has the names that cells can use without an import. */
  constructor(given: Record<string, unknown>) {
    this.declare(Object.keys(given));
    for (const [name, value] of Object.entries(given))
      (this.evaluate(`($value) => ${name} = $value`) as (value: unknown) => void)(value);
  }

  valueOf(name: string): unknown {
    return this.evaluate(name);
  }

  /** Gives the value that the cell ends with, unless that is a view. A stack has the cell's lines as `cell-NUMBER:LINE`. */
  async run({ parts, statements, words }: Compiled, number: number, hooks: Hooks): Promise<unknown> {
    this.declare(statements.flatMap(({ names }) => names));
    noteBlank(words.has("undefined"));
    const cell = { ...hooks, value: undefined as unknown };
    const runs = parts.map((part) => this.evaluate(`async ($cell) => {${part}}\n//# sourceURL=cell-${number}`));
    await Promise.all(runs.map((run) => (run as (tools: typeof cell) => Promise<void>)(cell))).finally(() =>
      noteBlank(true),
    );
    const value = await cell.value;
    return value instanceof Html ? show(value) : (value ?? undefined);
  }

  /** A name that is declared again keeps its variable, so the functions that use it see its new value. */
  private declare(names: string[]): void {
    const fresh = new Set(names.filter((name) => !this.names.has(name)));
    if (fresh.size === 0) return;
    this.evaluate = this.evaluate(`let ${[...fresh].join(", ")}; ${EVALUATE}`) as Evaluate;
    for (const name of fresh) this.names.add(name);
  }
}
