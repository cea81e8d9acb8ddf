// Points the cell that chooses a notebook's study at another study, or at a table of votes.
import { texts } from "../../lib/lists.js";
import type { Rules } from "../../lib/scoring/hypotheses.js";
import type { Predictions } from "../../lib/scoring/predictions.js";

/** A study or a table of votes, as a cell opens it. */
export interface Target {
  name: string;
  path: string;
  isTable: boolean;
  /** For a table: how many options its questions have. */
  options?: number;
  /** For a study: those of its own plan. */
  thresholds?: Rules["thresholds"];
}

/** What a command line adds to the scoring of a notebook's study. */
export interface Scoring {
  h4?: [string, string];
  predictions?: Predictions;
}

function openerOf({ path, isTable, options }: Target): string {
  const quoted = JSON.stringify(path);
  return isTable ? `readVotes(${quoted}${options ? `, ${options}` : ""})` : `openStudy(${quoted})`;
}

/** The calls and the lines that name a study, or that depend on which it is. */
const PLACES =
  /reportOn\(\{[^}]*\}(, \{[^}]*\})?\)|(?<==\s)(?:openStudy|readVotes)\("[^"]*"[^)]*\)|score\(study(?:, \{ thresholds \})?\)|\b(h[123]): \{ holds: [^}]*\}/g;

export function pointed(source: string, targets: Target[], { h4, predictions }: Scoring = {}): string {
  const [first] = targets;
  if (!first) return source;
  const h4Option = h4 ? `h4: ${JSON.stringify(h4)}` : "";
  const isReport = source.includes("reportOn(");
  const forReport = texts(h4Option, predictions && "predictions").join(", ");
  const declared =
    isReport && predictions ? `const predictions = ${JSON.stringify(predictions, null, 2)} as const;\n` : "";
  const repointed = source.replace(
    PLACES,
    (found, reportOptions: string | undefined, prediction?: "h1" | "h2" | "h3") => {
      if (prediction) {
        const band = first.thresholds?.[prediction];
        return band ? `${prediction}: { holds: ${band.holds}, fails: ${band.fails} }` : found;
      }
      if (found.startsWith("reportOn")) {
        const named = targets.map((target) => `  ${JSON.stringify(target.name)}: ${openerOf(target)},\n`);
        return `reportOn({\n${named.join("")}}${forReport ? `, { ${forReport} }` : (reportOptions ?? "")})`;
      }
      if (!found.startsWith("score")) return openerOf(first);
      return h4 ? `score(study, { ${found.includes("thresholds") ? "thresholds, " : ""}${h4Option} })` : found;
    },
  );
  return declared + repointed;
}
