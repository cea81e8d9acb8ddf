// The public surface as cells have it away from the kernel. It reads no file, and can't call a model.
import * as common from "../../lib/common.js";
import type { Debate, Topic } from "../../lib/debate/debate.js";
import { CrowdsError } from "../../lib/errors.js";
import type * as Surface from "../../lib/index.js";
import type { Vote } from "../../lib/scoring/polls.js";
import type { TableOptions } from "../../lib/scoring/tables/votes.js";
import { pilotTopics, replay, testTopics } from "../../lib/study/replay.js";
import type { Study } from "../../lib/study/study.js";

function refuse(problem: string): never {
  throw new CrowdsError(problem);
}

/** `open` gives the study or the table that a cell names. */
export function libraryOn(open: (path: string, options?: TableOptions | number) => Study | Vote[]): typeof Surface {
  const step =
    (topicsOf: (study: Study) => Topic[]) =>
    (study: Study, { live = false } = {}): Promise<Debate[]> =>
      live
        ? refuse("A page never calls a model. To make calls, use `crowds lab`.")
        : Promise.resolve(replay(study, topicsOf(study)).debates);
  return {
    ...common,
    openStudy(path) {
      const subject = open(path);
      return Array.isArray(subject) ? refuse(`"${path}" is a table of votes. Open it with readVotes.`) : subject;
    },
    readVotes(path, options) {
      const subject = open(path, options);
      return Array.isArray(subject) ? subject : common.votesOf(subject);
    },
    runPilot: step(pilotTopics),
    runDebates: step((study) => testTopics(study)),
    estimate: () => refuse("An estimate needs the study's own folder. Use `crowds estimate`."),
  };
}
