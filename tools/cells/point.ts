// Points the cell that chooses a notebook's study at another study, or at a table of votes.
import type { TableOptions } from "../../extras/vote-tables/rows.js";
import { texts } from "../../lib/lists.js";
import type { Predictions } from "../../lib/study/predictions.js";

/** A study or a table of votes, as a cell opens it. */
export interface Target {
  name: string;
  path: string;
  isTable: boolean;
  /** For a table or a log: how it is read. */
  reading?: TableOptions;
}

/** What a command line adds to the scoring of a notebook's study. */
export interface Scoring {
  h4?: [string, string];
  predictions?: Predictions;
  maxUnread?: number;
}

/** The options that are set, as they would be typed: `stopped: "carry"`. */
function typed(options: object): string[] {
  return Object.entries(options).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}: ${JSON.stringify(value)}`,
  );
}

/** A call's last argument, where it has any options. */
function lastArgument(options: string[]): string {
  return options.length > 0 ? `, { ${options.join(", ")} }` : "";
}

function openerOf({ path, isTable, reading = {} }: Target): string {
  return isTable
    ? `readVotes(${JSON.stringify(path)}${lastArgument(typed(reading))})`
    : `openStudy(${JSON.stringify(path)})`;
}

/** Any code up to a bracket that closes, passing over quoted text, which may hold brackets of its own. */
const UP_TO_BRACKET = String.raw`(?:"(?:[^"\\]|\\.)*"|[^")])*`;
const OPENER = String.raw`(?:openStudy|readVotes)\(${UP_TO_BRACKET}\)`;
/** reportOn({ sums: openStudy("sums") }, its options) */
const REPORT = new RegExp(String.raw`reportOn\(\{(?:"[^"]*"|${OPENER}|[^"(}])*\}(, \{[^}]*\})?\)`);
/** const study = openStudy("sums") */
const STUDY = new RegExp(String.raw`(?<==\s)${OPENER}`, "g");
const SCORE = /score\(study(, \{ thresholds \})?\)/g;

/** The report's cell names every study. It keeps its own options, unless the command gave any. */
function pointedReport(source: string, targets: Target[], { h4, maxUnread, predictions }: Scoring): string {
  const named = targets.map((target) => `  ${JSON.stringify(target.name)}: ${openerOf(target)},\n`).join("");
  const options = lastArgument(texts(...typed({ h4, maxUnread }), predictions && "predictions"));
  const declared = predictions ? `const predictions = ${JSON.stringify(predictions, null, 2)} as const;\n` : "";
  return declared + source.replace(REPORT, (_, own: string = "") => `reportOn({\n${named}}${options || own})`);
}

/** A chapter's cell opens one study, and may score it. */
function pointedChapter(source: string, target: Target, { h4, maxUnread }: Scoring): string {
  return source
    .replace(
      SCORE,
      (_, own?: string) => `score(study${lastArgument(texts(own && "thresholds", ...typed({ h4, maxUnread })))})`,
    )
    .replace(STUDY, () => openerOf(target));
}

export function pointed(source: string, targets: Target[], scoring: Scoring = {}): string {
  const [first] = targets;
  if (!first) return source;
  return source.includes("reportOn(")
    ? pointedReport(source, targets, scoring)
    : pointedChapter(source, first, scoring);
}
