// Runs the notebooks, and makes the pages. The same studies give the same bytes.
import { at, distinct, texts } from "../../lib/lists.js";
import { reportOn } from "../../lib/scoring/score/report.js";
import type { Score } from "../../lib/scoring/score/score.js";
import { votesCsv } from "../../lib/scoring/tables/votes.js";
import { tell } from "../../lib/show/display.js";
import { headingOf } from "../../lib/show/words/describe.js";
import { studyOf, tableOf, whyUnfinished } from "../../lib/study/subject.js";
import { describeWithheld } from "../../lib/study/withhold.js";
import { snapshotOf, wordsFile } from "../page/snapshot.js";
import { answersCsv } from "./answers.js";
import { chapterPage, docPage } from "./chapter.js";
import { contentsOf, type Contents, type Page, type Part, type Settings } from "./contents.js";
import { explorerPage } from "./explorer.js";
import { writeSite, type Text } from "./folder.js";
import { asset } from "./frame.js";

type Files = [file: string, make: () => Text][];

/** A page that is opened from a file can load a classic script, and nothing else. */
function loadable(file: string, value: () => unknown): Files[number] {
  function* script(): Generator<string> {
    yield `crowdsLoaded(${JSON.stringify(file)}, ${JSON.stringify(value())});\n`;
  }
  return [file, script];
}

function filesOf({ name, prefix, subject, isFinished }: Part, { h4, maxUnread, predictions }: Settings): Files {
  const study = studyOf(subject);
  const results = (): Score => at(reportOn({ [name]: subject }, { h4, maxUnread, predictions }).finished, 0).score;
  const { json, words } = snapshotOf(subject);
  const files: Files = [
    loadable(`${prefix}data.js`, () => json),
    ...words.map((entries, index) => loadable(prefix + wordsFile(index), () => entries)),
  ];
  if (isFinished)
    files.push(
      [`${prefix}results.json`, () => `${JSON.stringify(results(), null, 2)}\n`],
      [`${prefix}votes.csv`, () => votesCsv(tableOf(subject))],
    );
  if (isFinished && study) files.push([`${prefix}answers.csv`, () => answersCsv(study)]);
  return files;
}

async function makeAll(contents: Contents, chapters: Page[], files: Files): Promise<Map<string, Text>> {
  const made = new Map(files.map(([file, make]) => [file, make()]));
  for (const page of chapters) {
    if (page.chapter) made.set(page.file, await chapterPage(contents, page, page.chapter, made));
    tell(`Made ${page.file}`);
  }
  const saved = [...made].filter(([file]) => /\.(svg|tex|md|json)$/.test(file));
  const [file, script] = loadable("downloads.js", () => Object.fromEntries(saved));
  return made.set(file, script());
}

/** Gives what to tell the user. Only the package's own notebooks are run, and nothing is written unless every page was made. */
export async function renderSite(paths: string[], out: string, settings: Settings = {}): Promise<string> {
  const contents = contentsOf(paths, settings);
  const { parts, pages } = contents;
  const chapters = pages.filter(({ chapter }) => chapter);
  const files: Files = [
    ...parts.flatMap((part) => filesOf(part, settings)),
    ...pages
      .filter(({ chapter }) => !chapter)
      .map((page): Files[number] => [page.file, () => explorerPage(contents, page)]),
    ...[...contents.docs].map(([name, page]): Files[number] => [page.file, () => docPage(contents, name, page)]),
    ["editor.js", () => asset("dist/bundles/editor.js")],
    ["decode.js", () => asset("dist/bundles/decode.js")],
    loadable("worker.js", () => asset("dist/bundles/worker.js")),
  ];
  const names = [...chapters.map(({ file }) => file), ...files.map(([file]) => file)];
  const index = await writeSite(out, names, () => makeAll(contents, chapters, files));
  const abouts = parts.map(({ subject }) => {
    const study = studyOf(subject);
    return texts(headingOf(subject).join(". "), whyUnfinished(subject), study && describeWithheld(study)).join(" ");
  });
  return [...distinct(abouts), `Open ${index}`].join("\n");
}
