// `model(…).ask` makes a lone call, which is one that belongs to no study. It is cached, retried and budgeted like any
// other.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type * as z from "zod";
import { CrowdsError } from "../errors.js";
import { fingerprint } from "../hash.js";
import { ensure } from "../lists.js";
import { flag, integer, readGiven, settingsObject, text, usd } from "../schemas.js";
import { listener, type Listener } from "../terminal.js";
import { ReplyCache } from "./cache.js";
import { throwWhenRecorded } from "./in-flight.js";
import { mayCall, needsOf, requireNoNeeds, type Job } from "./job.js";
import type { Usage } from "./providers/price.js";
import { promptSchema, type ChatRequest, type Message } from "./providers/request.js";
import { serverOf } from "./providers/route.js";
import { resolveModelOnServer, type modelOnServerSchema, type ResolvedModel } from "./providers/settings.js";
import { slotKey, type Reply, type Slot } from "./record/entries.js";
import { CallRecord } from "./record/record.js";
import { MOST_SAMPLES } from "./sample.js";

const cacheOptions = settingsObject({ cache: text.default("replies"), live: flag.optional(), budget: usd.optional() });
const askOptions = settingsObject({ sample: integer(0, MOST_SAMPLES).default(1) });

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
  /** The tokens' log-probabilities as the server gave them, if the model's `body` asks for them. */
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

export type GivenModel = z.input<typeof modelOnServerSchema>;
export type ModelOptions = z.input<typeof cacheOptions>;

/** The steps of a lone call that an extra may replace. */
export interface ModelParts {
  /** Chooses the sample to ask for. */
  sampleOf?: (slot: Slot, request: ChatRequest) => number;
  /** Looks for the reply before it is paid for. */
  findReply?: (replies: ReadonlyMap<string, Reply>, slot: Slot, request: ChatRequest) => Reply | undefined;
  /** Changes a job before it is sent, or refuses it. */
  prepare?: (job: Job) => Job;
}

const caches = new Map<string, ReplyCache>();

/** All models in this process share one ReplyCache for each folder. */
function cacheIn(folder: string): ReplyCache {
  const quiet: Listener = { notice: (text) => listener().notice(text), progress: () => undefined, everyMs: Infinity };
  const options = { newRecord: () => new CallRecord(), listener: () => quiet, takesTurns: true };
  const cache = ensure(caches, folder, () => new ReplyCache(folder, options));
  if (existsSync(join(folder, "study.yaml")) || cache.read().entries.some(({ type }) => type === "plan"))
    throw new CrowdsError(`${folder} is a study's folder. Name another as the cache.`);
  return cache;
}

/** Checks the options of `model`, and fills in their defaults. */
export function readModelOptions(options: ModelOptions): z.output<typeof cacheOptions> {
  return readGiven("model's options", options, cacheOptions);
}

/** Makes a `Model` from settings that have been checked. */
export function cachedModel(
  { mind, route }: ResolvedModel,
  { cache: folder, live, budget }: z.output<typeof cacheOptions>,
  { sampleOf, findReply = (replies, slot) => replies.get(slotKey(slot)), prepare = (job) => job }: ModelParts = {},
): Model {
  const cache = cacheIn(resolve(folder));
  const server = serverOf(route.provider);
  const system: Message[] = mind.instruction ? [{ role: "system", content: mind.instruction }] : [];

  const jobFor = (slot: Slot, request: ChatRequest): Job => {
    const read: Job["read"] = () => ({ vote: null, reason: "", messages: request.messages });
    const job = prepare({ slot, mind, route, request, budget, rank: 0, read });
    if (!mayCall(live))
      throw new CrowdsError(`${folder} has no reply to this call. To make it, give model the option \`live: true\`.`);
    requireNoNeeds("It", needsOf(job));
    return job;
  };

  const ask: Model["ask"] = async (prompt, options = {}) => {
    const [issue] = promptSchema.safeParse(prompt).error?.issues ?? [];
    if (issue) throw new CrowdsError(`ask: its prompt: ${issue.message}.`);
    const { sample } = readGiven("ask's options", options, askOptions);
    const given = typeof prompt === "string" ? [{ role: "user" as const, content: prompt }] : structuredClone(prompt);
    const request = { ...mind.request, messages: [...(given[0]?.role === "system" ? [] : system), ...given] };
    // A lone call is filed by its server, its request's hash and its sample, in the three fields that a study's call uses.
    const slot: Slot = { phase: "lone", crowd: server, question: fingerprint(request), mind: sample };
    if (sampleOf) slot.mind = sampleOf(slot, request);
    const { reply, cached } = await cache.ask(
      ({ replies }) => findReply(replies, slot, request),
      () => jobFor(slot, request),
    );
    const { text, finish, model, usage, usd, logprobs } = reply;
    return structuredClone({ text, finish, model, usage, usd, cached, ...(logprobs !== undefined && { logprobs }) });
  };
  return {
    name: mind.model,
    instruction: mind.instruction,
    ask: (prompt, options) => ask(prompt, options).catch(throwWhenRecorded),
  };
}

/** A model to ask, with its replies cached in the folder `cache`. Only with `live: true` is a call made. */
export function model(mind: GivenModel, options: ModelOptions = {}): Model {
  return cachedModel(resolveModelOnServer("model", mind), readModelOptions(options));
}
