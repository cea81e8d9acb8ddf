// The commands that read questions and votes.
import { Option, type Command } from "commander";
import { setFlagsFromString } from "node:v8";
import { power, type PowerOptions } from "../../extras/power/power.js";
import { predictionsFile } from "../../extras/predictions/schema.js";
import { balanceWarnings } from "../../extras/question-files/balance.js";
import { KEY_FORMS } from "../../extras/question-files/keys.js";
import { parseQuestions, QUESTION_FILE_MIB, type FileSettings } from "../../extras/question-files/questions.js";
import { reportOn } from "../../extras/report/report.js";
import type { ScoreOptions } from "../../extras/score.js";
import { readYaml } from "../../extras/study-file/yaml.js";
import { readText } from "../../extras/text-files/read.js";
import { openStudyOrVotes } from "../../extras/vote-tables/open.js";
import type { TableOptions } from "../../extras/vote-tables/rows.js";
import { STOPPED } from "../../extras/vote-tables/stopped.js";
import { ANSWER_WITH } from "../../lib/debate/design.js";
import { ANSWER_KINDS } from "../../lib/debate/reading/kinds.js";
import { CrowdsError } from "../../lib/errors.js";
import { at } from "../../lib/lists.js";
import { counted } from "../../lib/phrases.js";
import { generateQuestions } from "../../lib/questions/generate.js";
import { letterAt, type Question, type Sizes } from "../../lib/questions/question.js";
import { MAX_UNREAD, REGISTERED } from "../../lib/registered.js";
import type { Predictions } from "../../lib/study/predictions.js";
import { tableOf } from "../../lib/study/rows.js";
import { tell } from "../../lib/terminal.js";
import { votesCsv } from "../site/csv.js";
import { openInputs } from "./inputs.js";
import { print, printEither, type Json } from "./print.js";
import { powerText, scoreText, severalText } from "./score-text.js";
import { commaList, crowdPair, fractionOf, optionCount, parseFieldNames, pointsOf, wholeNumber } from "./values.js";

type Scoring = Json & ScoreOptions & TableOptions;

function questionText({ id, text, options, answer }: Question): string {
  return [
    `${id}. ${text}`,
    ...options.map((option, place) => `  ${letterAt(place)}) ${option}`),
    `  Answer: ${answer}`,
  ].join("\n");
}

/** The options that say how a table or a log is read. */
function reading(command: Command): Command {
  return command
    .option("--options <count>", "for a table of votes, how many options its questions have", optionCount)
    .addOption(
      new Option("--stopped <meaning>", "where a debate stops early, whether its last votes stand").choices(STOPPED),
    )
    .option("--answer-pattern <pattern>", "for a log, your own rule: the first group of its last match is the answer");
}

/** The options of the commands that score a study, a table or a log. */
function scoring(command: Command): Command {
  return reading(command)
    .option(
      "--max-unread <share>",
      `for a log, the share of a round's replies that may be unread (default: ${MAX_UNREAD})`,
      fractionOf,
    )
    .option("--h4 <first,second>", "H4's two crowds (default: C,A)", crowdPair)
    .option("--predictions <file>", "a YAML file of predictions to score too, marked as not frozen", readPredictions);
}

function readPredictions(path: string): Predictions {
  return readYaml(path, readText(path, 1, tell), predictionsFile).value.predictions;
}

function questionsFor(file: string | undefined, settings: FileSettings & Partial<Sizes>): Question[] {
  const { seed, count, words, numbers } = { ...REGISTERED.pilot, ...REGISTERED.questions, ...settings };
  if (file === undefined)
    return generateQuestions({ seed, count, words, numbers }).map((question) =>
      ANSWER_KINDS[settings.answerWith ?? "letter"].pose(question),
    );
  const { questions, warnings, leftOut } = parseQuestions(file, readText(file, QUESTION_FILE_MIB, tell), settings);
  for (const warning of [...warnings, ...balanceWarnings(questions)]) tell(`Warning: ${warning}`);
  if (leftOut > 0) tell(`Left out ${counted(leftOut, "question")} whose key is not a number.`);
  return questions;
}

