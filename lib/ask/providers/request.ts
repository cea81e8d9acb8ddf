// The request behind a call, and its hash.
import type { Call } from "../../debate/debate.js";
import { messagesOf, type Message } from "../../debate/messages.js";
import type { Calibration, Fields, Mind } from "../../debate/plan.js";
import { fill } from "../../debate/prompts.js";
import { bytesIn, fingerprint } from "../../hash.js";
import { sumOf } from "../../lists.js";
import { ANSWER_KINDS } from "../../reading/kinds.js";
import { REGISTERED } from "../../registered.js";

export interface ChatRequest extends Fields {
  messages: Message[];
}

/** What stands in a public request in place of a calibration's text. */
export function markOf(calibration: Calibration | undefined): string {
  return calibration ? `sha256:${calibration.sha256}` : "";
}

/** The request as anyone can rebuild it: with no secret, and no calibration. A step with a prompt of its own takes no grammar. */
export function publicRequest(call: Call): ChatRequest {
  const { crowd, mind, question, talk, step, prompt } = call;
  const request: ChatRequest = { ...mind.request, messages: messagesOf(call, markOf(crowd.calibration)) };
  if (mind.constrain && typeof request.grammar === "string")
    request.grammar =
      step && prompt ? undefined : fill(request.grammar, { choices: ANSWER_KINDS[talk.answerWith].grammar(question) });
  return request;
}

export function requestHash(call: Call): string {
  return fingerprint(publicRequest(call));
}

/** The size in UTF-8 of a public request's messages, once the calibration is put in. */
export function bytesOf({ messages }: ChatRequest, calibration?: Calibration): number {
  return sumOf(messages, ({ content }) => bytesIn(content)) + (calibration?.bytes ?? 0) - markOf(calibration).length;
}

export function capOf({ request }: Pick<Mind, "request">): number {
  const caps = [request.max_tokens, request.max_completion_tokens].filter((cap) => typeof cap === "number");
  return caps.length > 0 ? Math.max(...caps) : REGISTERED.maxTokens;
}
