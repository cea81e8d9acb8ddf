// Gets each call its reply: from the record where there is one, and otherwise from the mind, into the record.
import type { Call } from "../debate/debate.js";
import { messagesOf } from "../debate/messages.js";
import type { Crowd } from "../debate/plan.js";
import { simulatedReply } from "../debate/simulated.js";
import { at, ensure } from "../lists.js";
import { quoteFinder } from "../study/quotes.js";
import { hearsAGap, readingOf, replyTo } from "../study/replay.js";
import { accessOf, crowdOf, routeOf, setupOf, type Study } from "../study/study.js";
import type { Budget } from "./budget.js";
import { connect, type Send } from "./connect.js";
import { keyOf } from "./keys.js";
import type { Progress } from "./progress.js";
import { CAUSES } from "./providers/causes.js";
import type { Completion, Failure, Outcome } from "./providers/outcome.js";
import { capOf, publicRequest, requestHash, sizeOf } from "./providers/request.js";
import type { Provider } from "./providers/route.js";
import { Tariff } from "./providers/tariff.js";
import { ProviderQueue } from "./queue.js";
import { repliesOf } from "./record/cost.js";
import { GIVEN_UP, slotKey, slotOf, type Reply } from "./record/entries.js";
import { hasForgotten } from "./record/flags.js";
import type { Stop } from "./stop.js";
import { WarmUp } from "./warm-up.js";
import type { RecordWriter } from "./writer.js";

/** A chat template's own tokens, around each turn after the first two. */
const TOKENS_PER_TURN = 20;

export interface RunParts {
  writer: RecordWriter;
  budget: Budget;
  stop: Stop;
  progress: Progress;
  concurrency?: number;
}

/** A call that can't be answered, though others can. */
export interface Stuck {
  call: Call;
  failure: Failure;
}

export class Caller {
  /** By `slotKey`. */
  readonly stuck = new Map<string, Stuck>();
  private readonly pending = new Map<string, Promise<Reply | undefined>>();
  private readonly queues = new Map<string, ProviderQueue>();
  private readonly senders = new Map<string, Promise<Send>>();
  private readonly tariffs = new Map<string, Tariff>();
  private readonly warmUps = new Map<string, WarmUp>();
  private readonly systems = new Map<string, string>();
  private readonly quoteFinders = new Map<string, (reply: string) => boolean>();

  constructor(
    private readonly study: Study,
    private readonly parts: RunParts,
  ) {
    // An earlier run may have shown that a provider charges more than the study file says.
    for (const reply of repliesOf(study.record)) {
      const crowd = crowdOf(study, reply.crowd);
      const mind = crowd?.minds[reply.mind - 1];
      if (crowd && mind && (reply.phase !== "probe" || reply.model === mind.model))
        this.tariffOf({ crowd, mind }).learn({ usage: reply.usage ?? undefined, charged: reply.usd ?? 0 }, reply.sent);
    }
  }

  /**
   * Undefined for a call that is stuck, or would hear one that is. Calls are told apart by their slot, never by their
   * prompt: four minds that send the same words make four calls.
   */
  async ask(call: Call, rank: number): Promise<Reply | undefined> {
    const key = slotKey(slotOf(call));
    const recorded = replyTo(this.study, call);
    if (recorded || this.stuck.has(key) || (this.stuck.size > 0 && hearsAGap(this.study, call))) return recorded;
    // A control and the crowd that it starts from ask for the same slot.
    return ensure(this.pending, key, () => this.make(call, rank).finally(() => this.pending.delete(key)));
  }

  /** Asks a stuck call again. If it fails for good once more, it is recorded as a missing vote. */
  async askForLastTime(call: Call): Promise<void> {
    const key = slotKey(slotOf(call));
    this.stuck.delete(key);
    await this.ask(call, 0);
    const failure = this.stuck.get(key)?.failure;
    if (!failure || CAUSES[failure.cause] !== "stuck") return;
    const nothing = { kind: "reply", text: "", finish: GIVEN_UP, model: null, reasoning: false } as const;
    this.keep(call, nothing, { sent: 0, usd: 0, cause: failure.message });
    this.stuck.delete(key);
  }

  /** Resolves when nothing is in flight, so that the record may close. */
  async settled(): Promise<void> {
    while (this.pending.size > 0) await Promise.allSettled(this.pending.values());
  }

