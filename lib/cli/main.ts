#!/usr/bin/env node
// The `crowds` command: a thin layer over what the notebooks call.
import { readFileSync } from "node:fs";
import { Command, InvalidArgumentError, Option } from "commander";
import { REGISTERED_PILOT } from "../debate/pilot.js";
import { codeOf, CrowdsError, messageOf } from "../errors.js";
import { packagePath } from "../package.js";
import { generateQuestions, type QuestionSettings } from "../questions/generate.js";
import { KEY_FORMS, type KeyForm } from "../questions/keys.js";
import { letterAt, type Question } from "../questions/question.js";
import { questionWarnings, readQuestions } from "../questions/read.js";
import { reportOf } from "../report/report.js";
import { isSimulated, openResults, requireFinished, resultsOf, type ResultsOptions } from "../report/results.js";
import { advance, type RunOptions } from "../run/advance.js";
import { estimate } from "../run/estimate.js";
import { Interrupted } from "../run/stop.js";
import { votesCsv } from "../scoring/votes-file.js";
import { costOf } from "../study/cost.js";
import { describeCost } from "../report/criteria.js";
import { initStudy } from "../study/init.js";
import { REGISTERED_QUESTIONS } from "../study/plan.js";
import { firstFew, openStudy } from "../study/study.js";
import { verify } from "../study/verify.js";
import { tell } from "../terminal.js";
import { estimateText, print, printJson, reportText, verificationText } from "./print.js";

interface Json {
  json?: boolean;
}

function wholeNumber(value: string): number {
  if (!/^\d{1,15}$/.test(value)) throw new InvalidArgumentError("It must be a whole number, 0 or more.");
  return Number(value);
}

function optionCount(value: string): number {
  if (wholeNumber(value) < 2) throw new InvalidArgumentError("A question has at least 2 options.");
  return Number(value);
}

function usd(value: string): number {
  if (!/^\$?(\d+\.?\d*|\.\d+)(e-\d+)?$/.test(value))
    throw new InvalidArgumentError("It must be a number of dollars, such as 2.50.");
  return Number(value.replace("$", ""));
}

function twoCrowds(value: string): [string, string] {
  const [first, second, third] = value.split(",");
  if (!first || !second || third !== undefined)
    throw new InvalidArgumentError("It must be two crowds with a comma between them, such as C,A.");
  return [first, second];
}

function questionText({ id, text, options, answer }: Question): string {
  return [
    `${id}. ${text}`,
    ...options.map((option, place) => `  ${letterAt(place)}) ${option}`),
    `  Answer: ${answer}`,
  ].join("\n");
}

/** The options of the commands that take a study or a table of votes. */
function scoring(command: Command): Command {
  return command
    .option("--h4 <first,second>", "H4's two crowds (default: C,A)", twoCrowds)
    .option("--options <count>", "for a table of votes, how many options its questions have", optionCount);
}

const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
const program = new Command("crowds")
  .version(version)
  .description("Do AI minds that talk become more right, or only more alike?");

program
  .command("init <dir>")
  .description("start a study folder")
  .option("--from <old>", "copy another study's file, without its record")
  .action((folder: string, { from }: { from?: string }) => {
    for (const notice of initStudy(folder, from)) tell(notice);
    print(
      `Started a study in ${folder}${from ? "" : ", on simulated minds"}. Read its study.yaml, then: crowds run ${folder}`,
    );
  });

program
  .command("questions [file]")
  .description("print generated questions, or a question file as it is understood")
  .option("--seed <seed>", "the generator's seed", wholeNumber, REGISTERED_QUESTIONS.seed)
  .option("--count <count>", "how many questions", wholeNumber, REGISTERED_QUESTIONS.count)
  .option("--words <N>", "words in a passage", wholeNumber, REGISTERED_PILOT.words)
  .option("--numbers <M>", "numbers in a list", wholeNumber, REGISTERED_PILOT.numbers)
  .addOption(new Option("--answer-is <form>", "what a file's keys are").choices(KEY_FORMS))
  .option("--json", "print JSON")
  .action((file: string | undefined, options: QuestionSettings & Json & { answerIs?: KeyForm }) => {
    const questions = file === undefined ? generateQuestions(options) : readQuestions(file, options.answerIs);
    for (const warning of questionWarnings(questions)) tell(`Warning: ${warning}`);
    if (options.json) printJson(questions);
    else print(questions.map(questionText).join("\n\n"));
  });

