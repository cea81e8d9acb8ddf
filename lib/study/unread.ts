// Replies that gave no vote: why, and how a few of them end, which shows what to mend in a prompt.
import { isRefusal } from "../ask/providers/outcome.js";
import { GIVEN_UP, placeOf, UNPARSED, type Reply } from "../ask/record/entries.js";
import type { Call } from "../debate/debate.js";
import { groupBy } from "../lists.js";
import { counted, firstFew, whole } from "../phrases.js";
import { oneLine } from "../reading/kinds.js";
import { whatWasStated } from "../reading/reply.js";
import { splitThinking } from "../reading/thinking.js";
import { gistOf } from "./gist.js";
import type { Study } from "./study.js";
import { isPrivate } from "./withhold.js";

const MOST_SHOWN = 5;
const ENDING_CHARACTERS = 120;

export interface Unread {
  /** How many there were, in a sentence. */
  summary: string;
  examples: { place: string; ending: string }[];
}

function endingOf({ text, finish }: Reply): string {
  const characters = [...oneLine(splitThinking(text).said.slice(-10 * ENDING_CHARACTERS))];
  const ending = (characters.length > ENDING_CHARACTERS ? "…" : "") + characters.slice(-ENDING_CHARACTERS).join("");
  return (ending || "(it says nothing)") + (finish === "length" ? " (cut off at the cap)" : "");
}

/** Why a reply has no vote, in a sentence or two. */
export function whyNoVote(call: Call, reply: Reply): string {
  const { finish, text } = reply;
  const { answerWith, answerPattern } = call.talk;
  if (finish === GIVEN_UP) return "The call failed for good, and was given up on.";
  if (finish === UNPARSED) return "The server could not parse the reply, and passed on none of it.";
  if (isRefusal(finish)) return "A content filter stopped the reply.";
  if (!splitThinking(text).said.trim())
    return text.trim() ? "It only thought, and said nothing." : "The reply is empty.";
  const { vote } = gistOf(call, reply);
  if (vote !== null)
    return `The reading rules that this study ran with found no answer here. The present ones find ${vote}, but the recorded vote stands, as the debate was held with it.`;
  if (finish === "length") return "It reached the token cap before it had stated a whole answer.";
  if (reply.withheld) return "The reader found no answer in its words, which are withheld.";
  if (answerPattern !== undefined) return "The study's answerPattern finds no readable answer in it.";
  const kind = answerWith === "number" ? "number" : "option";
  return {
    unclear: `What it gives as its answer is not exactly one ${kind}, and in doubt a vote is missing.`,
    quoted:
      "Its answer stands under a mind's heading, or in a quotation, and the rest of the reply leaves in doubt whether that is its own.",
    none: `It never marks one ${kind} as its own answer, with a label, a box or a plain statement.`,
  }[whatWasStated(text, call.question.options, call.talk)];
}

/** Undefined where every reply gave a vote. Models take turns, and private words are never shown. */
export function unreadOf(studies: Study[]): Unread | undefined {
  const replies = studies.flatMap(({ record }) => [...record.replies.values()]);
  const hidden = studies.flatMap((study) =>
    (study.setup ? study.plan.crowds : []).filter((crowd) => isPrivate(study, crowd)).map(({ name }) => name),
  );
  const unread = replies.filter(
    ({ vote, finish, step }) => vote === null && !step && finish !== GIVEN_UP && !isRefusal(finish),
  );
  const byModel = groupBy(
    unread.filter(({ withheld, crowd }) => !withheld && !hidden.includes(crowd)),
    ({ model }) => model,
  );
  const shown = [...byModel.values()]
    .flatMap((own) => own.slice(0, MOST_SHOWN).map((reply, turn) => ({ reply, turn })))
    .sort((one, other) => one.turn - other.turn)
    .slice(0, MOST_SHOWN);
  if (unread.length === 0) return undefined;
  const ends = shown.length === 1 ? "one ends" : `${shown.length} of them end`;
  return {
    summary: `${whole(unread.length)} of ${counted(replies.length, "reply", "replies")} gave no vote. ${shown.length > 0 ? `Here is how ${ends}` : "Their words are private"}.`,
    examples: shown.map(({ reply }) => ({
      place: (reply.phase === "pilot" ? "pilot, " : "") + placeOf(reply),
      ending: endingOf(reply),
    })),
  };
}

export function unreadText({ summary, examples }: Unread): string {
  return `${summary}\n${firstFew(examples.map(({ place, ending }) => `${place}: ${ending}`))}`;
}
