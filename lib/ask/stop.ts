// How a run stops. No new call goes out, and the run waits for the calls in flight, because they are already paid for.
import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CrowdsError } from "../errors.js";
import { counted } from "../phrases.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** One Ctrl-C can arrive twice, from the terminal and from a parent such as npx. */
const ECHO_MS = 100;
const INTERRUPTED_EXIT = 130;

export class Interrupted extends CrowdsError {
  constructor() {
    super("Interrupted. Every reply so far is kept, and the next run goes on from there.");
  }
}

/** The runs that still hold a folder's lock. */
const open = new Set<Stop>();
/**
 * True once a signal or an error would have ended this process. A script that catches the error then makes no further
 * call.
 */
let isEnding = false;
let isCrashing = false;

export async function allRunsEnded(): Promise<void> {
  while (open.size > 0) await Promise.all([...open].map(({ closed }) => closed));
}

/**
 * Delays an uncaught error until every run has recorded its calls. A program that handles such errors itself is left
 * alone.
 */
function recordThenCrash(error: unknown): void {
  if (isCrashing || process.listeners("uncaughtException").some(({ name }) => name !== recordThenCrash.name)) return;
  isCrashing = isEnding = true;
  for (const stop of open) stop.because(new Interrupted());
  void allRunsEnded().then(() => {
    process.off("uncaughtException", recordThenCrash);
    process.nextTick(() => {
      throw error;
    });
  });
}

/** @internal Code that runs in this context is told of each run that it makes calls in, so that it can stop them. The kernel uses this. */
export const runWatcher = new AsyncLocalStorage<(stop: Stop) => void>();

export class Stop {
  private readonly controller = new AbortController();
  private readonly attempts = new Set<AbortController>();
  private interruptedAt?: number;
  private markClosed = (): void => undefined;
  readonly closed = new Promise<void>((resolve) => (this.markClosed = resolve));
  readonly signal = this.controller.signal;

  private constructor(private readonly notify: (notice: string) => void) {}

  static async listening(notify: (notice: string) => void): Promise<Stop> {
    // If we added a SIGINT listener during a cell's synchronous part, an interrupt would kill the kernel.
    await nextTurn();
    if (isEnding) throw new Interrupted();
    const stop = new Stop(notify);
    runWatcher.getStore()?.(stop);
    for (const name of SIGNALS) process.on(name, stop.interrupt);
    if (open.add(stop).size === 1) process.on("uncaughtException", recordThenCrash);
    return stop;
  }

  /** Stops the run. If this is called several times, the user is told the first reason. */
  because(error: unknown): void {
    if (!this.signal.aborted && this.attempts.size > 0) this.notify(`Stopping. ${this.waitingFor()}`);
    this.controller.abort(error);
  }

  /** Runs one attempt at a call. Its signal fires at its deadline, or when the user interrupts for a second time. */
  async within<T>(seconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const attempt = new AbortController();
    const deadline = setTimeout(() => attempt.abort(), 1000 * seconds);
    this.attempts.add(attempt);
    try {
      return await work(attempt.signal);
    } finally {
      clearTimeout(deadline);
      this.attempts.delete(attempt);
    }
  }

  close(): void {
    for (const name of SIGNALS) process.off(name, this.interrupt);
    open.delete(this);
    if (open.size === 0 && !isCrashing) process.off("uncaughtException", recordThenCrash);
    if (this.interruptedAt !== undefined && process.listenerCount("SIGINT") === 0) {
      isEnding = true;
      // A script that catches the error must still not exit as if it had finished.
      process.exitCode ??= INTERRUPTED_EXIT;
    }
    this.markClosed();
  }

  private waitingFor(): string {
    return `Waiting for ${counted(this.attempts.size, "call")} in flight, so that nothing that is paid for is lost.`;
  }

  /**
   * Only a person's second Ctrl-C abandons calls in flight. Other repeats don't, since a closing terminal or Jupyter
   * sends several signals.
   */
  private readonly interrupt = (signal?: string): void => {
    if (this.interruptedAt === undefined) {
      this.interruptedAt = Date.now();
      if (this.attempts.size > 0) this.notify(`${this.waitingFor()} Interrupt again to stop at once.`);
      this.controller.abort(new Interrupted());
    } else if (signal === "SIGINT" && Date.now() - this.interruptedAt > ECHO_MS)
      for (const attempt of this.attempts) attempt.abort();
  };
}
