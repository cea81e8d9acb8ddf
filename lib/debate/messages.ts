// Builds the messages and the request of a call. Sending, hashing, pricing and showing a call all start from here.
import { markOf, type Calibration, type ChatRequest, type Message } from "../ask/providers/request.js";
import { fingerprint } from "../hash.js";
import { fill } from "../phrases.js";
import type { Call } from "./calls.js";
import { promptOf } from "./prompts.js";
import { ANSWER_KINDS } from "./reading/kinds.js";

/**
 * Services refuse an empty message, so this stands for an empty reply. Recorded requests depend on these exact words.
 */
const NO_REPLY = "(No reply.)";

/** The calibration that a call carries, if any. A judge never carries one. */
export function calibrationOf({ crowd, mind }: Pick<Call, "crowd" | "mind">): Calibration | undefined {
  return mind.seat > crowd.minds.length ? undefined : crowd.calibration;
}

function systemText({ talk, mind, prompt }: Call, calibration: string | undefined): string {
  const own = typeof prompt === "object" && prompt[0]?.role === "system" ? prompt[0].content : undefined;
  const instruction = own ?? mind.instruction ?? talk.instruction;
  if (calibration === undefined) return instruction;
  return instruction ? fill(talk.templates.calibrated, { calibration, instruction }) : calibration;
}

/**
 * A call's messages, after the system message. If a protocol gives a list of messages, that is the whole conversation.
 */
function conversationOf({ talk, question, mind, heard, earlier, tell, prompt }: Call): Message[] {
  const told = (content: string): string => (tell ? `${tell}\n\n${content}` : content);
  if (typeof prompt === "object") {
    const given = prompt.slice(prompt[0]?.role === "system" ? 1 : 0);
    const last = given.findLastIndex(({ role }) => role === "user");
    return given.map(({ role, content }, place) => ({ role, content: place === last ? told(content) : content }));
  }
  const asked: Message = { role: "user", content: told(prompt ?? promptOf(talk, question, mind.seat, heard)) };
  if (!earlier) return [asked];
  const reply: Message = { role: "assistant", content: earlier.text.trim() ? earlier.text : NO_REPLY };
  return [...conversationOf(earlier.call), reply, asked];
}

/** All the messages of a call. `standIn` is the text to put where the mind's calibration goes, if it has one. */
export function messagesOf(call: Call, standIn: string): Message[] {
  const system = systemText(call, calibrationOf(call) && standIn);
  return system ? [{ role: "system", content: system }, ...conversationOf(call)] : conversationOf(call);
}

/** A call's request as anyone can rebuild it from the record: with no secret, and a placeholder for any calibration. */
export function publicRequest(call: Call): ChatRequest {
  const { crowd, mind, question, talk, step, prompt } = call;
  const request: ChatRequest = { ...mind.request, messages: messagesOf(call, markOf(crowd.calibration)) };
  // A step that has its own prompt isn't asked for a vote, so it is not held to the grammar of one.
  if (mind.constrain && typeof request.grammar === "string")
    request.grammar =
      step && prompt ? undefined : fill(request.grammar, { choices: ANSWER_KINDS[talk.answerWith].grammar(question) });
  return request;
}

export function requestHash(call: Call): string {
  return fingerprint(publicRequest(call));
}
