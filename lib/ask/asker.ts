// Makes the calls that the cache doesn't have. Each call waits in its provider's queue, reserves its cost from the
// budget, is sent, and is written to the record. An Asker holds its folder's lock from `open` to `close`.
import { setImmediate as nextTurn } from "node:timers/promises";
import { fingerprint } from "../hash.js";
import { at, ensure } from "../lists.js";
import type { Listener } from "../terminal.js";
import { Budget, tariffFor } from "./budget.js";
import { connectionTo, type Send } from "./connect.js";
import { inFlight } from "./in-flight.js";
import type { Job } from "./job.js";
import { Progress } from "./progress.js";
import { failure, type Completion, type Failure, type Outcome } from "./providers/outcome.js";
import { bytesOf, capOf, markOf, type ChatRequest } from "./providers/request.js";
import { upToQuote } from "./providers/secrets.js";
import { ProviderQueue, WarmUp } from "./queue.js";
import type { Chain } from "./record/chain.js";
import { GIVEN_UP, slotKey, type Reply } from "./record/entries.js";
import { Lock } from "./record/lock.js";
import { RecordWriter } from "./record/writer.js";
import type { StuckCall } from "./retry.js";
import { runWatcher, Stop } from "./stop.js";

/** The most tokens that a chat template adds around each message after the first two. */
const TOKENS_PER_TURN = 20;
const LOST = "a call failed after it may have reached the model";

export class Asker {
  private readonly pending = new Map<string, Promise<Reply>>();
  private readonly queues = new Map<string, ProviderQueue>();
  private readonly senders = new Map<string, Promise<Send>>();
  private readonly warmUps = new Map<string, WarmUp>();
  private readonly systems = new Map<string, string>();
  private readonly budget: Budget;
  private readonly writer: RecordWriter;

  private constructor(
    folder: string,
    private readonly chain: Chain,
    readonly lock: Lock,
    readonly stop: Stop,
    readonly progress: Progress,
  ) {
    this.writer = new RecordWriter(folder, chain, progress.notify, (reason) => stop.because(reason));
    lock.clearDeadClaims(({ calls, usd }) =>
      this.append({ type: "loss", cause: "a run ended with calls in flight", calls, atMost: usd }),
    );
    this.budget = new Budget(chain.record.spent, (reserved) => lock.update(reserved));
    stop.signal.addEventListener("abort", () => this.budget.wake());
  }

  /** Takes the lock, and then calls `read` for the record. With `waits`, it waits for another process's lock. */
  static async open(folder: string, listener: Listener, waits: boolean | undefined, read: () => Chain): Promise<Asker> {
    const progress = new Progress(listener);
    const stop = await Stop.listening(progress.notify);
    let lock: Lock | undefined;
    try {
      lock = await Lock.acquire(folder, waits ? stop.signal : undefined);
      return new Asker(folder, read(), lock, stop, progress);
    } catch (error) {
      lock?.release();
      stop.close();
      throw error;
    }
  }

  /**
   * Makes a call, unless the same request is already on its way for the same slot. Four minds that send the same words
   * have four slots, so they make four calls.
   */
  ask(job: Job): Promise<Reply> {
    runWatcher.getStore()?.(this.stop);
    const request = fingerprint(job.request);
    const key = slotKey(job.slot) + request;
    return ensure(this.pending, key, () => this.make(job, request).finally(() => this.pending.delete(key)));
  }

  /** Records a stuck call as a missing vote. */
  giveUp({ job, failure }: StuckCall): Reply {
    const nothing = { kind: "reply", text: "", finish: GIVEN_UP, model: null, reasoning: false } as const;
    return this.keep(job, nothing, { sent: 0, usd: 0, cause: failure.message, request: fingerprint(job.request) });
  }

  /** Writes an entry to the record. If that fails the run stops, so that no call is paid for that we couldn't keep. */
  append<E extends { type: string }>(entry: E): void {
    try {
      this.writer.append(entry);
    } catch (error) {
      this.stop.because(error);
      throw error;
    }
  }

  /** Waits until the calls in flight are recorded, and then lets go of the lock. */
  async close(): Promise<void> {
    while (this.pending.size > 0) await Promise.allSettled(this.pending.values());
    this.stop.close();
    this.progress.close();
    try {
      this.writer.close();
    } finally {
      this.lock.release();
    }
  }

