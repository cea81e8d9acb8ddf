// The public surface as cells have it away from the kernel. It reads no file, and can't call a model.
import * as common from "../../lib/common.js";
import type { Debate } from "../../lib/debate/debate.js";
import { CrowdsError } from "../../lib/errors.js";
import type * as Surface from "../../lib/index.js";
import type { Vote } from "../../lib/scoring/polls.js";
import type { TableOptions } from "../../lib/scoring/tables/rows.js";
import { declareInMemory } from "../../lib/study/declare.js";
import { debatesWithoutCalls, readRunOptions, type RunOptions } from "../../lib/study/offline.js";
import type { Study } from "../../lib/study/study.js";

const NO_CALLS = "A page never calls a model. To make calls, use `crowds lab`.";

function refuse(problem: string): never {
  throw new CrowdsError(problem);
}

/** `open` gives the study or the table that a cell names. */
export function libraryOn(open: (path: string, options?: TableOptions | number) => Study | Vote[]): typeof Surface {
  const run =
    (until: "pilot" | "test") =>
    async (study: Study, options: RunOptions = {}): Promise<Debate[]> => {
      options = readRunOptions(options);
      if (options.live && !options.rehearse) refuse(NO_CALLS);
      return debatesWithoutCalls(study, until, options);
    };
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
    runPilot: run("pilot"),
    runDebates: run("test"),
    declareStudy: declareInMemory,
    model: () => refuse(NO_CALLS),
    estimate: () => refuse("An estimate needs the study's own folder. Use `crowds estimate`."),
  };
}
