// Runs one cell on the kernel. Once its types are checked, it means what it means in a page.
import Module from "node:module";
import { join } from "node:path";
import { codeOf, CrowdsError, messageOf } from "../../lib/errors.js";
import { compiled, type Compiled } from "../cells/compile.js";
import { importFor, ONLY_A_PROMISE, problemOf, unreadable, type Names, type Problem } from "../cells/problem.js";
import { Scope } from "../cells/scope.js";
import { goOn, interruptible, isInterruption, stoppable } from "./interrupt.js";
import { checked, required, ts, type Diagnostic } from "./tslab.js";

const scope = new Scope({ require: required, $goOn: goOn });
/** By name, each module that an import statement has named, or the error that it gave. */
const modules = new Map<string, PromiseSettledResult<unknown>>();

/** The names that cells have declared, or would have but for an error. */
const meant = new Set<string>();

/** A script in the notebook's folder, so that `import(…)` looks for packages from there. */
const importer = new Module("cell") as Module & { _compile: (code: string, file: string) => void };
importer._compile("module.exports = (name) => import(name);", join(process.cwd(), "cell.cjs"));

async function load(name: string): Promise<unknown> {
  try {
    return required(name);
  } catch (error) {
    if (codeOf(error) === "MODULE_NOT_FOUND" && messageOf(error).includes(`'${name}'`))
      throw new CrowdsError(`There is no module "${name}". If it is a package, run npm install in ${process.cwd()}.`);
    // A package that has a top-level await, or is only for `import`.
    if (!/^ERR_(REQUIRE_|PACKAGE_PATH_NOT_EXPORTED)/.test(codeOf(error) ?? "")) throw error;
    return (importer.exports as typeof load)(name);
  }
}

function imported(name: string, member?: string): unknown {
  const loaded = modules.get(name);
  if (loaded?.status !== "fulfilled") throw loaded?.reason;
  const exports = loaded.value as Record<string | symbol, unknown>;
  const isModule = exports.__esModule || exports[Symbol.toStringTag] === "Module";
  return member === undefined || (member === "default" && !isModule) ? exports : exports[member];
}

function importable(): Names["importable"] {
  return Object.fromEntries(["crowds-of-minds", "simple-statistics"].map((name) => [name, required(name) as object]));
}

function describeDiagnostic({ start, fileName, messageText }: Diagnostic): string {
  const [, unknown] = /^Cannot find name '(.+?)'/.exec(messageText) ?? [];
  const isPromise = /(on|of) type 'Promise<|^Type 'Promise</.test(messageText);
  const unmade = `${messageText} The cell that declares it failed.`;
  const words = (unknown && (meant.has(unknown) ? unmade : importFor(unknown, importable()))) ?? messageText;
  return `${fileName ? `${fileName}, line` : "Line"} ${start.line + 1}: ${words}${isPromise ? ` That is ${ONLY_A_PROMISE}` : ""}`;
}

function errorFor({ places: [own, called], words }: Problem): CrowdsError {
  return new CrowdsError(
    `Line ${own?.line}${called ? `, which calls cell [${called.cell}], line ${called.line}` : ""}: ${words}`,
  );
}

/** The start of the source, as far as it has no more than `count` statements that do something. */
function firstStatements(source: string, count: number): string {
  const { statements } = ts.createSourceFile("cell.ts", source, ts.ScriptTarget.Latest);
  const starts = statements.map(({ end }) => source.slice(0, end));
  return starts.findLast((start) => compiled(start).statements.length <= count) ?? "";
}

/** Gives the value that the cell ends with. `cell` is its execution count. What it throws has a complete message. */
export async function execute(source: string, cell: number): Promise<unknown> {
  let code: Compiled;
  try {
    code = compiled(source);
  } catch (error) {
    throw errorFor(unreadable(error, source, cell));
  }
  for (const name of code.statements.flatMap(({ names }) => names)) meant.add(name);
  let reached = 0;
  const reach = (statement: number): void => void (reached = goOn(statement));
  const { diagnostics, keep } = await interruptible(async () => {
    // Not in the synchronous part, where a signal would leave the checker half way.
    await Promise.resolve();
    const types = checked(source);
    for (const name of types.diagnostics.length > 0 ? [] : code.imports)
      modules.set(name, ...(await Promise.allSettled([load(name)])));
    return goOn(types);
  });
  if (diagnostics.length > 0) throw new CrowdsError(diagnostics.map(describeDiagnostic).join("\n"));
  const hooks = { require: imported, import: load, reach };
  try {
    const value = await interruptible(() => scope.run({ ...code, parts: code.parts.map(stoppable) }, cell, hooks));
    keep();
    return value;
  } catch (error) {
    // A cell that failed keeps the names that it had made by then.
    if (reached > 0) checked(firstStatements(source, reached)).keep();
    if (isInterruption(error)) throw error;
    const statement = { cell, line: code.statements[reached]?.line ?? 1 };
    throw errorFor(problemOf(error, statement, { used: code.words, declared: scope.names, importable: {} }));
  }
}
