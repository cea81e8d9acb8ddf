// An interrupt stops all the code that cells have started, so that no loop goes on making paid calls behind an idle kernel.
// That code asks whether it may go on, as each block begins and after each `await`. So no `catch` can keep it running.
import { parse, type AnyNode } from "acorn";
import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { runInNewContext } from "node:vm";
import { allRunsEnded } from "../../lib/ask/stop.js";
import { codeOf, CrowdsError } from "../../lib/errors.js";
import { isObject } from "../../lib/lists.js";
import { edited, inserting, type Edit } from "../cells/compile.js";

/** What is put into a cell's functions. `String(fn)` leaves it out, since a protocol's text is recorded. */
const ADDED = /\/\*\$\*\/.*?\/\*\$\*\/|\$cell\.(?=import\b)/g;

const INTERRUPTED = "Interrupted.";

/** Ours, or the library's, which also says what is kept. */
export function isInterruption(error: unknown): error is CrowdsError {
  return error instanceof CrowdsError && error.message.startsWith(INTERRUPTED);
}

/** The control thread sets it. */
export const asked = new Int32Array(new SharedArrayBuffer(4));
let interrupts = 0;
let wake = (): void => undefined;
/** How many interrupts there had been when the cell began whose work this is. */
const begunAt = new AsyncLocalStorage<number>();

function isHalted(): boolean {
  return (begunAt.getStore() ?? interrupts) < interrupts;
}

function halt(): void {
  interrupts++;
  wake();
}

/** Takes up an interrupt that came as a message. A live run listens for the signal, to land its calls. */
export function heed(): void {
  if (Atomics.load(asked, 0) === 0) return;
  Atomics.store(asked, 0, 0);
  // `halt` is one of the listeners, but not while a cell's first, synchronous part runs.
  if (!process.listeners("SIGINT").includes(halt)) halt();
  process.emit("SIGINT", "SIGINT");
}

export function goOn<T>(value: T): T {
  heed();
  if (isHalted()) throw new CrowdsError(INTERRUPTED);
  return value;
}

function checksIn(node: AnyNode): Edit[] {
  const added = (position: number, text: string): Edit => inserting(position, `/*$*/${text}/*$*/`);
  const children = Object.values(node)
    .flat()
    .filter((child): child is AnyNode => isObject(child) && "type" in child);
  const within = (child: AnyNode, before: string, after: string): Edit[] => [
    added(child.start, before),
    ...checksIn(child),
    added(child.end, after),
  ];
  const inner = children.flatMap((child) => {
    const isBareBody = "body" in node && node.body === child && child.type !== "BlockStatement";
    if (isBareBody && node.type === "ArrowFunctionExpression") return within(child, "($goOn(), ", ")");
    if (isBareBody && /^(For|While|DoWhile)/.test(node.type)) return within(child, "{$goOn();", "}");
    if (child.type === "AwaitExpression") return within(child, "$goOn(", ")");
    const isAwaitingLoop = node.type === "BlockStatement" && child.type === "ForOfStatement" && child.await;
    return [...checksIn(child), ...(isAwaitingLoop ? [added(child.end, ";$goOn();")] : [])];
  });
  return node.type === "BlockStatement" ? [added(node.start + 1, "$goOn();"), ...inner] : inner;
}

/** The same JavaScript, on the same lines, with its calls of `$goOn`. */
export function stoppable(code: string): string {
  return edited(code, checksIn(parse(code, { ecmaVersion: "latest", sourceType: "module" })));
}

export function listenForInterrupts(): void {
  process.on("SIGINT", halt);
  // A run may get to listening only after the interrupt.
  process.on("newListener", (event: string, listener: () => void) => {
    if (event === "SIGINT" && listener !== halt && isHalted()) queueMicrotask(listener);
  });
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called on the function below
  const { toString } = Function.prototype;
  Function.prototype.toString = function (this: () => void) {
    return toString.call(this).replace(ADDED, "");
  };
}

/** Waits until live runs have landed their calls and let go of their folders. */
export async function landed(): Promise<void> {
  // A run that is only now opening its folder needs a moment to be counted.
  await sleep(20);
  await allRunsEnded();
  // A run's own error, which says what is kept, follows its end.
  await sleep(0);
}

/** Gives what `work` gives, unless there is an interrupt. It then throws, once the calls in flight have landed. */
export async function interruptible<T>(work: () => Promise<T>): Promise<T> {
  const before = interrupts;
  const woken = new Promise<never>((_, reject) => (wake = () => reject(new CrowdsError(INTERRUPTED))));
  let working: Promise<T> = woken;
  woken.catch(() => undefined);
  try {
    const start = (): Promise<T> => begunAt.run(before, work);
    working = runInNewContext("start()", { start }, { breakOnSigint: true }) as Promise<T>;
    const value = await Promise.race([working, woken]);
    if (interrupts === before) return value;
  } catch (error) {
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_INTERRUPTED") {
      Atomics.store(asked, 0, 1);
      heed();
    }
    if (interrupts === before) throw error;
  }
  let word = new CrowdsError(INTERRUPTED);
  working.catch((error: unknown) => {
    if (isInterruption(error)) word = error;
  });
  await landed();
  throw word;
}
