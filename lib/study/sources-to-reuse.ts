// Opens the studies that a study reuses. They are only read.
import { existsSync, realpathSync } from "node:fs";
import { CrowdsError } from "../errors.js";
import { firstFew } from "../phrases.js";
import { folderAt, openStudy, verify } from "./folder.js";
import { setupOf, type Study } from "./study.js";

function openSource(path: string, home: string): Study {
  const lead = `\`reuse\` names ${path}`;
  if (!existsSync(path))
    throw new CrowdsError(`${lead}, which is not there. Mend the path, or remove \`reuse\` to make every call anew.`);
  if (realpathSync(folderAt(path).path) === realpathSync(home))
    throw new CrowdsError(`${lead}, which is this very study.`);
  const { problems, replies } = verify(path);
  if (problems.length > 0)
    throw new CrowdsError(`${lead}, which doesn't verify, so nothing is taken from it:\n${firstFew(problems)}`);
  if (replies === 0) throw new CrowdsError(`${lead}, which has no replies. Run it first, or remove \`reuse\`.`);
  return openStudy(path);
}

/** A study that has taken its test replies stands alone, so a source may then be gone. */
export function sourcesToReuse(study: Study): Study[] {
  const { folder, reuse } = setupOf(study);
  const hasTaken = [...study.record.replies.values()].some(({ origin, phase }) => origin && phase === "test");
  return reuse.filter((path) => !hasTaken || existsSync(path)).map((path) => openSource(path, folder));
}
