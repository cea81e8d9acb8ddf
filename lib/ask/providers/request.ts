// The request behind a call, and its hash.
import type { Call } from "../../debate/debate.js";
import { messagesOf, type Message } from "../../debate/messages.js";
import type { Fields, Mind } from "../../debate/plan.js";
import { fill } from "../../debate/prompts.js";
import { bytesIn, fingerprint } from "../../hash.js";
import { sumOf } from "../../lists.js";
import { ANSWER_KINDS } from "../../reading/kinds.js";
import { REGISTERED } from "../../registered.js";

export interface ChatRequest extends Fields {
  messages: Message[];
}

/** The request as anyone can rebuild it: the calibration's hash stands in place of its text. */
export function publicRequest(call: Call): ChatRequest {
  const { crowd, mind, question, talk } = call;
  const { grammar } = mind.request;
  const choices = mind.constrain && ANSWER_KINDS[talk.answerWith].grammar(question);
  return {
    ...mind.request,
    ...(choices && typeof grammar === "string" && { grammar: fill(grammar, { choices }) }),
    messages: messagesOf(call, crowd.calibration && `sha256:${crowd.calibration.sha256}`),
  };
}

export function requestHash(call: Call): string {
  return fingerprint(publicRequest(call));
}

/** What a call sends: its number of messages, and their size in UTF-8, the calibration included. */
export interface Size {
  messages: number;
  bytes: number;
}

export function sizeOf(call: Call): Size {
  const { calibration } = call.crowd;
  const messages = messagesOf(call, calibration && "");
  const bytes = sumOf(messages, ({ content }) => bytesIn(content)) + (calibration?.bytes ?? 0);
  return { messages: messages.length, bytes };
}

export function capOf({ request }: Mind): number {
  const caps = [request.max_tokens, request.max_completion_tokens].filter((cap) => typeof cap === "number");
  return caps.length > 0 ? Math.max(...caps) : REGISTERED.maxTokens;
}
