// Takes replies from the earlier studies that `reuse` names, so that they are not paid for twice.
import { existsSync, realpathSync } from "node:fs";
import type { Asker } from "../../lib/ask/asker.js";
import type { Crowd } from "../../lib/debate/design.js";
import { CrowdsError } from "../../lib/errors.js";
import { fingerprint } from "../../lib/hash.js";
import { counted, firstFew } from "../../lib/phrases.js";
import { crowdOf } from "../../lib/study/study.js";
import type { Offer } from "../record/entries.js";
import { folderAt, openStudy } from "../study-file/open.js";
import { setupOf, type Study } from "../study.js";
import { verify } from "../verify/verify.js";
import { offersFrom, type ReplyFinder, type Reusable } from "./finder.js";

function openSource(path: string, home: string): Study {
  const lead = `\`reuse\` names ${path}`;
  if (!existsSync(path))
    throw new CrowdsError(`${lead}, which is not there. Mend the path, or remove \`reuse\` to make every call anew.`);
  if (realpathSync(folderAt(path).path) === realpathSync(home))
    throw new CrowdsError(`${lead}, which is this very study.`);
  const { problems } = verify(path);
  if (problems.length > 0)
    throw new CrowdsError(`${lead}, which doesn't verify, so nothing is taken from it:\n${firstFew(problems)}`);
  return openStudy(path);
}

/** The studies that a study reuses are only read, and a frozen study reads each only once. */
export function sourcesToReuse(study: Study): Reusable[] {
  const { folder, reuse } = setupOf(study);
  const { plan, record } = study;
  return reuse.flatMap((name) => {
    const source = fingerprint([name, plan.crowds.map((crowd) => crowd.name)]);
    const path = folder.pathOf(name);
    if (!plan.draft && record.reused.some((read) => read.source === source)) return [];
    const offers = offersFrom(openSource(path, folder.path));
    if (offers.length > 0) return { source, offers };
    throw new CrowdsError(`\`reuse\` names ${path}, which has no replies. Run it first, or remove \`reuse\`.`);
  });
}

/** Records the replies that a finder has taken from other studies since this was last called. */
export function recordTaken({ taken }: ReplyFinder, asker: Asker): void {
  for (const copy of taken.splice(0)) asker.append(copy);
}

/** After this, a frozen study stands alone. It keeps as spares what an unfinished pilot, or a function, may yet ask for. */
export function takeReused(study: Study, ahead: ReplyFinder, sources: Reusable[], asker: Asker): void {
  const { plan, record } = study;
  const { decision } = ahead.study.record;
  const used = new Set(ahead.taken.map(({ hash }) => hash));
  recordTaken(ahead, asker);
  if (used.size > 0) asker.progress.notify(`${counted(used.size, "reply is", "replies are")} reused.`);
  if (plan.draft) return;
  if (decision && !record.decision) asker.append({ type: "pilot", decision });
  const isOpen = (crowd?: Crowd): unknown => crowd && (crowd.protocol ?? (plan.pilot && !decision));
  const mayServe = ({ reply }: Offer): unknown =>
    reply.phase === "test" && !used.has(reply.hash) && isOpen(crowdOf(study, reply.crowd));
  for (const { source, offers } of sources) asker.append({ type: "reuse", source, spares: offers.filter(mayServe) });
}
