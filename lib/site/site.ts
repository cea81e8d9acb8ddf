// Runs the notebooks on each study, side by side, and makes the pages. The same studies give the same bytes.
import { availableParallelism } from "node:os";
import type { Kernel } from "../jupyter/kernel.js";
import { withKernel } from "../jupyter/notebook.js";
import { range } from "../lists.js";
import { reportOf } from "../report/report.js";
import { openResults, type ResultsOptions } from "../report/results.js";
import { votesCsv } from "../scoring/votes-file.js";
import { tell } from "../terminal.js";
import { chapterPage } from "./chapter.js";
import { contentsOf, fileOf, POWER, type Contents, type Part } from "./contents.js";
import { explorerPage } from "./explorer.js";
import { writeSite } from "./folder.js";
import { frontPage } from "./front.js";

/** Each kernel holds a compiler, at about 400 MiB. */
const MOST_KERNELS = 4;

type Job = [file: string, make: (kernel: Kernel) => string | Promise<string>];

function jobsOf(contents: Contents, part: Part): Job[] {
  const { results, report, chapters } = part;
  const pages = chapters.map((chapter): Job => [
    fileOf(part, chapter.page),
    (kernel) => chapterPage(kernel, contents, chapter, part),
  ]);
  if (results.unfinished) return pages;
  return [
    ...pages,
    [fileOf(part, "explorer.html"), () => explorerPage(contents, part)],
    [fileOf(part, "votes.csv"), () => votesCsv(results.votes)],
    [fileOf(part, "results.json"), () => `${JSON.stringify(report, null, 2)}\n`],
  ];
}

/** Starting a kernel costs more than most notebooks do, so each kernel takes one notebook after another. */
async function makeAll(jobs: Job[]): Promise<Map<string, string>> {
  const [waiting, made] = [[...jobs], new Map<string, string>()];
  const worker = async (kernel: Kernel): Promise<void> => {
    for (let job; (job = waiting.shift());) {
      const [file, make] = job;
      try {
        made.set(file, await make(kernel));
      } catch (error) {
        waiting.length = 0;
        throw error;
      }
      tell(`Made ${file} (${made.size} of ${jobs.length})`);
    }
  };
  const workers = range(Math.min(MOST_KERNELS, availableParallelism())).map(() => withKernel("site", worker));
  // All end first, so that an error is the last thing said.
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return made;
}

/** Gives what to tell the user. Nothing is written unless every page was made. */
export async function renderSite(paths: string[], out: string, options: ResultsOptions = {}): Promise<string> {
  const contents = contentsOf(
    paths.map((path) => {
      const results = openResults(path, options);
      return { path, options, results, report: reportOf(results) };
    }),
  );
  const jobs: Job[] = [
    [POWER.page, (kernel) => chapterPage(kernel, contents, POWER)],
    ...contents.flatMap((part) => jobsOf(contents, part)),
    ["index.html", () => frontPage(contents)],
  ];
  const index = await writeSite(
    out,
    jobs.map(([file]) => file),
    () => makeAll(jobs),
  );
  const abouts = contents.map(({ report, results }) => `${report.title}. ${report.about} ${results.unfinished ?? ""}`);
  return [...abouts.map((about) => about.trim()), `Open ${index}`].join("\n");
}
