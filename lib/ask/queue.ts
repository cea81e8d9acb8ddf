// One provider's calls: a few at a time, lowest rank first, retried, and fewer at a time under rate limits.
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { CrowdsError } from "../errors.js";
import type { Job } from "./job.js";
import type { Failure } from "./providers/outcome.js";
import type { Provider } from "./providers/route.js";
import type { Reply } from "./record/entries.js";
import { backOff, describeFailure, OWN_FAULTS, StuckCall } from "./retry.js";

export class ProviderQueue {
  private readonly queue: PQueue;
  private width: number;
  private pausedUntil = 0;
  private replies = 0;
  /** The questions on which a call has used up its attempts, since the last reply. */
  private readonly exhausted = new Set<string>();
  /** A fault that every call of this provider would meet ends its calls, and no other provider's. */
  private readonly fault = new AbortController();
  private readonly stopped: AbortSignal;

  constructor(
    private readonly provider: Provider,
    stopped: AbortSignal,
    private readonly notify: (notice: string) => void,
  ) {
    this.width = provider.concurrency;
    this.queue = new PQueue({ concurrency: this.width });
    this.stopped = AbortSignal.any([stopped, this.fault.signal]);
    setMaxListeners(0, this.stopped);
  }

  /** Makes attempts until one is a reply, or the call is stuck. */
  async call(job: Job, attempt: (stopped: AbortSignal) => Promise<Reply | Failure>): Promise<Reply> {
    const { provider, stopped: signal } = this;
    const { question } = job.slot;
    let failures = 0;
    let repliesThen = this.replies;
    const once = async (): Promise<Reply | StuckCall | undefined> => {
      while (Date.now() < this.pausedUntil) await sleep(this.pausedUntil - Date.now(), 0, { signal });
      signal.throwIfAborted();
      const outcome = await attempt(signal);
      if (!("kind" in outcome)) {
        this.replies++;
        this.exhausted.clear();
        // One more place for each two widths of replies.
        this.resize(this.width + 0.5 / this.width);
        return outcome;
      }
      signal.throwIfAborted();
      // A rate limit that lets other calls through is no reason to give up on this one.
      failures = outcome.cause === "rate" && this.replies > repliesThen ? 1 : failures + 1;
      repliesThen = this.replies;
      const isKnownBad = outcome.cause === "passing" && this.exhausted.has(question);
      const seconds = isKnownBad ? undefined : backOff(outcome, failures, provider, this.replies > 0);
      if (seconds === undefined) {
        if (this.isOwnFault(outcome, question)) return new StuckCall(job, outcome);
        throw new CrowdsError(`${describeFailure(job, outcome)} Every reply so far is kept.`);
      }
      if (seconds >= 3) this.notify(`${provider.name} failed (${outcome.message}). Waiting to try again.`);
      if (outcome.cause === "rate") this.narrow(seconds);
      // The call keeps its place while it waits, so an outage isn't met with ever more calls.
      else await sleep(1000 * seconds, 0, { signal });
      return undefined;
    };
    for (;;) {
      const outcome = await this.inTurn(job.rank, once);
      if (outcome instanceof StuckCall) throw outcome;
      if (outcome) return outcome;
    }
  }

  /** A server error on one question may be that question's doing. On two in a row, the server is down. */
  private isOwnFault({ cause }: Failure, question: string): boolean {
    return cause === "passing" ? this.exhausted.add(question).size < 2 : OWN_FAULTS.includes(cause);
  }

  /** The place is given up only once all that waited for this reply has run, so that the next round's calls are in line first. */
  private inTurn<T>(rank: number, work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const task = async (): Promise<void> => {
        await work().then(resolve, (error) => this.fault.abort(error));
        if (this.stopped.aborted) reject(this.stopped.reason as Error);
        else await new Promise((settled) => process.nextTick(settled));
      };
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

/**
 * A provider caches a long prefix only after it has served it. So a calibration's calls go one at a time, until two
 * different requests have finished: some providers miss on both of the first two.
 */
export class WarmUp {
  private readonly finished = new Set<string>();
  private busy?: Promise<unknown>;

  async run<T>(request: string, work: () => Promise<T>): Promise<T> {
    while (this.finished.size < 2 && this.busy) await this.busy;
    if (this.finished.size >= 2) return work();
    const result = work();
    this.busy = result
      .then(
        () => this.finished.add(request),
        () => undefined,
      )
      .finally(() => (this.busy = undefined));
    return result;
  }
}
