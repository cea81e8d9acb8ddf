// What a mind was really sent, rebuilt from the record.
import { SILENCE, walkDebate, type Call } from "../debate/debate.js";
import { messagesOf, type Message } from "../debate/messages.js";
import { CrowdsError, quoted } from "../errors.js";
import { objectWith, requireKind, STUDY } from "../options.js";
import { hearsAGap, saidTo } from "./replay.js";
import { requireStudyCrowd, testQuestions, type Study } from "./study.js";

const CALIBRATION = "(the crowd's calibration)";

/** The messages of one call of the test set, with their roles. `question` is an id. A calibration's text is left out. */
export function messagesFor(
  study: Study,
  which: { crowd: string; question: string; round: number; seat: number },
): Message[] {
  requireKind("messagesFor takes", STUDY, study);
  requireKind(
    "After its study, messagesFor takes",
    objectWith("{ crowd, question, round, seat }", "crowd", "question"),
    which,
  );
  const { crowd: name, question: id, round, seat } = which;
  const crowd = requireStudyCrowd(study, name);
  const question = testQuestions(study).find((one) => one.id === id);
  if (!question) throw new CrowdsError(`There is no question with the id ${quoted(id)}.`);
  const calls: Call[] = [];
  walkDebate(study.plan, { phase: "test", crowd, question }, (call) => {
    calls.push(call);
    return saidTo(study, call) ?? SILENCE;
  });
  const call = calls.find((one) => one.round === round && one.mind.seat === seat);
  if (!call)
    throw new CrowdsError(
      `Crowd ${name} has seats 1 to ${crowd.minds.length} and rounds 0 to ${study.plan.rounds}, not seat ${quoted(seat)} in round ${quoted(round)}.`,
    );
  if (hearsAGap(study, call)) throw new CrowdsError(`Round ${round - 1} of that debate has not been recorded yet.`);
  return messagesOf(call, crowd.calibration && CALIBRATION);
}