export function addQuestions(program: Command): void {
  program
    .command("questions [file]")
    .description("print generated questions, or a question file as it is understood")
    .option(
      "--seed <seed>",
      `for the generator, or for a file's sample and shuffles (default: ${REGISTERED.questions.seed})`,
      wholeNumber,
    )
    .option(
      "--count <count>",
      `how many questions (default: ${REGISTERED.questions.count}, or all of a file)`,
      wholeNumber,
    )
    .option("--words <N>", "words in a passage", wholeNumber, REGISTERED.pilot.words)
    .option("--numbers <M>", "numbers in a list", wholeNumber, REGISTERED.pilot.numbers)
    .addOption(new Option("--answer-is <form>", "what a file's keys are").choices(KEY_FORMS))
    .addOption(new Option("--answer-with <kind>", "number, for questions with no options").choices(ANSWER_WITH))
    .option("--fields <names>", "a file's own names, as in question=setup+ask,answer=golden", parseFieldNames)
    .option("--numbers-only", "leave out the rows whose key is not a number")
    .option("--shuffle-options", "shuffle a file's options, by the seed")
    .option("--json", "print JSON")
    .action((file: string | undefined, settings: FileSettings & Sizes & Json) =>
      printEither(settings.json, questionsFor(file, settings), (questions) => questions.map(questionText).join("\n\n")),
    );
}

export function addVotes(program: Command): void {
  reading(program.command("votes <dir-or-log>"))
    .description("print a study's votes as CSV, or those that were read from a log")
    .action((path: string, how: TableOptions) => print(votesCsv(tableOf(openStudyOrVotes(path, how))).trimEnd()));
}

export function addScore(program: Command): void {
  scoring(program.command("score <dir-or-votes...>"))
    .description("score a study, several, or anyone's tables of votes or debate logs")
    .option(
      "--compare <first,second>",
      "paired differences between two crowds; may be repeated",
      (value, pairs: [string, string][] = []) => [...pairs, crowdPair(value)],
    )
    .option("--json", "print JSON")
    .action((paths: string[], { json, options, stopped, answerPattern, ...settings }: Scoring) => {
      const inputs = openInputs(paths, { options, stopped, answerPattern }).map(
        ({ name, studyOrVotes }) => [name, studyOrVotes] as const,
      );
      const { finished, unfinished, pooled } = reportOn(Object.fromEntries(inputs), settings);
      const [notDone] = unfinished;
      if (notDone)
        throw new CrowdsError(
          `${paths.length > 1 ? `${notDone.name}: ` : ""}${notDone.why} \`crowds run\` makes them.`,
        );
      if (paths.length === 1)
        return printEither(json, at(finished, 0).score, (one) => scoreText(one, !!settings.compare));
      const all = { studies: finished.map((one) => one.score), pooled: pooled?.score ?? null };
      printEither(json, all, () => severalText([...finished, ...(pooled ? [pooled] : [])], !!settings.compare));
    });
}

export function addPower(program: Command): void {
  scoring(program.command("power <dir-or-votes>"))
    .description("the chance of each verdict in a new study like this one")
    .option("--questions <counts>", "sizes of study (default: 100,200,400)", commaList(wholeNumber))
    .option(
      "--effects <points>",
      "true effects besides 0, in points (default: 5,10 for H2, and 10,20 for H4)",
      commaList(pointsOf),
    )
    .option("--json", "print JSON")
    .action((path: string, { json, options, stopped, answerPattern, ...settings }: Scoring & PowerOptions) =>
      printEither(json, power(openStudyOrVotes(path, { options, stopped, answerPattern }), settings), powerText),
    );
}

export function addRender(program: Command): void {
  scoring(program.command("render [dir-or-votes...]"))
    .description("write a study's report, explorer and chapters as pages; with no study, the book")
    .option("--out <site>", "the folder for the pages (default: site, or site-study where site holds the book)")
    .action(async (paths: string[], { out, ...settings }: Scoring & { out?: string }) => {
      // By default the heap may grow to four times what is in use, and a large study has hundreds of megabytes in use.
      setFlagsFromString("--heap-growing-percent=30");
      const { renderSite } = await import("../site/site.js");
      print(await renderSite(paths, out, settings));
    });
}
