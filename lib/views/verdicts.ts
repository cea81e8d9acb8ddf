// Verdicts as tables. No verdict is shown without its warnings.
import { at, distinct, groupBy } from "../lists.js";
import { percent } from "../phrases.js";
import {
  criteriaOf,
  describeAdoption,
  describeRate,
  PREDICTIONS,
  whyNoH4,
  type Criterion,
  type Prediction,
} from "../report/criteria.js";
import type { Results } from "../report/results.js";
import type { Rescoring } from "../report/robustness.js";
import type { Verdict } from "../scoring/rules.js";
import { score, type Score } from "../scoring/score.js";
import { bullets, grid, html, nothing, sentence, type Html } from "./html.js";

const NO_VERDICT = "An unfinished study has no verdict.";

export function badge(verdict: Verdict): Html {
  return html`<strong class="verdict ${verdict}">${verdict}</strong>`;
}

export function warned(warnings: string[]): Html {
  return html`${warnings.map((warning) => html`<br /><small class="warning">⚠ ${warning}</small>`)}`;
}

function isEmpty({ crowds }: Score): boolean {
  return Object.keys(crowds).length === 0;
}

/** One prediction, or every criterion, with its counts. */
export function criteriaTable(scored: Score, only?: Prediction): Html {
  if (isEmpty(scored)) return nothing(NO_VERDICT);
  const criteria = criteriaOf(scored).filter(({ prediction }) => !only || prediction === only);
  const rows = criteria.map(({ prediction, crowd, verdict, figure, context, warnings }) => [
    html`<span class="criterion"><strong>${prediction.toUpperCase()}</strong> for ${crowd}</span>`,
    badge(verdict),
    html`<strong>${figure}</strong>; ${context}${warned(warnings)}`,
  ]);
  const planted = only
    ? []
    : Object.entries(scored.crowds).flatMap(([name, own]) =>
        own.planted ? [html`${name}: ${describeAdoption(own)}${warned(own.warnings)}`] : [],
      );
  const noH4 = !scored.h4 && (!only || only === "h4") && sentence(whyNoH4(scored));
  return html`${rows.length > 0 && grid(["criterion", "verdict", "measure"], rows, "stacked")}${noH4}${bullets(planted)}`;
}

/** All the verdicts in little room: each carries the numbers of its warnings, which follow the table. */
export function verdictGrid(scored: Score): Html {
  if (isEmpty(scored)) return nothing(NO_VERDICT);
  const criteria = criteriaOf(scored);
  // H4 names the crowd before each warning that it inherits.
  const own = (warning: string): string =>
    (scored.h4?.crowds ?? []).reduce(
      (text, name) => (text.startsWith(`${name}: `) ? text.slice(name.length + 2) : text),
      warning,
    );
  const notes = distinct(criteria.flatMap(({ warnings }) => warnings.map(own)));
  const cell = ({ prediction, crowd, verdict, figure, warnings }: Criterion): Html => {
    const marks = distinct(warnings.map((warning) => notes.indexOf(own(warning)) + 1)).sort(
      (one, other) => one - other,
    );
    const crowds = (prediction === "h4" ? (scored.h4?.crowds ?? []) : [crowd]).map((name) => scored.crowds[name]);
    const tag = crowds.some((one) => one?.simulated) ? "simulated" : crowds.some((one) => one?.atChance) && "at chance";
    return html`${badge(verdict)}${marks.length > 0 && html`<sup class="warning"> ⚠${marks.join(",")}</sup>`}
      <small class="figure">${figure}</small>${tag && html` <small class="warning">${tag}</small>`}`;
  };
  const rows = [
    ...groupBy(
      criteria.filter(({ prediction }) => prediction !== "h4"),
      ({ crowd }) => crowd,
    ),
  ].map(([crowd, three]) => [html`<strong>${crowd}</strong>`, ...three.map(cell)]);
  const h4 = criteria.find(({ prediction }) => prediction === "h4");
  return html`${grid(["crowd", PREDICTIONS.h1, PREDICTIONS.h2, PREDICTIONS.h3], rows, "stacked verdicts")}
    <p>${h4 ? html`<strong>${PREDICTIONS.h4}</strong>, caving in ${h4.crowd}: ${cell(h4)}` : whyNoH4(scored)}</p>
    ${
      notes.length > 0 &&
      html`<ol class="notes">
        ${notes.map((note) => html`<li>${note}</li>`)}
      </ol>`
    }`;
}

export function turnsTable({ crowds }: Score): Html {
  return grid(
    ["crowd", "caved", "corrected", "missing votes"],
    Object.entries(crowds).map(([name, { caving, correcting, missing }]) => [
      name,
      ...[caving, correcting, missing].map(describeRate),
    ]),
  );
}

export function kindsTable({ debates, votes, rules }: Results): Html {
  const kinds = new Map(debates.map(({ question }) => [question.id, question.kind]));
  if (debates.length === 0) return nothing("Kinds are known only for a finished study.");
  if (distinct(kinds.values()).length === 1) return sentence("All of this study's questions are of one kind.");
  const change = (shares: number[]): string => `${percent(at(shares, 0))} → ${percent(at(shares, -1))}`;
  const rows = [...groupBy(votes, ({ question }) => kinds.get(question))].flatMap(([kind, own]) =>
    Object.entries(score(own, rules).crowds).map(([name, { questions, minds, unanimity, accuracy }]) => [
      `${name}, ${kind}`,
      questions,
      minds > 1 ? change(unanimity) : "n/a",
      change(accuracy),
    ]),
  );
  return grid(["crowd and kind", "questions", "unanimous", "right"], rows);
}

export function rescoringTable(rescorings: Rescoring[]): Html {
  return grid(
    ["scored again with", "verdicts that change"],
    rescorings.map(({ reading, changes }) => [reading, changes.join("; ") || "none"]),
  );
}
