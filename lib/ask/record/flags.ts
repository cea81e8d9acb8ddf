// What can be wrong with a reply that still counts as one. Each is told as it happens, and counted in the report.
import type { Mind } from "../../debate/plan.js";
import { isSameModel } from "../providers/names.js";
import { isRefusal } from "../providers/outcome.js";
import { GIVEN_UP, type Reply } from "./entries.js";

/** English has about four bytes to a token. Twice that means that the server dropped much of the prompt. */
const MOST_BYTES_PER_TOKEN = 8;

export const FLAGS = {
  reasoning: "showed reasoning",
  otherModel: "came from another model than the one asked for",
  cutOff: "ended at the token cap",
  refused: "met a content filter",
  truncated: "had a prompt that the server seems to have truncated",
  quotes: "quoted the calibration, which pages and shared copies withhold unless it is public",
  ignoredGrammar: "broke the grammar, so the server seems to ignore `constrain`",
  givenUp: "never came: the call failed for good and was given up on, so the vote is missing",
};

export type Flag = keyof typeof FLAGS;

export function isOtherModel({ model }: Pick<Reply, "model">, mind: Mind): boolean {
  return model !== null && ![mind.model, mind.answersAs].some((name) => name && isSameModel(name, model));
}

/** A chat only grows, so its count of tokens must grow with its bytes. */
export function hasForgotten(now: Pick<Reply, "sent" | "usage">, before: Reply | undefined): boolean {
  if (!now.usage || !before?.usage) return false;
  return now.sent - before.sent > MOST_BYTES_PER_TOKEN * (now.usage.input - before.usage.input);
}

export function breaksGrammar({ gist, finish, text }: Reply, { constrain, body }: Mind): boolean {
  if (gist) return gist.brokeGrammar === true;
  return constrain === true && !body?.grammar && finish === "stop" && !/^ANSWER: .+\nReason: .+\.$/s.test(text);
}

export function flagsOf(reply: Reply, mind: Mind): Flag[] {
  const tokens = reply.usage?.input;
  const raised: Record<Flag, unknown> = {
    reasoning: reply.reasoning,
    otherModel: isOtherModel(reply, mind),
    cutOff: reply.finish === "length",
    refused: isRefusal(reply.finish),
    truncated: reply.forgot ?? (tokens && reply.sent > 4000 && reply.sent > MOST_BYTES_PER_TOKEN * tokens),
    quotes: reply.quotes,
    ignoredGrammar: breaksGrammar(reply, mind),
    givenUp: reply.finish === GIVEN_UP,
  };
  return (Object.keys(FLAGS) as Flag[]).filter((flag) => raised[flag]);
}