  private async make(job: Job, request: string): Promise<Reply> {
    const { slot, mind, route, calibration } = job;
    const { provider } = route;
    const queue = ensure(
      this.queues,
      JSON.stringify(provider),
      () => new ProviderQueue(provider, this.stop.signal, this.progress.notify),
    );
    const work = (): Promise<Reply> =>
      queue.call(job, (stopped) => inFlight(() => this.attempt(job, request, stopped)));
    if (!calibration) return work();
    const warmUp = ensure(this.warmUps, `${provider.name}/${mind.model}/${calibration.sha256}`, () => new WarmUp());
    return warmUp.run(`${slot.question}/${slot.round}`, work);
  }

  private async attempt(job: Job, request: string, stopped: AbortSignal): Promise<Reply | Failure> {
    job.guard?.();
    this.writer.checkFile();
    const tariff = tariffFor(job, this.chain.record);
    const sent = bytesOf(job.request, job.calibration);
    const turnMarks = TOKENS_PER_TURN * Math.max(0, job.request.messages.length - 2);
    const mostOf = (): number => tariff.most(sent + turnMarks, capOf(job.mind));
    const reserved = await this.budget.reserve(mostOf, job.budget, stopped);
    const whole = this.withPrivateParts(job);
    const made = await this.send(job, whole);
    const asSent = { messages: whole.messages, bytes: sent, hash: request };
    const fault = made.kind === "reply" ? job.check?.(made, asSent, this.chain.record) : undefined;
    const outcome: Outcome = fault ? { ...fault, usage: made.usage, charged: made.charged } : made;
    tariff.learn(outcome, sent);
    const usd = outcome.kind === "failure" && !outcome.mayBeCharged ? (outcome.charged ?? 0) : tariff.costOf(outcome);
    const atMost = usd === null && reserved > 0 ? reserved : undefined;
    const kept = outcome.kind === "reply" ? this.keep(job, outcome, { sent, usd, atMost, request }) : outcome;
    if (outcome.kind === "failure" && (usd || atMost))
      this.append({ type: "loss", cause: LOST, calls: 1, usd: usd ?? undefined, atMost });
    this.budget.settle(reserved, usd ?? reserved);
    return kept;
  }

  private async send(job: Job, request: ChatRequest): Promise<Outcome> {
    const { mind, route, simulated: text } = job;
    // A simulated reply takes a turn of the event loop, as a real call does, so that Ctrl-C is noticed.
    if (text !== undefined)
      return nextTurn({ kind: "reply", text, finish: "stop", model: mind.model, host: "simulated", reasoning: false });
    const { provider } = route;
    const send = await ensure(this.senders, JSON.stringify(provider), () => connectionTo(provider, route.readKey()));
    return this.stop.within(provider.timeout, async (signal) => {
      const outcome = await send(request, route.secrets.reveal(), signal);
      if (outcome.kind === "reply") return outcome;
      if (signal.aborted) return failure("transient", `no whole reply in ${provider.timeout} s`, true);
      return { ...outcome, message: upToQuote(outcome.message, job.calibration?.text.reveal() ?? "") };
    });
  }

  private withPrivateParts({ request, calibration }: Job): ChatRequest {
    if (!calibration) return request;
    const { content: system } = at(request.messages, 0);
    const content = ensure(this.systems, system, () =>
      system.replace(markOf(calibration), () => calibration.text.reveal()),
    );
    return { ...request, messages: request.messages.with(0, { role: "system", content }) };
  }

  private keep(job: Job, made: Completion, rest: Pick<Reply, "sent" | "usd" | "atMost" | "cause" | "request">): Reply {
    const { text, finish, serverFinish, model, host = "", reasoning, usage = null, logprobs } = made;
    const said = { text, finish, serverFinish, model, host, reasoning, usage, logprobs };
    const reply: Reply = { type: "reply", ...job.slot, ...said, ...job.read(made), ...rest };
    this.append(reply);
    for (const warning of job.warningsOn?.(reply) ?? []) this.progress.notify(`Warning: ${warning}`);
    this.progress.count(reply);
    return reply;
  }
}
