// Some replies look whole, but must not be used: the server cut the prompt, a gateway gave a copy of an earlier reply,
// or a parser hid the answer. Each shows only beside the model's other replies, which are in the record.
import type { Job, SentRequest } from "../../lib/ask/job.js";
import { failure, type Completion, type Failure } from "../../lib/ask/providers/outcome.js";
import type { Message } from "../../lib/ask/providers/request.js";
import type { Reply } from "../../lib/ask/record/entries.js";
import type { CallRecord } from "../../lib/ask/record/record.js";
import { sha256 } from "../../lib/hash.js";
import { ensure, sumOf } from "../../lib/lists.js";
import { whole } from "../../lib/phrases.js";
import { SAMPLE_DIGITS } from "../record/entries.js";
import { FLAGS, flagsOf, SHORT_BYTES } from "./flags.js";

/** What one model's recorded replies have shown. */
class History {
  hasGivenText = false;
  /** The counts of tokens that its prompts have had. */
  readonly counts = new Set<number | undefined>();
  mostTokens = 0;
  readonly byCompletion = new Map<string, Reply>();
  /** Its server has given one id to two different completions, so its ids prove nothing. */
  reusesIds = false;

  add(reply: Reply): void {
    const { text, usage, completion, request } = reply;
    this.hasGivenText ||= text.trim() !== "";
    this.counts.add(usage?.input);
    this.mostTokens = Math.max(this.mostTokens, usage?.input ?? 0);
    if (!completion) return;
    const first = ensure(this.byCompletion, completion, () => reply);
    this.reusesIds ||= first.request !== request || first.text !== text;
  }
}

const histories = new WeakMap<CallRecord, { repliesRead: number; byModel: Map<string, History> }>();

function historyOf(record: CallRecord, made: Completion): History {
  const known = ensure(histories, record, () => ({ repliesRead: 0, byModel: new Map() }));
  const of = ({ model, host = "" }: Completion | Reply): History =>
    ensure(known.byModel, `${model} on ${host}`, () => new History());
  for (const reply of record.allReplies.slice(known.repliesRead)) of(reply).add(reply);
  known.repliesRead = record.allReplies.length;
  return of(made);
}

function completionHash({ id }: Completion): string | undefined {
  return id && sha256(id).slice(0, SAMPLE_DIGITS);
}

/** Long and random, as real services make their ids. */
const RANDOM_ID = /(?=[a-z]*\d)[a-z\d]{16}|[\da-f]{8}-[\da-f]{4}-/i;

/** Some servers send one constant id. So a plain id proves nothing until its server has sent another. */
function isCopy(made: Completion, request: string, { byCompletion, reusesIds }: History): boolean {
  const first = byCompletion.get(completionHash(made) ?? "");
  const hasRealIds = !reusesIds && (byCompletion.size > 1 || RANDOM_ID.test(made.id ?? ""));
  return hasRealIds && first?.request === request && first.text === made.text;
}

const LEAST_CONTEXT = 2048;

/** A calibration is most of each request that carries it, so its words are counted only once. */
let lastSystem = { content: "", words: 0 };

function wordsIn(messages: Message[]): number {
  return sumOf(messages, ({ role, content }) => {
    if (content === lastSystem.content) return lastSystem.words;
    const words = content.split(/\s+/).length;
    if (role === "system" && content.length > SHORT_BYTES) lastSystem = { content, words };
    return words;
  });
}

/** Every word takes at least one token, so a smaller count means that the server dropped some of the prompt. */
export function hasFewerTokensThanWords(messages: Message[], bytes: number, tokens: number): boolean {
  return bytes > SHORT_BYTES && tokens < wordsIn(messages);
}

function wasCut(
  before: Reply | undefined,
  { messages, bytes }: SentRequest,
  tokens: number,
  history: History,
): boolean {
  if (hasFewerTokensThanWords(messages, bytes, tokens)) return true;
  // In a chat, the count must grow with the turns that were added. One count for every prompt shows only that the server doesn't count.
  const doesCount = history.counts.size > (history.counts.has(tokens) ? 1 : 0);
  return doesCount && !!before?.usage && tokens - before.usage.input < wordsIn(messages.slice(-2)) / 2;
}

/** A server cuts a prompt to the size of its context, which is a power of two, or to one token less. */
function fillsAContext(bytes: number, tokens: number, { mostTokens }: History): boolean {
  const isContextSize = [tokens, tokens + 1].some((size) => size >= LEAST_CONTEXT && Number.isInteger(Math.log2(size)));
  return isContextSize && bytes > 3 * tokens && tokens >= mostTokens;
}

/** Why a reply must not be used. Undefined where it may be. */
function faultIn(made: Completion, job: Job, sent: SentRequest, history: History, before?: Reply): Failure | undefined {
  const tokens = made.usage?.input;
  // A long probe is sent at two lengths, which is a surer test than these.
  if (tokens !== undefined && job.slot.phase !== "probe") {
    const cut = (more = ""): Failure =>
      failure("cut", `it counted only ${whole(tokens)} tokens in ${whole(sent.bytes)} bytes${more}`, true);
    if (wasCut(before, sent, tokens, history)) return cut();
    if (fillsAContext(sent.bytes, tokens, history))
      return cut(
        ", which is the size of a context. If its context is really larger, a reply to any longer prompt will show that",
      );
  }
  if (isCopy(made, sent.hash, history))
    return failure("repeated", "it gave a completion that it had given before, with the same id", true);
  if (made.isOnlyReasoning && !history.hasGivenText)
    return failure("parser", "its reply has words only in the field for reasoning", true);
  return undefined;
}

/** The same job, with its reply checked. `before` is the same mind's last reply, if this call continues a chat. */
export function withReplyChecks(job: Job, before?: Reply): Job {
  const { mind, slot } = job;
  const where = slot.phase === "lone" ? "" : ` in crowd ${slot.crowd}`;
  return {
    ...job,
    check: (made, sent, record) => faultIn(made, job, sent, historyOf(record, made), before),
    read: (made) => ({ completion: completionHash(made), ...job.read(made) }),
    warningsOn(reply) {
      const flags = flagsOf(reply, mind);
      if (slot.phase !== "probe") return flags.map((flag) => `a reply of ${mind.model}${where} ${FLAGS[flag]}.`);
      // The probe itself refuses a model for the other flags.
      return flags.includes("ignoredGrammar") ? [`the probe's reply from ${mind.model} ${FLAGS.ignoredGrammar}.`] : [];
    },
  };
}
