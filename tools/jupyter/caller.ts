// Lets an interrupt stop the calls of one cell, with all that it started, and leave other cells' calls alone.
import { Interrupted, runWatcher, type Stop } from "../../lib/ask/stop.js";

export class Caller {
  isCancelled = false;
  private readonly runs = new Set<Stop>();

  run<T>(work: () => T): T {
    return runWatcher.run((stop) => this.join(stop), work);
  }

  /** Resolves once its calls in flight are recorded. */
  async cancel(): Promise<void> {
    this.isCancelled = true;
    for (const stop of this.runs) stop.because(new Interrupted());
    await Promise.all([...this.runs].map(({ closed }) => closed));
  }

  private join(stop: Stop): void {
    if (this.isCancelled) throw new Interrupted();
    if (!this.runs.has(stop)) void stop.closed.then(() => this.runs.delete(stop));
    this.runs.add(stop);
  }
}
