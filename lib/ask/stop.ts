// How a run stops: no new call goes out, and those in flight, which are paid for, get time to land.
import { setImmediate as nextTurn } from "node:timers/promises";
import { CrowdsError } from "../errors.js";

const GRACE_MS = 3000;
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export class Interrupted extends CrowdsError {
  constructor() {
    super("Interrupted. Every reply so far is kept, and the next run goes on from there.");
  }
}

/** The signal would have ended this process. So a script that catches the error makes no further call. */
let isEnding = false;

export class Stop {
  private readonly controller = new AbortController();
  private readonly attempts = new Set<AbortController>();
  private grace?: NodeJS.Timeout;
  readonly signal = this.controller.signal;

  private constructor(private readonly notify: (notice: string) => void) {}

  static async listening(notify: (notice: string) => void): Promise<Stop> {
    // A SIGINT listener added in a cell's synchronous part lets an interrupt kill the kernel.
    await nextTurn();
    if (isEnding) throw new Interrupted();
    const stop = new Stop(notify);
    for (const name of SIGNALS) process.on(name, stop.interrupt);
    return stop;
  }

  /** Stops the run. The first reason that it had to is the one that is told. */
  because(error: unknown): void {
    if (!this.signal.aborted && this.attempts.size > 0) this.notify("Stopping, once the calls in flight have landed.");
    this.controller.abort(error);
  }

  /** Runs one attempt, whose signal fires at its deadline, or when an interrupted run can wait no longer. */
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
    clearTimeout(this.grace);
    for (const name of SIGNALS) process.off(name, this.interrupt);
    isEnding ||= this.grace !== undefined && process.listenerCount("SIGINT") === 0;
  }

  private readonly interrupt = (): void => {
    this.controller.abort(new Interrupted());
    this.grace ??= setTimeout(() => this.attempts.forEach((attempt) => attempt.abort()), GRACE_MS);
  };
}
