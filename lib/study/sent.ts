// What a mind was really sent, rebuilt from the record.
import { describeTurn } from "../debate/debate.js";
import { messagesOf, type Message } from "../debate/messages.js";
import { CrowdsError, quoted } from "../errors.js";
import { objectWith, requireKind, requireOptions, STUDY } from "../options.js";
import { GAP, heardAs, hearsAGap, replyTo, walk } from "./replay.js";
import { requireStudyCrowd, testQuestions, type Study } from "./study.js";

/** The messages of one call of the test set, with their roles. `question` is an id. A calibration's text is left out. */
export function messagesFor(
  study: Study,
  which: { crowd: string; question: string; round?: number; step?: string; seat: number },
): Message[] {
  requireKind("messagesFor takes", STUDY, study);
  requireKind(
    "After its study, messagesFor takes",
    objectWith("{ crowd, question, round, seat }", "crowd", "question"),
    which,
  );
  requireOptions(which, ["crowd", "question", "round", "step", "seat"]);
  const { crowd: name, question: id, round, step, seat } = which;
  const crowd = requireStudyCrowd(study, name);
  const question = testQuestions(study).find((one) => one.id === id);
  if (!question) throw new CrowdsError(`There is no question with the id ${quoted(id)}.`);
  const sitting = walk(study, { phase: "test", crowd, question }, (call) => {
    const reply = replyTo(study, call);
    return reply ? heardAs(study, call, reply) : GAP;
  });
  const call = sitting?.taken
    .map((taken) => taken.call)
    .find((one) => one.round === round && one.step === step && one.mind.seat === seat);
  if (!sitting || (call && hearsAGap(call)))
    throw new CrowdsError("What leads up to that call has not been recorded yet.");
  if (!call) throw new CrowdsError(`On question ${id}, crowd ${name} has no call to ${describeTurn(seat, which)}.`);
  return messagesOf(call, "(the crowd's calibration)");
}
