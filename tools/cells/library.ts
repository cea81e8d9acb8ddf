// The public surface as cells have it away from the kernel. It reads no file, and can't call a model.
import { recordOf } from "../../lib/ask/record/record.js";
import * as common from "../../lib/common.js";
import type { Debate } from "../../lib/debate/debate.js";
import { CrowdsError } from "../../lib/errors.js";
import type * as Surface from "../../lib/index.js";
import { PATH, requireKind } from "../../lib/options.js";
import type { Vote } from "../../lib/scoring/polls.js";
import { voteIn, type TableOptions } from "../../lib/scoring/tables/rows.js";
import { asDeclared, declaredIn, type DeclaredStudy, type StudySettings } from "../../lib/study/file/declare.js";
import { inspectStudy } from "../../lib/study/inspect.js";
import { debatesWithoutCalls, readRunOptions, type RunOptions } from "../../lib/study/run/offline.js";
import type { Study } from "../../lib/study/study.js";

const NO_CALLS = "A page never calls a model. To make calls, use `crowds lab`.";

function refuse(problem: string): never {
  throw new CrowdsError(problem);
}

/** For a page, which has no files. Such a study can be rehearsed. */
function declareInMemory(path: string, settings: StudySettings): DeclaredStudy {
  requireKind("declareStudy takes", PATH, path);
  const read = (name: string): never =>
    refuse(`A page can't read ${name}. Use generated questions, or simulateDebates on a recording.`);
  const folder = declaredIn({ path, pathOf: String, has: () => false, read }, settings);
  return asDeclared(inspectStudy(folder, recordOf([])).study);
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

/** A log's votes, read again by another rule. A carried vote follows the reply that it stands from. */
export function rereadVotes(votes: readonly Vote[], answerPattern: string): Vote[] {
  const latest = new Map<string, string | null>();
  return votes.map((vote) => {
    const { crowd, run, question, mind, text, asked, carried } = vote;
    const seat = JSON.stringify([crowd, run, question, mind]);
    if (asked && text !== undefined) latest.set(seat, voteIn(text, asked, answerPattern));
    else if (!carried) return vote;
    const answer = latest.get(seat) ?? null;
    return { ...vote, answer, unread: answer === null || undefined };
  });
}
