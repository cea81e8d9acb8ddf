// Freezes what a study's settings have added since its last run: the plan, new crowds, and edited protocols.
import type { Asker } from "../../lib/ask/asker.js";
import { isSame } from "../../lib/hash.js";
import { freezePlan } from "../../lib/study/live-run.js";
import { unfrozenCrowds } from "../../lib/study/study.js";
import type { FrozenProtocol } from "../protocols/frozen.js";
import { formerText } from "../protocols/write-transcript.js";
import { balanceWarnings } from "../question-files/balance.js";
import type { Study } from "../study.js";

/**
 * Records the plan, new crowds and changed protocols. A draft records only that it is one, and its protocols.
 * There a changed protocol outdates all its crowd's debates, so that no score mixes two versions of it.
 */
export function freeze(study: Study, protocols: Map<string, FrozenProtocol>, edited: Set<string>, asker: Asker): void {
  const { plan, record } = study;
  const { notify } = asker.progress;
  const unfrozen = plan.draft ? [] : unfrozenCrowds(study);
  if (plan.draft && !record.isDraft) asker.append({ type: "draft" });
  for (const crowd of plan.crowds) {
    const protocol = protocols.get(crowd.name);
    if (!protocol) continue;
    const isChanged = plan.draft
      ? edited.has(crowd.name) || !isSame(protocol, record.protocols.get(crowd.name))
      : protocol.text !== crowd.protocol?.text;
    if (isChanged && !unfrozen.includes(crowd)) asker.append({ type: "protocol", crowd: crowd.name, protocol });
    crowd.protocol = protocol;
    if (formerText(study, crowd))
      notify(`Warning: crowd ${crowd.name}'s protocol is not the text that froze. Until it is, its verdicts say so.`);
  }
  for (const crowd of record.frozen ? unfrozen : []) {
    asker.append({ type: "amendment", crowd: structuredClone(crowd) });
    notify(`Crowd ${crowd.name} is added as an amendment, and is reported as exploratory.`);
  }
  if (record.frozen || plan.draft) return;
  if ("items" in plan.questions)
    for (const warning of balanceWarnings(plan.questions.items)) notify(`Warning: ${warning}`);
  freezePlan(study, asker);
}
