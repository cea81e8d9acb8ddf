// The one call, with no study: cached in a folder, recorded, retried and budgeted.
import { resolve } from "node:path";
import * as z from "zod";
import { hasFewerTokensThanWords } from "../ask/checks.js";
import { throwWhenLanded } from "../ask/in-flight.js";
import { needsOf, type Job } from "../ask/job.js";
import type { Usage } from "../ask/providers/price.js";
import type { ChatRequest } from "../ask/providers/request.js";
import { serverName, serverOf } from "../ask/providers/route.js";
import { slotKey, type Reply, type Slot } from "../ask/record/entries.js";
import { MOST_SAMPLES, refuseInProtocol, sampleInDebate } from "../debate/context.js";
import { messageList } from "../debate/hold.js";
import type { Message } from "../debate/messages.js";
import { CrowdsError } from "../errors.js";
import { fingerprint } from "../hash.js";
import { ensure } from "../lists.js";
import { firstFew } from "../phrases.js";
import { REGISTERED } from "../registered.js";
import { flag, inPlace, integer, map, readGiven, refusing, text, usd } from "../schemas.js";
import { Cache, type LookUp } from "./cache.js";
import { resolveMind } from "./file/minds.js";
import { loneMind, type MindFile } from "./file/schema.js";
import { formerReplyFinder } from "./upgrade-cache.js";

const cacheOptions = map({ cache: text.default("replies"), live: flag.optional(), budget: usd.optional() });
const askOptions = map({ sample: integer(0, MOST_SAMPLES).default(1) });
const prompt = z.union([z.string().min(1), messageList], { error: "must be a text, or a list of { role, content }" });

export interface ModelReply {
  text: string;
  finish: string;
  /** The model that answered. */
  model: string | null;
  usage: Usage | null;
  /** What it cost when it was first asked. Null is unknown. */
  usd: number | null;
  /** True where no call was made for it. */
  cached: boolean;
  /** As the server gave them, where the mind's `body` asks for them. */
  logprobs?: unknown;
}

export interface Model {
  /** The model's id. */
  readonly name: string;
  /** Its system message, for prompts that have none. */
  readonly instruction?: string;
  /** The same words get the same reply from the cache. Another `sample` is another draw. */
  ask(prompt: string | readonly Message[], options?: { sample?: number }): Promise<ModelReply>;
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
    provider = serverName(given.baseUrl ?? ""),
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
  const server = serverOf(route.provider);
  const findFormer = formerReplyFinder(resolve(folder), resolved.mind.request, route, live === true);

  const call = (slot: Slot, request: ChatRequest, lookUp: LookUp): Promise<{ reply: Reply; cached: boolean }> => {
    refuseInProtocol();
    if (live !== true || process.env.CROWDS_HEADLESS !== undefined)
      throw new CrowdsError(`${folder} has no reply to this call. To make it, give model the option \`live: true\`.`);
    const read: Job["read"] = () => ({ vote: null, reason: "", messages: request.messages });
    const job: Job = { slot, mind: { ...resolved.mind, seat: 1 }, route, request, budget, rank: 0, read };
    const needs = needsOf(job, folder);
    if (needs.length > 0) throw new CrowdsError(`No call was made. It needs:\n${firstFew(needs)}`);
    return cache.ask(job, lookUp);
  };

  const ask: Model["ask"] = async (words, how = {}) => {
    const [issue] = prompt.safeParse(words).error?.issues ?? [];
    if (issue) throw new CrowdsError(`ask: its prompt: ${issue.message}.`);
    const { sample } = readGiven("ask's options", how, askOptions);
    const moves = typeof words === "string" ? [{ role: "user" as const, content: words }] : structuredClone(words);
    const request = { ...resolved.mind.request, messages: [...(moves[0]?.role === "system" ? [] : system), ...moves] };
    const question = fingerprint(request);
    const slot: Slot = {
      phase: "lone",
      crowd: server,
      question,
      mind: sampleInDebate(request.messages, server + question, sample),
    };
    const lookUp: LookUp = (replies) => replies.get(slotKey(slot)) ?? findFormer(replies, slot, request);
    const found = cache.find(lookUp);
    const { reply, cached } = found ? { reply: found, cached: true } : await call(slot, request, lookUp);
    // Earlier releases cached some replies to prompts that the server had cut.
    if (cached && reply.usage && hasFewerTokensThanWords(request.messages, reply.sent, reply.usage.input))
      throw new CrowdsError(
        `The reply in ${folder} is to a prompt that the server cut to ${reply.usage.input} tokens, so it is not used. Give the server a larger context, and ask for another \`sample\`.`,
      );
    const { text, finish, model, usage, usd, logprobs } = reply;
    return structuredClone({ text, finish, model, usage, usd, cached, ...(logprobs !== undefined && { logprobs }) });
  };
  return {
    name: given.model,
    instruction: given.instruction,
    ask: (words, how) => ask(words, how).catch(throwWhenLanded),
  };
}
