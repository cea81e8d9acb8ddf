// One provider's calls: a few at a time, lowest rank first, retried, and fewer at a time under rate limits.
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { CrowdsError } from "../errors.js";
import type { Job } from "./job.js";
import { CAUSES } from "./providers/causes.js";
import type { Failure, Outcome } from "./providers/outcome.js";
import type { Provider } from "./providers/route.js";
import { backOff, describeFailure } from "./retry.js";
import type { Stop } from "./stop.js";

export class ProviderQueue {
  private readonly queue: PQueue;
  private width: number;
  private pausedUntil = 0;
  private replies = 0;
  /** The questions on which a call has used up its attempts, since the last reply. */
  private readonly exhausted = new Set<string>();

  constructor(
    private readonly provider: Provider,
    private readonly stop: Stop,
    private readonly notify: (notice: string) => void,
  ) {
    this.width = provider.concurrency;
    this.queue = new PQueue({ concurrency: this.width });
  }

  /** Makes attempts until one is a reply, or the call is stuck. A fault that every call would meet stops the run. */
  async call({ slot: { question }, mind, rank }: Job, attempt: () => Promise<Outcome>): Promise<Outcome> {
    const { provider, stop } = this;
    let failures = 0;
    let repliesThen = this.replies;
    const once = async (): Promise<Outcome | undefined> => {
      while (Date.now() < this.pausedUntil) await sleep(this.pausedUntil - Date.now(), 0, { signal: stop.signal });
      stop.signal.throwIfAborted();
      const outcome = await attempt();
      if (outcome.kind === "reply") {
        this.replies++;
        this.exhausted.clear();
        // One more place for each two widths of replies.
        this.resize(this.width + 0.5 / this.width);
        return outcome;
      }
      stop.signal.throwIfAborted();
      // A rate limit that lets other calls through is no reason to give up on this one.
      failures = outcome.cause === "rate" && this.replies > repliesThen ? 1 : failures + 1;
      repliesThen = this.replies;
      const isKnownBad = outcome.cause === "passing" && this.exhausted.has(question);
      const seconds = isKnownBad ? undefined : backOff(outcome, failures, provider, this.replies > 0);
      if (seconds === undefined) {
        if (this.isOwnFault(outcome, question)) return outcome;
        throw new CrowdsError(`${describeFailure(provider, mind.model, outcome)} Every reply so far is kept.`);
      }
      if (seconds >= 3) this.notify(`${provider.name} failed (${outcome.message}). Waiting to try again.`);
      if (outcome.cause === "rate") this.narrow(seconds);
      // The call keeps its place while it waits, so an outage isn't met with ever more calls.
      else await sleep(1000 * seconds, 0, { signal: stop.signal });
      return undefined;
    };
    for (;;) {
      const outcome = await this.inTurn(rank, () => once().catch((error: unknown) => stop.with(error)));
      if (outcome) return outcome;
    }
  }

  /** A server error on one question may be that question's doing. On two in a row, the server is down. */
  private isOwnFault({ cause }: Failure, question: string): boolean {
    return cause === "passing" ? this.exhausted.add(question).size < 2 : CAUSES[cause] === "stuck";
  }

  /** The place is given up only after a turn of the event loop, so that the next round's calls are in line first. */
  private inTurn<T>(rank: number, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const task = (): Promise<unknown> =>
        work()
          .then(resolve, reject)
          .then(() => (this.stop.signal.aborted ? undefined : nextTurn()));
      void this.queue.add(task, { priority: -rank });
    });
  }

  /** Halves the width, once for each burst of refusals, and holds every call back for a while. */
  private narrow(seconds: number): void {
    if (Date.now() >= this.pausedUntil) this.resize(Math.min(this.width, this.queue.pending) / 2);
    this.pausedUntil = Math.max(this.pausedUntil, Date.now() + 1000 * seconds);
  }

  private resize(width: number): void {
    this.width = Math.max(1, Math.min(this.provider.concurrency, width));
    if (this.queue.concurrency !== Math.floor(this.width)) this.queue.concurrency = Math.floor(this.width);
  }
}