  private async make(call: Call, rank: number): Promise<Reply | undefined> {
    const { crowd, mind } = call;
    const { provider } = routeOf(this.study, crowd, mind);
    const { stop, progress, concurrency = provider.concurrency } = this.parts;
    const queue = ensure(
      this.queues,
      provider.name,
      () => new ProviderQueue({ ...provider, concurrency }, stop, progress.notify),
    );
    let reply: Reply | undefined;
    const work = (): Promise<Outcome> =>
      queue.call(call, rank, () => this.attempt(call, provider, (made) => (reply = made)));
    const prefix = crowd.calibration && `${provider.name}/${mind.model}/${crowd.calibration.sha256}`;
    const warmUp = prefix && ensure(this.warmUps, prefix, () => new WarmUp());
    const outcome = await (warmUp ? warmUp.run(call.question.id + call.round, work) : work());
    if (outcome.kind === "reply") return reply;
    this.stuck.set(slotKey(slotOf(call)), { call, failure: outcome });
    return undefined;
  }

  private async attempt(call: Call, provider: Provider, kept: (reply: Reply) => void): Promise<Outcome> {
    const { writer, budget, stop } = this.parts;
    const tariff = this.tariffOf(call);
    const { bytes: sent, messages } = sizeOf(call);
    const turnMarks = TOKENS_PER_TURN * Math.max(0, messages - 2);
    writer.watch();
    const reserved = await budget.reserve(() => tariff.most(sent + turnMarks, capOf(call.mind)), stop.signal);
    const outcome = await this.send(call, provider);
    tariff.learn(outcome, sent);
    const usd = outcome.kind === "failure" && !outcome.mayBeCharged ? (outcome.charged ?? 0) : tariff.costOf(outcome);
    const atMost = usd === null && reserved > 0 ? reserved : undefined;
    if (outcome.kind === "reply") {
      kept(
        this.keep(call, outcome, { sent, usd, atMost, provider: call.phase === "probe" ? provider.name : undefined }),
      );
    } else if (usd || atMost) {
      const cause = "a call failed after it may have reached the model";
      writer.append({ type: "loss", cause, calls: 1, usd: usd ?? undefined, atMost });
    }
    budget.settle(reserved, usd ?? reserved);
    return outcome;
  }

  private async send(call: Call, provider: Provider): Promise<Outcome> {
    const { study } = this;
    const { crowd, mind } = call;
    if (mind.simulate) {
      const text = simulatedReply(call, mind.simulate, call.talk.answerWith);
      return { kind: "reply", text, finish: "stop", model: mind.model, host: "simulated", reasoning: false };
    }
    const send = await ensure(this.senders, provider.name, () =>
      connect(provider, keyOf(provider, setupOf(study).folder)),
    );
    const request = { ...publicRequest(call), ...routeOf(study, crowd, mind).keyFields };
    const calibration = this.calibrationOf(crowd);
    if (calibration) {
      const system = at(request.messages, 0);
      system.content = ensure(this.systems, system.content, () => at(messagesOf(call, calibration), 0).content);
    }
    return this.parts.stop.within(provider.timeout, async (signal) => {
      const outcome = await send(request, signal);
      if (outcome.kind === "reply" || !signal.aborted) return outcome;
      return {
        kind: "failure",
        cause: "passing",
        message: `no whole reply in ${provider.timeout} s`,
        mayBeCharged: true,
      };
    });
  }

  private keep(
    call: Call,
    made: Completion,
    extra: Pick<Reply, "sent" | "usd" | "atMost" | "provider" | "cause">,
  ): Reply {
    const { text, finish, model, host = "", reasoning, usage = null } = made;
    const { vote, reason, cut } = readingOf(call, made);
    const calibration = this.calibrationOf(call.crowd);
    const quotes =
      calibration && [text, reason].some(ensure(this.quoteFinders, call.crowd.name, () => quoteFinder(calibration)));
    const forgot = call.earlier && hasForgotten({ sent: extra.sent, usage }, replyTo(this.study, call.earlier.call));
    const read = { vote, reason, long: cut || undefined, quotes: quotes || undefined, forgot: forgot || undefined };
    const said = { text, finish, model, host, reasoning, usage };
    const request = requestHash(call);
    const reply: Reply = { type: "reply", ...slotOf(call), ...said, ...read, ...extra, request };
    this.parts.writer.append(reply);
    this.parts.progress.count(reply, call.mind);
    return reply;
  }

  private calibrationOf(crowd: Crowd): string | undefined {
    return crowd.calibration && accessOf(this.study, crowd).calibration?.text;
  }

  private tariffOf({ crowd, mind }: Pick<Call, "crowd" | "mind">): Tariff {
    const { provider, price } = routeOf(this.study, crowd, mind);
    return ensure(this.tariffs, JSON.stringify([provider.name, mind.model, price]), () => new Tariff(price));
  }
}
