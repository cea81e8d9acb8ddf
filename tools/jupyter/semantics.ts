// Makes a cell mean on the kernel what it means in a page. tslab still checks its types, completes it and publishes its
// outputs. What runs is our own translation, since tslab's gives each cell private copies of the names that it declares.
import { createRequire } from "node:module";
import type * as TypeScript from "typescript";
import { CrowdsError } from "../../lib/errors.js";
import { compiled, type Compiled } from "../cells/compile.js";
import { problemOf } from "../cells/problem.js";
import { Scope } from "../cells/scope.js";

interface Converter {
  convert: (declarations: string, source: string) => { diagnostics: unknown[] };
}

export interface Executor {
  execute: (source: string) => Promise<boolean>;
  reset: () => void;
  interrupt: () => void;
}

/** What tslab hands to the code that it runs. */
interface Globals {
  require: (name: string) => unknown;
  run: () => Promise<void>;
}

const require = createRequire(import.meta.url);
const converters = require("tslab/dist/converter.js") as { createConverter: (options: unknown) => Converter };

export function tslabGlobals(): Globals {
  return (globalThis as unknown as { __tslab__: Globals }).__tslab__;
}

function imported(name: string, member?: string): unknown {
  const exports = tslabGlobals().require(name) as Record<string, unknown>;
  const isWhole = member === undefined || (member === "default" && !exports.__esModule);
  return isWhole ? exports : exports[member];
}

/** The checker spells out the type of a dynamic import, and then can't name its private parts. So it is given the name. */
function checkable(source: string): string {
  return source.replace(/await (import\((["'])[^"']+\2\))/g, "(null as typeof $1)");
}

/** While this is set, a cell only declares its names to the type checker. */
let isTypesOnly = false;

/** Call it before the kernel starts. */
export function replaceTranslation(): void {
  const { createConverter } = converters;
  converters.createConverter = (options) => {
    const converter = createConverter(options);
    const convert: Converter["convert"] = (declarations, source) => ({
      ...converter.convert(declarations, checkable(source)),
      output: isTypesOnly ? "" : "await __tslab__.run();",
      hasToplevelAwait: true,
      lastExpressionVar: undefined,
    });
    return { ...converter, convert };
  };
}

/** The start of the source, as far as it has no more than `count` statements that do something. */
function firstStatements(ts: typeof TypeScript, source: string, count: number): string {
  const { statements } = ts.createSourceFile("cell.ts", source, ts.ScriptTarget.Latest);
  const starts = statements.map(({ end }) => source.slice(0, end));
  return starts.findLast((start) => compiled(start).statements.length <= count) ?? "";
}

export function shareScope(ts: typeof TypeScript, executor: Executor): void {
  const { execute, reset } = executor;
  const newScope = (): Scope => new Scope({ require: (name: string) => imported(name) });
  let scope = newScope();
  let number = 0;

  const explained = (error: unknown, { statements, words }: Compiled, reached: number): unknown => {
    if (error instanceof CrowdsError) return error;
    const statement = { cell: number, line: statements[reached]?.line ?? 1 };
    const problem = problemOf(error, statement, { used: words, declared: scope.names, importable: {} });
    return new CrowdsError(`Line ${problem.places[0]?.line}: ${problem.words}`);
  };

  executor.reset = () => {
    reset();
    scope = newScope();
  };

  executor.execute = async (source) => {
    let reached = 0;
    let hasEnded = false;
    const reach = (statement: number): void => {
      // tslab ends an interrupted cell without stopping its code.
      if (hasEnded) throw new CrowdsError("Interrupted.");
      reached = statement;
    };
    tslabGlobals().run = async () => {
      const code = compiled(source);
      await scope.run(code, ++number, { require: imported, reach, print: console.log }).catch((error: unknown) => {
        throw explained(error, code, reached);
      });
    };
    const isDone = await execute(source);
    hasEnded = true;
    if (isDone || reached === 0) return isDone;
    // A cell that failed keeps the names that it had made by then.
    isTypesOnly = true;
    await execute(firstStatements(ts, source, reached)).finally(() => (isTypesOnly = false));
    return false;
  };
}