program
  .command("estimate <dir>")
  .description("calls, tokens and dollars still to spend; makes no call")
  .option("--json", "print JSON")
  .action((folder: string, { json }: Json) => {
    const study = openStudy(folder);
    const simulated = isSimulated({ study, votes: [] });
    if (json) printJson({ ...estimate(study), simulated });
    else
      print(
        `${simulated ? "This study has simulated minds, which cost nothing.\n" : ""}${estimateText(estimate(study))}`,
      );
  });

program
  .command("run <dir>")
  .description("pilot, test set and debate; resumes; prints the verdicts")
  .option("--concurrency <count>", "calls in flight for each provider", wholeNumber)
  .option("--budget <usd>", "dollars for the whole study, earlier runs included", usd)
  .option("--limit <count>", "stop after this many questions; 0 only probes and freezes the plan", wholeNumber)
  .option("--offline", "make no call, and fail if the record lacks one")
  .action(async (folder: string, { offline, ...options }: RunOptions & { offline?: boolean }) => {
    const study = openStudy(folder);
    if (!offline) await advance(study, "test", options);
    const results = resultsOf(study);
    if (options.limit !== undefined && results.unfinished && !offline)
      print(`${results.unfinished}\nSo far: ${describeCost(costOf(study.record))}`);
    else print(reportText(reportOf(requireFinished(results))));
  });

program
  .command("votes <dir>")
  .description("print the test set's votes as CSV")
  .action((folder: string) => print(votesCsv(requireFinished(openResults(folder)).votes).trimEnd()));

scoring(program.command("score <dir-or-votes>"))
  .description("score a study, or anyone's table of votes")
  .option(
    "--compare <first,second>",
    "paired differences between two crowds; may be repeated",
    (value, pairs: [string, string][] = []) => [...pairs, twoCrowds(value)],
  )
  .option("--json", "print JSON")
  .action((path: string, { json, compare, ...options }: ResultsOptions & Json & { compare?: [string, string][] }) => {
    const report = reportOf(requireFinished(openResults(path, options)), { compare });
    if (json) printJson(report);
    else print(reportText(report));
  });

program
  .command("verify <dir>")
  .description("re-derive a study from its raw replies, and check it against its frozen plan")
  .option("--json", "print JSON")
  .action((folder: string, { json }: Json) => {
    const verification = verify(folder);
    if (json) printJson(verification);
    if (verification.problems.length > 0)
      throw new CrowdsError(`Verification failed:\n${firstFew(verification.problems, 30)}`);
    if (!verification.plan)
      throw new CrowdsError(
        `The plan is not frozen yet, so there is nothing to verify. Freeze it with: crowds run ${folder} --limit 0`,
      );
    if (!json)
      print(
        verificationText(verification) +
          (verification.record ? `\n\n${reportText(reportOf(openResults(folder)))}` : ""),
      );
  });

scoring(program.command("render <dir-or-votes...>"))
  .description("run the notebooks on a study, or on several, and write the pages")
  .option("--out <site>", "the folder for the pages", "site")
  .action(async (paths: string[], { out, ...options }: ResultsOptions & { out: string }) => {
    const { renderSite } = await import("../site/site.js");
    print(await renderSite(paths, out, options));
  });

// A reader such as `head` may close the pipe early.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (codeOf(error) !== "EPIPE") process.exitCode = 1;
  });
}

program.parseAsync().catch((error: unknown) => {
  const isExpected = error instanceof CrowdsError || (error instanceof Error && "syscall" in error);
  tell(isExpected || !(error instanceof Error) ? messageOf(error) : String(error.stack));
  process.exitCode = error instanceof Interrupted ? 130 : 1;
});
