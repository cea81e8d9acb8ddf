// A call as a list of messages. Sending, hashing, pricing and showing a call all start from here.
import type { Call } from "./debate.js";
import { fill, promptOf } from "./prompts.js";

/** One message of a call to a model. */
export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

/** Services refuse an empty turn, so this stands for an empty reply. Recorded requests depend on these very words. */
const NO_REPLY = "(No reply.)";

function systemText({ talk, mind }: Call, calibration: string | undefined): string {
  const instruction = mind.instruction ?? talk.instruction;
  if (calibration === undefined) return instruction;
  return instruction ? fill(talk.templates.calibrated, { calibration, instruction }) : calibration;
}

function movesOf({ talk, question, mind, heard, earlier }: Call): Message[] {
  const prompt: Message = { role: "user", content: promptOf(talk, question, mind.seat, heard) };
  if (!earlier) return [prompt];
  const reply: Message = { role: "assistant", content: earlier.text.trim() ? earlier.text : NO_REPLY };
  return [...movesOf(earlier.call), reply, prompt];
}

/** `calibration` is the text of the crowd's, or whatever is to stand in its place. */
export function messagesOf(call: Call, calibration?: string): Message[] {
  const system = systemText(call, calibration);
  return system ? [{ role: "system", content: system }, ...movesOf(call)] : movesOf(call);
}
