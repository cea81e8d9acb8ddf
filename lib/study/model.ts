// The one call, with no study: cached in a folder, recorded, retried and budgeted.
import { closeSync, existsSync, mkdirSync, openSync, readSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { Asker } from "../ask/ask.js";
import { needsOf, type Job } from "../ask/job.js";
import type { Listener } from "../ask/progress.js";
import type { Usage } from "../ask/providers/price.js";
import { emptyChain, readChain, type Chain } from "../ask/record/chain.js";
import { slotKey, type Reply, type Slot } from "../ask/record/entries.js";
import { RECORD, requireWhole } from "../ask/writer.js";
import { messageList } from "../debate/hold.js";
import type { Message } from "../debate/messages.js";
import { CrowdsError } from "../errors.js";
import { fingerprint, sha256 } from "../hash.js";
import { ensure } from "../lists.js";
import { firstFew } from "../phrases.js";
import { REGISTERED } from "../registered.js";
import { flag, inPlace, integer, map, readGiven, refusing, text, usd } from "../schemas.js";
import { listener } from "../show/display.js";
import { resolveMind } from "./file/minds.js";
import { loneMind, type MindFile } from "./file/schema.js";

const cacheOptions = map({ cache: text.default("replies"), live: flag.optional(), budget: usd.optional() });
const askOptions = map({ sample: integer(0, 1e9).default(1) });
const prompt = z.union([z.string().min(1), messageList], { error: "must be a text, or a list of { role, content }" });

export interface ModelReply {
  text: string;
  finish: string;
  /** The model that answered. */
  model: string | null;
  usage: Usage | null;
  /** What it cost when it was first asked. Null is unknown. */
  usd: number | null;
  /** As the server gave them, where the mind's `body` asks for them. */
  logprobs?: unknown;
}

export interface Model {
  /** The same words get the same reply from the cache. Another `sample` is another draw. */
  ask(prompt: string | readonly Message[], options?: { sample?: number }): Promise<ModelReply>;
}

/** A folder of lone calls. It stays open, so a hit needs no lock and reads no file. */
class Cache {
  private chain: Chain = emptyChain();
  private file?: number;
  /** Calls that are out share one Asker, which closes with the last of them. */
  private shared?: { asker: Promise<Asker>; users: number };
  private closing: Promise<unknown> = Promise.resolve();

  constructor(private readonly folder: string) {}

  /** Takes up what any process has added. A file that was replaced or cut is read afresh. */
  private read(): Chain {
    const path = join(this.folder, RECORD);
    const { ino, size = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
    if (ino !== this.file || size < this.chain.size || this.chain.problems.length > 0) this.chain = emptyChain();
    this.file = ino;
    if (size === this.chain.size) return this.chain;
    const bytes = Buffer.alloc(size - this.chain.size);
    const file = openSync(path, "r");
    readSync(file, bytes, 0, bytes.length, this.chain.size);
    closeSync(file);
    return readChain(path, bytes, this.chain);
  }

  open(): void {
    if (existsSync(join(this.folder, "study.yaml")))
      throw new CrowdsError(`${this.folder} is a study's folder. Name another as the cache.`);
    if (!this.shared) requireWhole(this.folder, this.read());
  }

  find(slot: Slot): Reply | undefined {
    const key = slotKey(slot);
    const known = this.chain.record.replies.get(key);
    if (this.shared || (known && existsSync(join(this.folder, RECORD)))) return known;
    return requireWhole(this.folder, this.read()).record.replies.get(key);
  }

  async ask(job: Job): Promise<Reply> {
    const shared = (this.shared ??= { asker: this.closing.then(() => this.lock()), users: 0 });
    shared.users++;
    try {
      const asker = await shared.asker;
      // Another process may have asked while this one waited for the lock.
      return this.find(job.slot) ?? (await asker.ask(job));
    } finally {
      if (--shared.users === 0) {
        this.shared = undefined;
        const closed = shared.asker.then(
          (asker) => asker.close(),
          () => undefined,
        );
        this.closing = closed.catch(() => undefined);
        await closed;
      }
    }
  }

  private async lock(): Promise<Asker> {
    mkdirSync(this.folder, { recursive: true });
    const quiet: Listener = { ...listener(), progress: () => undefined };
    const asker = await Asker.open(this.folder, {
      read: () => requireWhole(this.folder, this.read()),
      listener: quiet,
      waits: true,
    });
    this.file = statSync(join(this.folder, RECORD)).ino;
    return asker;
  }
}

const caches = new Map<string, Cache>();

/**
 * A model to ask, with its replies cached in the folder `cache`. `mind` is as in a study file, and may have a `baseUrl`.
 * Only with `live: true` is a call made. The `budget` is for that folder, across restarts.
 */
export function model(mind: z.input<typeof loneMind>, options: z.input<typeof cacheOptions> = {}): Model {
  const given = readGiven("model", mind, loneMind);
  const refuse = refusing(inPlace("model"));
  if (!given.provider && !given.baseUrl) refuse([], "it needs a baseUrl, or a provider");
  const { cache: folder, live, budget } = readGiven("model's options", options, cacheOptions);
  const {
    provider = `server ${sha256(given.baseUrl ?? "").slice(0, 8)}`,
    baseUrl,
    apiKeyEnv,
    concurrency,
    timeout,
    attempts,
    maxTokens = REGISTERED.maxTokens,
    ...rest
  } = given;
  const providers = { [provider]: { baseUrl, apiKeyEnv, concurrency, timeout, attempts } };
  const own: MindFile = { ...rest, provider, count: 1 };
  const resolved = resolveMind(
    { file: { providers }, refuse: (path, problem) => refuse(path.slice(-1), problem) },
    own,
    maxTokens,
    [],
  );
  if (resolved.mind.simulate) refuse(["provider"], "simulated minds answer only a study's questions");
  const cache = ensure(caches, resolve(folder), () => new Cache(resolve(folder)));
  cache.open();
  const { route } = resolved;
  const system: Message[] = given.instruction ? [{ role: "system", content: given.instruction }] : [];
  return {
    async ask(words, how = {}) {
      const [issue] = prompt.safeParse(words).error?.issues ?? [];
      if (issue) throw new CrowdsError(`ask: its prompt: ${issue.message}.`);
      const { sample } = readGiven("ask's options", how, askOptions);
      const moves = typeof words === "string" ? [{ role: "user" as const, content: words }] : structuredClone(words);
      const messages = [...(moves[0]?.role === "system" ? [] : system), ...moves];
      const request = { ...resolved.mind.request, messages };
      const slot: Slot = { phase: "lone", crowd: route.provider.name, question: fingerprint(request), mind: sample };
      const call = (): Promise<Reply> => {
        if (live !== true || process.env.CROWDS_HEADLESS !== undefined)
          throw new CrowdsError(
            `${folder} has no reply to this call. To make it, give model the option \`live: true\`.`,
          );
        const job: Job = {
          slot,
          mind: { ...resolved.mind, seat: 1 },
          route,
          request,
          budget,
          rank: 0,
          read: () => ({ vote: null, reason: "", messages }),
        };
        const needs = needsOf(job, folder);
        if (needs.length > 0) throw new CrowdsError(`No call was made. It needs:\n${firstFew(needs)}`);
        return cache.ask(job);
      };
      const { text, finish, model, usage, usd, logprobs } = cache.find(slot) ?? (await call());
      return structuredClone({ text, finish, model, usage, usd, ...(logprobs !== undefined && { logprobs }) });
    },
  };
}
