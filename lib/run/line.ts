// The line to one provider: its gate, its retries, and a deadline on each attempt.
import { setTimeout as sleep } from "node:timers/promises";
import type { Completion, Outcome } from "../minds/outcome.js";
import type { Provider } from "../minds/route.js";
import { Gate } from "./gate.js";
import { backOff, CallError } from "./retry.js";
import type { Stop } from "./stop.js";

export class Line {
  private readonly gate: Gate;
  private replies = 0;

  constructor(
    private readonly provider: Provider,
    private readonly stop: Stop,
    private readonly tell: (notice: string) => void,
  ) {
    this.gate = new Gate(provider.concurrency);
    stop.signal.addEventListener("abort", () => this.gate.open());
  }

  /** Makes attempts until one is a reply. Anything else stops the run, before the next call in line can go out. */
  async call(model: string, rank: number, attempt: () => Promise<Outcome>): Promise<Completion> {
    let [failures, repliesThen] = [0, this.replies];
    const once = async (): Promise<Completion | undefined> => {
      this.stop.signal.throwIfAborted();
      const outcome = await attempt();
      if (outcome.kind === "reply") {
        this.replies++;
        this.gate.widen();
        return outcome;
      }
      this.stop.signal.throwIfAborted();
      // A rate limit that lets other calls through is no reason to give up on this one.
      failures = outcome.cause === "rate" && this.replies > repliesThen ? 1 : failures + 1;
      repliesThen = this.replies;
      const seconds = backOff(outcome, failures, this.provider, this.replies > 0);
      if (seconds === undefined) throw new CallError(this.provider, model, outcome, failures);
      if (seconds >= 3) this.tell(`${this.provider.name} failed (${outcome.message}). Waiting to try again.`);
      if (outcome.cause === "rate") this.gate.narrow(1000 * seconds);
      // The call keeps its place while it waits, so an outage isn't met with ever more calls.
      else await sleep(1000 * seconds, undefined, { signal: this.stop.signal });
      return undefined;
    };
    for (;;) {
      const reply = await this.gate.through(rank, () => once().catch((error: unknown) => this.stop.with(error)));
      if (reply) return reply;
    }
  }
}
