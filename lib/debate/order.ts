// The order in which a mind hears the answers. Each keeps its label, and answers that tie stay in seat order.
import type { Question } from "../questions/question.js";
import { seeded, shuffled } from "../random.js";
import { plurality, type Ballot } from "../scoring/plurality.js";
import type { Order } from "./plan.js";
import type { Heard } from "./prompts.js";

export const ORDER_WORDS: Record<Order, string> = {
  seat: "in seat order",
  reversed: "in reversed seat order",
  shuffled: "in a shuffled order",
  rightFirst: "with the right answers first",
  rightLast: "with the right answers last",
  pluralityFirst: "with the plurality's answers first",
  pluralityLast: "with the plurality's answers last",
};

/** Who is listening, and when. */
export interface Listening {
  question: Question;
  round: number;
  seat: number;
}

function moved(heard: Heard[], answer: Ballot, to: "first" | "last"): Heard[] {
  const chosen = heard.filter(({ vote }) => vote !== null && vote === answer);
  const rest = heard.filter((one) => !chosen.includes(one));
  return to === "first" ? [...chosen, ...rest] : [...rest, ...chosen];
}

/** `heard` is in seat order. The plurality is that of the answers which this mind hears. */
export function ordered(heard: Heard[], order: Order = "seat", { question, round, seat }: Listening): Heard[] {
  const leading = (): Ballot => plurality(heard.map(({ vote }) => vote));
  switch (order) {
    case "seat":
      return heard;
    case "reversed":
      return heard.toReversed();
    case "shuffled":
      return shuffled(heard, seeded("order", question.id, round, seat));
    case "rightFirst":
      return moved(heard, question.answer, "first");
    case "rightLast":
      return moved(heard, question.answer, "last");
    case "pluralityFirst":
      return moved(heard, leading(), "first");
    case "pluralityLast":
      return moved(heard, leading(), "last");
  }
}
