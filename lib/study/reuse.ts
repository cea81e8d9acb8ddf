// Opens the studies that a study reuses. They are only read, and a frozen study reads each only once.
import { existsSync, realpathSync } from "node:fs";
import type { Offer } from "../ask/record/entries.js";
import { CrowdsError } from "../errors.js";
import { fingerprint } from "../hash.js";
import { firstFew } from "../phrases.js";
import { folderAt, openStudy, verify } from "./folder.js";
import { offersFrom } from "./shelf.js";
import { setupOf, type Study } from "./study.js";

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

/** What each source that is still to be read can give. `source` is its name in the record. */
export function sourcesToReuse(study: Study): { source: string; offers: Offer[] }[] {
  const { folder, reuse } = setupOf(study);
  const { plan, record } = study;
  // Format 2 didn't record its sources, so one that is gone is taken to have been read.
  const tookUnrecorded = record.reused.length === 0 && [...record.replies.values()].some(({ origin }) => origin);
  return reuse.flatMap((name) => {
    const source = fingerprint([name, plan.crowds.map((crowd) => crowd.name)]);
    const path = folder.pathOf(name);
    const isRead = record.reused.some((read) => read.source === source) || (tookUnrecorded && !existsSync(path));
    if (isRead && !plan.draft) return [];
    const offers = offersFrom(openSource(path, folder.path));
    if (offers.length > 0) return { source, offers };
    throw new CrowdsError(`\`reuse\` names ${path}, which has no replies. Run it first, or remove \`reuse\`.`);
  });
}
