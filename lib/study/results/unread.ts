// Replies that gave no vote: how a few of them end, which shows what to mend in a prompt, and when they stop a run.
import { isRefusal } from "../../ask/providers/outcome.js";
import { GIVEN_UP, placeOf, slotKey, slotOf, type Reply } from "../../ask/record/entries.js";
import type { Call, Debate } from "../../debate/debate.js";
import { isUnread, type Answered } from "../../debate/sitting.js";
import { CrowdsError } from "../../errors.js";
import { ensure, groupBy, texts } from "../../lists.js";
import { counted, firstFew, percent, whole } from "../../phrases.js";
import { oneLine } from "../../reading/kinds.js";
import { splitThinking } from "../../reading/thinking.js";
import { MAX_UNREAD } from "../../registered.js";
import { sidesOf } from "../../scoring/predictions.js";
import { heardAs, isVote, replayed, testTopics } from "../replay.js";
import { isPrivate, namedRounds, setupOf, type Study } from "../study.js";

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
  const replies = studies.flatMap(({ record }) => [...record.replies.values()]);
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

const LEAST_REPLIES = 30;
/** Standard errors. The count is looked at after every reply, so two would stop too many sound runs. */
const CLEAR = 4;

/** Stops a run once it is clear that too many replies are unread for a verdict. */
export class UnreadWatch {
  private readonly tallies = new Map<string, { seen: Set<string>; unread: number }>();
  private excess?: string;

  /** `ahead` is the study with all that it can get for nothing, held by today's functions. */
  constructor(
    private readonly study: Study,
    ahead: Study,
  ) {
    for (const topic of testTopics(ahead)) {
      const { behind, debate } = replayed(ahead, topic);
      for (const { call, reply } of behind) this.count(call, heardAs(ahead, call, reply));
      if (debate) this.countDecision(debate);
    }
  }

  count(call: Call, answered: Answered): void {
    const { plan } = this.study;
    const { phase, crowd, round, step } = call;
    const bearsOnVerdict = crowd.protocol ?? [0, plan.rounds, ...namedRounds(plan, crowd.name)].includes(round ?? -1);
    if (phase === "test" && step === undefined && bearsOnVerdict)
      this.tally(crowd.name, `replies in round ${round}`, slotKey(slotOf(call)), isUnread(call, answered));
  }

  /** A protocol may abstain on purpose, so a decision that is no reply counts only where a prediction rests on it. */
  countDecision({ crowd, question, decision }: Debate): void {
    const sides = Object.values(this.study.plan.predictions ?? {}).flatMap(sidesOf);
    const isPredicted = sides.some((side) => side.crowd === crowd && side.measure === "decision");
    if (decision && (decision.turn ?? isPredicted)) this.tally(crowd, "decisions", question.id, decision.vote === null);
  }

  private tally(crowd: string, what: string, which: string, isUnread: boolean): void {
    const tally = ensure(this.tallies, `${crowd}/${what}`, () => ({ seen: new Set<string>(), unread: 0 }));
    if (tally.seen.has(which)) return;
    const { size } = tally.seen.add(which);
    if (isUnread) tally.unread++;
    const { maxUnread = MAX_UNREAD } = this.study.plan;
    if (
      size >= LEAST_REPLIES &&
      tally.unread > size * maxUnread + CLEAR * Math.sqrt(size * maxUnread * (1 - maxUnread))
    )
      this.excess ??= `${whole(tally.unread)} of crowd ${crowd}'s first ${whole(size)} ${what} are unread, and maxUnread is ${percent(maxUnread)}`;
  }

  /** Throws where another call would be paid for in vain. */
  readonly guard = (): void => {
    if (!this.excess) return;
    const { study } = this;
    const { path } = setupOf(study).folder;
    const unread = unreadOf([study]);
    const cure = "Set `answerPattern`, or raise `maxUnread`";
    const way = study.plan.draft
      ? `${cure}, and run again. No reply is paid for twice.`
      : `${cure}, in a new study${study.protocols.size > 0 ? "" : `: crowds init NEW --from ${path}`}. Give it \`reuse\` with this folder's path, and these replies are read again at no cost.`;
    const note = "A reply that is read anew is heard anew, so the talk that followed it is asked again.";
    throw new CrowdsError(
      texts(
        `Stopped, since its verdicts would be unscored: ${this.excess}.`,
        unread && unreadText(unread),
        way,
        note,
      ).join("\n"),
    );
  };
}
