// Opens the studies that a study reuses. They are only read, and a frozen study reads each only once.
import { existsSync, realpathSync } from "node:fs";
import { CrowdsError } from "../errors.js";
import { fingerprint } from "../hash.js";
import { firstFew } from "../phrases.js";
import { folderAt, openStudy, verify } from "./folder.js";
import { offersFrom, type Reusable } from "./shelf.js";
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

/** Those that are still to be read. */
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
