// Stops a run once it is clear that too many replies are unread for a verdict.
import { slotKey, slotOf } from "../ask/record/entries.js";
import type { Call } from "../debate/debate.js";
import { isUnread, type Answered } from "../debate/sitting.js";
import { CrowdsError } from "../errors.js";
import { ensure, texts } from "../lists.js";
import { percent, whole } from "../phrases.js";
import { MAX_UNREAD } from "../registered.js";
import { heardAs, repliesBehind, testTopics } from "./replay.js";
import { namedRounds, setupOf, type Study } from "./study.js";
import { unreadOf, unreadText } from "./unread.js";

const LEAST_REPLIES = 30;
/** Standard errors. The count is looked at after every reply, so two would stop too many sound runs. */
const CLEAR = 4;

export class UnreadWatch {
  private readonly tallies = new Map<string, { replies: Set<string>; unread: number }>();
  private excess?: string;

  constructor(private readonly study: Study) {
    for (const { call, reply } of repliesBehind(study, testTopics(study)))
      this.count(call, heardAs(study, call, reply));
  }

  count(call: Call, answered: Answered): void {
    const { plan } = this.study;
    const { phase, crowd, round, step } = call;
    const bearsOnVerdict = crowd.protocol ?? [0, plan.rounds, ...namedRounds(plan, crowd.name)].includes(round ?? -1);
    if (phase !== "test" || step !== undefined || !bearsOnVerdict) return;
    const tally = ensure(this.tallies, `${crowd.name}/${round}`, () => ({ replies: new Set<string>(), unread: 0 }));
    const slot = slotKey(slotOf(call));
    if (tally.replies.has(slot)) return;
    const { size } = tally.replies.add(slot);
    if (isUnread(call, answered)) tally.unread++;
    const { maxUnread = MAX_UNREAD } = plan;
    if (
      size >= LEAST_REPLIES &&
      tally.unread > size * maxUnread + CLEAR * Math.sqrt(size * maxUnread * (1 - maxUnread))
    )
      this.excess ??= `${whole(tally.unread)} of crowd ${crowd.name}'s first ${whole(size)} replies in round ${round} are unread, and maxUnread is ${percent(maxUnread)}`;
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
