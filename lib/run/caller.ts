// Gets each call its reply: from the record where there is one, and otherwise from the mind, into the record.
import type { Crowd } from "../debate/design.js";
import { systemMessage } from "../debate/prompts.js";
import { readAnswer } from "../debate/read-reply.js";
import type { Call } from "../debate/talk.js";
import { ensure } from "../lists.js";
import { isRefusal, type Completion, type Failure, type Outcome } from "../minds/outcome.js";
import { bytesSent, capOf, requestFor, requestHash } from "../minds/request.js";
import { keyOf, type Provider } from "../minds/route.js";
import { connect, type Send } from "../minds/server.js";
import { simulatedReply } from "../simulation/mind.js";
import { repliesOf } from "../study/cost.js";
import { slotKey, slotOf, type Reply } from "../study/entries.js";
import { replyTo } from "../study/replay.js";
import { accessOf, routeOf, type Study } from "../study/study.js";
import type { RecordWriter } from "../study/writer.js";
import type { Budget } from "./budget.js";
import { Line } from "./line.js";
import type { Progress } from "./progress.js";
import { quoteFinder } from "./quotes.js";
import type { Stop } from "./stop.js";
import { Tariff } from "./tariff.js";
import { WarmUp } from "./warm-up.js";

export interface Means {
  writer: RecordWriter;
  budget: Budget;
  stop: Stop;
  progress: Progress;
  concurrency?: number;
}

interface Voice {
  system: string;
  quotes?: (reply: string) => boolean;
}

export class Caller {
  private readonly pending = new Map<string, Promise<Reply>>();
  private readonly lines = new Map<string, { line: Line; send?: Promise<Send> }>();
  private readonly tariffs = new Map<string, Tariff>();
  private readonly warmUps = new Map<string, WarmUp>();
  private readonly voices = new Map<string, Voice>();

  constructor(
    private readonly study: Study,
    private readonly means: Means,
  ) {
    // An earlier run may have shown that a provider charges more than the study file says.
    for (const reply of repliesOf(study.record)) {
      const crowd = study.plan.crowds.find(({ name }) => name === reply.crowd);
      const mind = crowd?.minds.find(({ seat }) => seat === reply.mind);
      const isSameMind = reply.phase !== "probe" || reply.model === mind?.model;
      if (crowd && mind && isSameMind)
        this.tariffOf({ crowd, mind }).learn({ usage: reply.usage ?? undefined, charged: reply.usd ?? 0 }, reply.sent);
    }
  }

  /** Calls are told apart by their slot, never by their prompt: four minds that send the same words make four calls. */
  async ask(call: Call, rank: number): Promise<Reply> {
    const key = slotKey(slotOf(call));
    // A control and the crowd that it starts from ask for the same slot.
    return (
      replyTo(this.study, call) ??
      ensure(this.pending, key, () => this.make(call, rank).finally(() => this.pending.delete(key)))
    );
  }

  /** Resolves when nothing is in flight, so that the record may close. */
  async settled(): Promise<void> {
    while (this.pending.size > 0) await Promise.allSettled(this.pending.values());
  }

  private async make(call: Call, rank: number): Promise<Reply> {
    const { crowd, mind } = call;
    const { provider } = routeOf(this.study, crowd, mind);
    let reply: Reply | undefined;
    const work = (): Promise<Completion> =>
      this.lineTo(provider).line.call(mind.model, rank, () => this.attempt(call, provider, (made) => (reply = made)));
    if (!crowd.calibration) await work();
    else
      await ensure(this.warmUps, `${provider.name}/${mind.model}/${crowd.calibration.sha256}`, () => new WarmUp()).run(
        call.question.id + call.round,
        work,
      );
    return reply as Reply;
  }

  private async attempt(call: Call, provider: Provider, keep: (reply: Reply) => void): Promise<Outcome> {
    const { writer, budget, stop, progress } = this.means;
    const [tariff, sent] = [this.tariffOf(call), bytesSent(this.study.plan, call)];
    const reserved = await budget.reserve(() => tariff.most(sent, capOf(call.mind)), stop.signal);
    const outcome = await this.send(call, provider);
    tariff.learn(outcome, sent);
    const usd = outcome.kind === "failure" && !outcome.mayBeCharged ? (outcome.charged ?? 0) : tariff.costOf(outcome);
    const atMost = usd === null && reserved > 0 ? reserved : undefined;
    if (outcome.kind === "reply") {
      const reply = this.replyOf(call, outcome, {
        sent,
        usd,
        atMost,
        provider: call.phase === "probe" ? provider.name : undefined,
      });
      writer.append(reply);
      progress.count(reply, call.mind);
      keep(reply);
    } else if (usd || atMost) {
      writer.append({
        type: "loss",
        cause: "a call failed after it may have reached the model",
        calls: 1,
        usd: usd ?? undefined,
        atMost,
      });
    }
    budget.settle(reserved, usd ?? reserved);
    return outcome;
  }

  private async send(call: Call, provider: Provider): Promise<Outcome> {
    const { plan, folder } = this.study;
    const { simulate, model } = call.mind;
    if (simulate)
      return {
        kind: "reply",
        text: simulatedReply(call, simulate, plan.answerWith),
        finish: "stop",
        model,
        host: "simulated",
        reasoning: false,
      };
    const send = await (this.lineTo(provider).send ??= connect(provider, keyOf(provider, folder)));
    return this.means.stop.within(provider.timeout, async (signal) => {
      const outcome = await send(requestFor(plan, call, this.voiceOf(call.crowd).system), signal);
      const late: Failure = {
        kind: "failure",
        cause: "passing",
        message: `no whole reply in ${provider.timeout} s`,
        mayBeCharged: true,
      };
      return outcome.kind === "failure" && signal.aborted ? late : outcome;
    });
  }

  private replyOf(
    call: Call,
    { text, finish, model, host, reasoning, usage }: Completion,
    extra: Pick<Reply, "sent" | "usd" | "atMost" | "provider">,
  ): Reply {
    const { plan } = this.study;
    const { vote, reason, long } = readAnswer(isRefusal(finish) ? "" : text, call.question.options, plan.answerWith);
    return {
      type: "reply",
      ...slotOf(call),
      ...{ text, vote, reason, long: long || undefined, finish, model, host: host ?? "", reasoning },
      quotes: this.voiceOf(call.crowd).quotes?.(text) || undefined,
      usage: usage ?? null,
      ...extra,
      request: requestHash(plan, call),
    };
  }

  private lineTo(provider: Provider): { line: Line; send?: Promise<Send> } {
    const { stop, progress, concurrency = provider.concurrency } = this.means;
    return ensure(this.lines, provider.name, () => ({
      line: new Line({ ...provider, concurrency }, stop, (notice) => progress.tell(notice)),
    }));
  }

  private tariffOf({ crowd, mind }: Pick<Call, "crowd" | "mind">): Tariff {
    const { provider, price } = routeOf(this.study, crowd, mind);
    return ensure(this.tariffs, JSON.stringify([provider.name, mind.model, price]), () => new Tariff(price));
  }

  private voiceOf(crowd: Crowd): Voice {
    const text = crowd.calibration && accessOf(this.study, crowd).calibration?.text;
    return ensure(this.voices, crowd.calibration?.sha256 ?? "none", () => ({
      system: systemMessage(this.study.plan, text),
      quotes: text === undefined ? undefined : quoteFinder(text),
    }));
  }
}
