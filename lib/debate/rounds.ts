// The study file's protocol, which by default is the registered one.
import { hears, ordered, plantedAnswers } from "./controls.js";
import type { Topic } from "./debate.js";
import { talkOf, type Design } from "./plan.js";
import type { Heard } from "./prompts.js";
import type { Asking, Seat, Steps } from "./protocol.js";

/** Rounds are simultaneous: every mind hears the round before, and nothing older. Only the test set has talk. */
export function* inRounds(design: Design, topic: Topic): Steps {
  const rounds = topic.phase === "test" ? design.rounds : 0;
  const planted = plantedAnswers(design, topic);
  let before: Heard[] = [];
  for (let round = 0; round <= rounds; round++) {
    const said = yield topic.crowd.minds.map((mind): [Seat, Asking] => [
      mind,
      { round, hears: heardBy(design, topic, round, mind.seat, before) },
    ]);
    before = [...said, ...planted];
  }
  return undefined;
}

/** What the mind in a seat hears of the round before, in the order in which it hears it. */
export function heardBy(
  design: Design,
  { crowd, question }: Topic,
  round: number,
  seat: number,
  before: Heard[],
): Heard[] {
  const audible = before.filter((speaker) => hears(crowd.hears, seat, speaker.seat, before.length));
  return ordered(audible, talkOf(design, crowd).order, { question, round, seat });
}
