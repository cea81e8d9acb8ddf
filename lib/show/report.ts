// The sections of the report that are words and verdicts. Its exploratory tables and charts are cells of the notebook.
import { costOf } from "../ask/record/cost.js";
import { lastHash } from "../ask/record/record.js";
import { CrowdsError, quoted } from "../errors.js";
import { objectWith, requireKind } from "../options.js";
import { rescorings } from "../scoring/figures/robustness.js";
import type { Finished, Report } from "../scoring/score/report.js";
import type { Study } from "../study/study.js";
import { isSimulated } from "../study/subject.js";
import { unreadOf } from "../study/unread.js";
import { headlineChart } from "./charts.js";
import { grid, html, Html, note, sentence, sheetView, stamp, withSheet, type Content } from "./html.js";
import { sheetOf } from "./sheet.js";
import { draw, show } from "./show.js";
import { banner, bannerOf, crowdsTable } from "./study.js";
import { predictionsTable, registeredTable, verdictGrid } from "./verdicts.js";
import * as words from "./words/criteria.js";
import { deviationsOf } from "./words/deviations.js";
import { findingsOf, methodsOf } from "./words/findings.js";

function criteria({ score }: Finished): Html[] {
  const rules = (Object.keys(words.PREDICTIONS) as words.Registered[]).map(
    (name) => html`<p><strong>${words.PREDICTIONS[name]}.</strong> ${words.describeRule(name, score.rules)}</p>`,
  );
  return [...rules, registeredTable(score), ...score.notes.map(sentence)];
}

/** The section has the stamp of simulated minds, so only the table's files need their own. */
function sectionTable(caption: string, rows: object[], simulated: boolean): Html {
  const sheet = sheetOf(caption, rows);
  return withSheet(sheetView(sheet), { ...sheet, simulated });
}

function unread(studies: Study[]): Html[] {
  const found = unreadOf(studies);
  if (!found) return [];
  const rows = found.examples.map(({ place, ending }) => [place, ending]);
  return [sentence(found.summary), grid(["reply", "its ending"], rows)];
}

function cost({ studies, score }: Finished): Html[] {
  const { cost, health, crowds, simulated } = score;
  const rows = Object.entries(crowds).map(([crowd, { missing }]) => {
    const own = health?.[crowd];
    const counts = own && {
      replies: own.replies,
      "shown to peers in part": own.longReasons,
      "ended at the cap": own.cutOff,
    };
    return { crowd, "missing votes": missing, ...counts };
  });
  const table = sectionTable("Missing votes, and replies that were cut", rows, simulated);
  if (!cost) return [note("A table of votes doesn't say what it cost."), table];
  const faults = words.otherFaults(score).map((fault) => html`<li>${fault}</li>`);
  return [
    sentence(`In all there were ${words.describeCost(cost)} ${words.PROBES}`),
    table,
    note(
      "A reply is shown to peers in part where it said more than the study passes on, such as a reason of over 25 words.",
    ),
    html`${faults.length > 0 && [sentence("These faults could change no registered verdict."), html`<ul>${faults}</ul>`]}`,
    ...unread(studies),
  ];
}

function readings({ score, votes, studies }: Finished): Html[] {
  const all = rescorings(votes, score.rules, studies.length === 1 ? studies[0] : undefined, score.predictions);
  const rows = all.map(({ reading, changes }) => ({
    "scored again with": reading,
    "verdicts that change": changes.join("; ") || "none",
  }));
  return [
    sectionTable("Exploratory: rival readings, and other seeds", rows, score.simulated),
    sentence(words.describeComparisons(score)),
  ];
}

