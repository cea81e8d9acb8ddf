// The registered debate. Chapter 3 of the book shows the same function.
import { range } from "../lists.js";
import type { DebateTask } from "./calls.js";
import { controlled } from "./controls.js";
import type { Design } from "./design.js";
import type { Protocol, Said } from "./protocol.js";

/** Every mind answers alone in round 0. In each later round it hears all the answers of the round before, and no older ones. */
export function registeredProtocol(roundsOfTalk: number): Protocol {
  return async ({ minds, ask }) => {
    let hears: Said[] = [];
    for (const round of range(roundsOfTalk + 1)) {
      hears = await Promise.all(minds.map((mind) => ask(mind, { round, hears })));
    }
  };
}

/** Only the test set has talk. A pilot is round 0 alone. */
export function roundsOfTalk(design: Design, { phase }: DebateTask): number {
  return phase === "test" ? design.rounds : 0;
}

/** The registered protocol for one debate. If the crowd is a control, what each mind hears is changed on the way. */
export function plannedProtocol(design: Design, task: DebateTask): Protocol {
  const protocol = registeredProtocol(roundsOfTalk(design, task));
  return (table) =>
    protocol({ ...table, ask: (mind, turn) => table.ask(mind, controlled(design, task, mind.seat, turn)) });
}
