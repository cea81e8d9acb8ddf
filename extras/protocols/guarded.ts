// Runs a user's protocol with two more guards: against prompts built from missing values, and against calls of its own.
import type { Fields } from "../../lib/ask/providers/request.js";
import { describeProtocol, describeTurn, type Call } from "../../lib/debate/calls.js";
import type { Protocol } from "../../lib/debate/protocol.js";
import { BrokenRule } from "../../lib/debate/rules.js";
import { runProtocol, type AnswerCall } from "../../lib/debate/run-protocol.js";
import type { DebateState } from "../../lib/debate/state.js";
import { callsForbidden } from "../lone-calls/samples.js";
import { missingFrom, type Material } from "./missing.js";

const OWN_CALL =
  "it calls `model(…).ask`, which is outside the study's record and budget, and would be paid for in every estimate. " +
  "Use the `ask` that the protocol is given, and make any other model the crowd's `judge`";

/** By call, why it must not be paid for. */
const flaws = new WeakMap<Call, string>();

/** Whoever would pay for a call, or stands in for paying, asks this first. A recorded reply may still be replayed. */
export function requireSound(call: Call): void {
  const flaw = flaws.get(call);
  if (flaw) throw new BrokenRule(flaw);
}

/** The same answerer, which first notes whether a call's words were built from something that isn't there. */
export function notingFlaws(state: DebateState, protocol: Protocol, fields: Fields, answer: AnswerCall): AnswerCall {
  const { question } = state.task;
  const material = (): Material => ({
    texts: [
      ...[question.text, ...question.options, ...state.asked.map(({ said }) => said?.text ?? "")],
      // A trial watches which fields the protocol reads, and this must not count as reading them.
      ...Object.values(Object.getOwnPropertyDescriptors(fields)).map(({ value }) => JSON.stringify(value) ?? ""),
    ],
    code: String(protocol),
  });
  return (call) => {
    const missing = missingFrom(call, material);
    if (missing)
      flaws.set(call, `${describeProtocol(state.task)}: the call to ${describeTurn(call.mind.seat, call)} ${missing}.`);
    return answer(call);
  };
}

/** A study runs its protocols hundreds of times on scripted minds, so a call of their own would be paid for each time. */
export function runInStudy(
  state: DebateState,
  protocol: Protocol,
  answer: AnswerCall,
  fields: Fields,
): Promise<DebateState> {
  return runProtocol(
    state,
    (table, refuse) =>
      callsForbidden.run(
        () => refuse(OWN_CALL),
        () => protocol(table),
      ),
    notingFlaws(state, protocol, fields, answer),
    fields,
  );
}
