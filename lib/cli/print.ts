// Results as plain text.
import { at } from "../lists.js";
import { dollars, percent, whole } from "../phrases.js";
import {
  criteriaOf,
  describeAdoption,
  describeCost,
  describeDifference,
  describeRate,
  PREDICTIONS,
  whyNoH4,
  type Criterion,
} from "../report/criteria.js";
import type { Report } from "../report/report.js";
import { estimateRows } from "../report/estimate-rows.js";
import type { Estimate } from "../run/estimate.js";
import type { CrowdScore } from "../scoring/score.js";
import type { Verification } from "../study/verify.js";
import { plain } from "../terminal.js";

export function print(text: string): void {
  process.stdout.write(`${plain(text)}\n`);
}

/** JSON escapes most control characters itself, and `plain` writes the rest as JSON escapes too. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

function criterionLines({ prediction, verdict, figure, context, warnings }: Criterion): string[] {
  return [
    `  ${PREDICTIONS[prediction]}: ${verdict.toUpperCase()}, ${figure}`,
    `      ${context}`,
    ...warnings.map((warning) => `      ! ${warning}`),
  ];
}

function crowdLines(name: string, scored: CrowdScore, criteria: Criterion[]): string[] {
  const adoption = describeAdoption(scored);
  const letters = Object.entries(scored.letters)
    .slice(0, 10)
    .map(
      ([model, shares]) =>
        `  First votes of ${model}: ${Object.entries(shares)
          .slice(0, 10)
          .map(([letter, share]) => `${letter} ${percent(share)}`)
          .join(", ")}`,
    );
  return [
    `Crowd ${name}`,
    `  Accuracy by round: ${scored.accuracy.map(percent).join(", ")}`,
    ...criteria.filter(({ crowd, prediction }) => crowd === name && prediction !== "h4").flatMap(criterionLines),
    ...(adoption ? [`  ${adoption}`, ...scored.warnings.map((warning) => `      ! ${warning}`)] : []),
    `  Caving: ${describeRate(scored.caving)}. Correcting: ${describeRate(scored.correcting)}. Missing votes: ${describeRate(scored.missing)}.`,
    ...letters,
  ];
}

export function reportText(report: Report): string {
  const criteria = criteriaOf(report);
  const h4 = criteria.find(({ prediction }) => prediction === "h4");
  const long = Object.entries(report.health ?? {}).map(([name, { longReasons }]) => `${whole(longReasons)} in ${name}`);
  const paragraphs = [
    [report.title, report.about],
    ...Object.entries(report.crowds).map(([name, scored]) => crowdLines(name, scored, criteria)),
    h4 ? [`Crowds ${h4.crowd}`, ...criterionLines(h4)] : [whyNoH4(report)],
    ...report.comparisons.map(({ crowds, accuracy, unanimity, caving }) => [
      `Exploratory: ${crowds.join(" − ")}, in the last round, with 95% intervals`,
      ...Object.entries({ Accuracy: accuracy, Unanimity: unanimity, Caving: caving }).map(
        ([name, paired]) => `  ${name}: ${describeDifference(paired)}`,
      ),
      ...caving.warnings.map((warning) => `      ! ${warning}`),
    ]),
    [
      ...report.notes,
      ...(report.cost ? [`Reasons cut to 25 words: ${long.join(", ")}.`, describeCost(report.cost)] : []),
    ],
    report.differences
      ? ["Differences from the registered study", ...report.differences.map(({ what, here }) => `  ${what}: ${here}`)]
      : [],
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

export function estimateText(estimate: Estimate): string {
  const rows = estimateRows(estimate);
  const widths = at(rows, 0).map((_, column) => Math.max(...rows.map((row) => at(row, column).length)));
  return [
    ...rows.map((row) =>
      row
        .map((cell, column) => (column === 0 ? cell.padEnd(at(widths, 0)) : cell.padStart(at(widths, column))))
        .join("  "),
    ),
    "",
    `Counted against the budget so far: ${dollars(estimate.spentUsd)}. Budget: ${estimate.budget === null ? "none" : dollars(estimate.budget)}.`,
    ...estimate.assumptions,
    ...estimate.needs.map((need) => `It needs ${need}.`),
  ].join("\n");
}

export function verificationText({ replies, plan, amendments, record }: Verification): string {
  return [
    `Verified: ${whole(replies)} replies follow from the plan and from one another.`,
    `Plan fingerprint:   ${plan}`,
    ...amendments.map(
      ({ crowd, time, fingerprint }) => `Amendment:          ${fingerprint} (crowd ${crowd}, ${time.slice(0, 10)})`,
    ),
    record
      ? `Record fingerprint: ${record}`
      : "The study is unfinished, so it has no record fingerprint and no verdict.",
  ].join("\n");
}