function provenance(studies: Study[], isFinished: boolean): Html[] {
  if (!studies[0]) return [note("A table of votes has no plan and no record, so it doesn't say how it was made.")];
  const simulated = isSimulated(studies[0]);
  const differences = deviationsOf(studies).map(({ what, registered, here }) => ({
    what,
    registered,
    "this study": here,
  }));
  const when = (time: string | undefined): string => (time ? `${time.slice(0, 16).replace("T", " ")} UTC` : "not yet");
  const dates = studies.flatMap(({ record, fingerprint = "not yet" }) => [
    ["Plan frozen", when(record.frozen?.time)],
    ...record.amendments.map(({ crowd, time }) => [`Crowd ${crowd.name} added`, when(time)]),
    ["Last reply", when([...record.replies.values()].at(-1)?.time)],
    ["Plan fingerprint", fingerprint],
    ["Record fingerprint", (isFinished && lastHash(record)) || "not yet"],
    ...(record.shared ? [["Shared copy of the record", record.shared.record]] : []),
  ]);
  const header = ["the record", "by its author's clock"];
  const cells = dates.map((row) => row.map((cell) => (/^[\da-f]{64}$/.test(cell) ? html`<code>${cell}</code>` : cell)));
  return [
    sectionTable("Differences from the registered study", differences, simulated),
    withSheet(grid(header, cells), { caption: "Dates and fingerprints", header, rows: dates, simulated }),
  ];
}

/** Among several studies, a table's files are named after its study too. */
function ofStudy({ labelOf }: Report, name: string, views: Content): Html {
  const { markup, sheets } = html`${views}`;
  return new Html(
    markup,
    sheets.map((sheet) => ({ ...sheet, caption: labelOf(name, sheet.caption) })),
  );
}

const SECTIONS = {
  criteria,
  cost,
  readings,
  methods: (finished: Finished): Html[] => [html`<p class="methods">${methodsOf(finished)}</p>`],
  provenance: ({ studies }: Finished): Html[] => provenance(studies, true),
};

async function findings(report: Report): Promise<void> {
  const { finished, unfinished, pooled, labelOf } = report;
  for (const { study } of unfinished) show(banner(study));
  for (const one of pooled ? [pooled] : finished)
    show(
      bannerOf(labelOf(one.name, one.score.title), one.score.about),
      ofStudy(report, one.name, predictionsTable(one.score)),
      findingsOf(one).map(sentence),
    );
  const all = [...(pooled ? [pooled] : []), ...finished];
  const crowds = all.flatMap(({ name, score }) =>
    Object.entries(score.crowds).map(([crowd, own]) => [labelOf(name, crowd), own] as const),
  );
  if (all.length > 0) await draw(headlineChart({ crowds: Object.fromEntries(crowds) }));
  const [study] = all.length === 1 || pooled ? (finished[0]?.studies ?? []) : [];
  if (study) show(crowdsTable(study));
  if (all.length > 0) show(verdictGrid(all, labelOf));
}

/** An unfinished study has a cost and a plan, and nothing else. */
function ofUnfinished(study: Study, section: string): Html[] {
  if (section === "provenance") return provenance([study], false);
  if (section === "cost")
    return [sentence(`So far there have been ${words.describeCost(costOf([study.record]))}`), ...unread([study])];
  return [note("This study is unfinished, so there is nothing to show here yet.")];
}

/** Shows one section of a report. notebooks/report.ipynb has them all, in order. */
export async function showReport(report: Report, section: "findings" | keyof typeof SECTIONS): Promise<void> {
  requireKind("showReport takes", objectWith("a report from reportOn", "finished"), report);
  if (section === "findings") return findings(report);
  if (!Object.hasOwn(SECTIONS, section))
    throw new CrowdsError(
      `There is no section ${quoted(section)}. They are: findings, ${Object.keys(SECTIONS).join(", ")}.`,
    );
  const { finished, unfinished, pooled, labelOf } = report;
  const heading = (name: string): Html | "" =>
    labelOf(name, "") && html`<p class="study-name"><strong>${name}</strong></p>`;
  // Each of several repeats keeps its own criteria, and the rest is given once, pooled.
  for (const one of !pooled ? finished : section === "criteria" ? [pooled, ...finished] : [pooled])
    show(heading(one.name), stamp(one.score.simulated), ofStudy(report, one.name, SECTIONS[section](one)));
  for (const { name, study } of unfinished) show(heading(name), ofStudy(report, name, ofUnfinished(study, section)));
}
