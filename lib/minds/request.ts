// The request behind a call, and its hash.
import type { Design, Fields, Mind } from "../debate/design.js";
import { grammarFor, promptFor, systemMessage } from "../debate/prompts.js";
import type { Call } from "../debate/talk.js";
import { fingerprint } from "../hash.js";

export const TOKEN_CAP = 600;

export interface ChatRequest extends Fields {
  messages: [{ role: "system"; content: string }, { role: "user"; content: string }];
}

export function requestFor(design: Design, { mind, question, heard }: Call, system: string): ChatRequest {
  const { grammar } = mind.request;
  return {
    ...mind.request,
    ...(mind.constrain && typeof grammar === "string" && { grammar: grammarFor(grammar, question, design.answerWith) }),
    messages: [
      { role: "system", content: system },
      { role: "user", content: promptFor(design, question, mind.seat, heard) },
    ],
  };
}

/** The request as anyone can rebuild it: the calibration's hash stands in place of its text. */
export function publicRequest(design: Design, call: Call): ChatRequest {
  const { calibration } = call.crowd;
  return requestFor(design, call, systemMessage(design, calibration && `sha256:${calibration.sha256}`));
}

export function requestHash(design: Design, call: Call): string {
  return fingerprint(publicRequest(design, call));
}

/** The size of a call's two messages in UTF-8, its calibration included. */
export function bytesSent(design: Design, { crowd, mind, question, heard }: Call): number {
  const text = systemMessage(design, crowd.calibration && "") + promptFor(design, question, mind.seat, heard);
  return Buffer.byteLength(text) + (crowd.calibration?.bytes ?? 0);
}

export function capOf({ request }: Mind): number {
  const caps = [request.max_tokens, request.max_completion_tokens].filter((cap) => typeof cap === "number");
  return caps.length > 0 ? Math.max(...caps) : TOKEN_CAP;
}

/** Servers add to a name: an owner or a path before it, and a tag, a file ending or a full date after it. */
export function isSameModel(asked: string, answered: string): boolean {
  const bare = (name: string): string =>
    name
      .toLowerCase()
      .replace(/^.*[/\\]/, "")
      .replace(/(\.gguf|:(latest|free|nitro|floor))$/, "");
  return [bare(answered), bare(answered).replace(/-20\d\d-?\d\d-?\d\d$/, "")].includes(bare(asked));
}
