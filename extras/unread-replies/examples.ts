// Replies that gave no vote, and how a few of them end, which shows what to mend in a prompt.
import { isRefusal } from "../../lib/ask/providers/outcome.js";
import { splitThinking } from "../../lib/ask/providers/thinking.js";
import { GIVEN_UP, placeOf, type Reply, type Slot } from "../../lib/ask/record/entries.js";
import { groupBy, sumOf } from "../../lib/lists.js";
import { counted, firstFew, oneLine, whole } from "../../lib/phrases.js";
import { isPrivate } from "../privacy/calibrations.js";
import { debateKey } from "../record/entries.js";
import type { Study } from "../study.js";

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

/** Undefined where every reply gave a vote. Models take turns, and private words are never shown. */
export function unreadOf(studies: Study[]): Unread | undefined {
  const replies = sumOf(studies, ({ record }) => record.replies.size);
  const hidden = studies.flatMap((study) =>
    (study.setup ? study.plan.crowds : []).filter((crowd) => isPrivate(study, crowd)).map(({ name }) => name),
  );
  const unread = studies
    .flatMap((study) => [...study.record.replies.values()].filter((reply) => isVote(study, reply)))
    .filter(({ vote, finish }) => vote === null && finish !== GIVEN_UP && !isRefusal(finish));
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
    summary: `${whole(unread.length)} of ${counted(replies, "reply", "replies")} gave no vote. ${shown.length > 0 ? `Here is how ${ends}` : "Their words are private"}.`,
    examples: shown.map(({ reply }) => ({
      place: (reply.phase === "pilot" ? "pilot, " : "") + placeOf(reply),
      ending: endingOf(reply),
    })),
  };
}

export function unreadText({ summary, examples }: Unread): string {
  return `${summary}\n${firstFew(examples.map(({ place, ending }) => `${place}: ${ending}`))}`;
}

/** A step is no vote, unless its debate returned it as the decision. */
export function isVote({ record }: Study, { crowd, question, mind, round, step }: Slot): boolean {
  if (!step) return true;
  const { turns = [], decision } = record.debates.get(debateKey(crowd, question)) ?? {};
  const deciding = typeof decision === "number" ? turns[decision] : undefined;
  return deciding?.seat === mind && deciding.round === round && deciding.step === step;
}
