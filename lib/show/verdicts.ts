// Verdicts as tables. No verdict is shown without its warnings.
import { at } from "../lists.js";
import { requireKind, SCORE } from "../options.js";
import { counted, fromTo } from "../phrases.js";
import type { Share } from "../scoring/compare.js";
import type { Finished } from "../scoring/score/report.js";
import type { CrowdScore, Score } from "../scoring/score/score.js";
import type { Verdict } from "../scoring/verdict.js";
import { grid, html, note, stamp, withSheet, type Html } from "./html.js";
import { sheetOf } from "./sheet.js";
import { criteriaOf, criteriaOnce, PREDICTIONS, whyNoH4, type Criterion, type Registered } from "./words/criteria.js";
import * as ownWords from "./words/prediction-words.js";

function badge(verdict: Verdict): Html {
  return html`<strong class="verdict ${verdict}">${verdict}</strong>`;
}

function warningLines(warnings: string[]): Html {
  return html`${warnings.map((warning) => html`<br /><small class="warning">⚠ ${warning}</small>`)}`;
}

/** The researcher's own predictions, each in its author's words, with its interval, its rule and its warnings. */
export function predictionsTable({ predictions, simulated }: Score): Html {
  const rows = Object.entries(predictions).map(([name, own]) => [
    html`<span class="criterion">${name}</span><br /><small>${ownWords.describeFreeze(own)}</small>`,
    badge(own.verdict),
    html`${own.says}<br /><strong>${ownWords.describeOwnFigure(own)}</strong><br /><small>${ownWords.describeOwnRule(own)}</small>${warningLines(own.warnings)}`,
  ]);
  if (rows.length === 0) return html``;
  const several = ownWords.describeMultiplicity(predictions);
  const data = Object.entries(predictions).map(
    ([name, { says, frozen, verdict, minus, value, low, high, warnings }]) => ({
      prediction: name,
      says,
      frozen,
      verdict,
      value: minus ? { difference: value, low, high } : { share: value, low, high },
      warnings: warnings.join(" "),
      simulated,
    }),
  );
  const view = html`${stamp(simulated)}${grid(["prediction", "verdict", "claim and measure"], rows)}${several && note(several)}`;
  return withSheet(view, sheetOf("Own predictions", data));
}

function criteriaGrid(criteria: Criterion[]): Html {
  const rows = criteria.map(({ prediction, crowd, verdict, figure, context, warnings }) => [
    html`<span class="criterion">${prediction.toUpperCase()} for ${crowd}</span>`,
    badge(verdict),
    html`<strong>${figure}</strong>; ${context}${warningLines(warnings)}`,
  ]);
  return html`${rows.length > 0 && grid(["criterion", "verdict", "measure"], rows)}`;
}

/** H1 to H4, crowd by crowd, with each warning once. */
export function registeredTable(scored: Score): Html {
  const criteria = criteriaOnce(scored);
  const data = criteria.map(({ prediction, crowd, verdict, value, warnings }) => ({
    criterion: prediction.toUpperCase(),
    crowd,
    verdict,
    value,
    warnings: warnings.join(" "),
    simulated: scored.simulated,
  }));
  const view = html`${criteriaGrid(criteria)}${!scored.h4 && note(whyNoH4(scored))}`;
  return withSheet(view, sheetOf("Verdicts", data));
}

/** A table of verdicts, with their counts and warnings: all of them, or only those of "h1" to "h4", or your "own". */
export function criteriaTable(scored: Score, only?: Registered | "own"): Html {
  requireKind("criteriaTable takes", SCORE, scored);
  if (only === "own") return predictionsTable(scored);
  if (!only)
    return html`${stamp(scored.simulated)}${predictionsTable({ ...scored, simulated: false })}${registeredTable(scored)}`;
  const criteria = criteriaOf(scored).filter(({ prediction }) => prediction === only);
  return html`${stamp(scored.simulated)}${criteriaGrid(criteria)}${!scored.h4 && only === "h4" && note(whyNoH4(scored))}`;
}

function mainFigures(own: CrowdScore): object {
  const inRound = (measure: "unanimity" | "accuracy", round: number): Share => ({
    share: at(own[measure], round),
    ...at(own.intervals[measure], round),
  });
  return {
    "unanimous before talk": inRound("unanimity", 0),
    "unanimous after": inRound("unanimity", -1),
    "right before talk": inRound("accuracy", 0),
    "right after": inRound("accuracy", -1),
    gain: own.h2,
    simulated: own.simulated,
  };
}

/** Every crowd of every study in one table. Each verdict counts its warnings, which the criteria give in full. */
export function verdictGrid(all: Finished[], named: (study: string, crowd: string) => string): Html {
  const cell = (judged: { verdict: Verdict; warnings: string[]; warningCodes: string[] }): Html => {
    const { verdict, warnings, warningCodes } = judged;
    const worst = warningCodes.includes("simulated")
      ? "simulated; "
      : warningCodes.includes("atChance") && "at chance; ";
    return html`${badge(verdict)}${warningLines(warnings.length > 0 ? [`${worst || ""}${counted(warnings.length, "warning")}`] : [])}`;
  };
  const rows = all.flatMap(({ name, score }) =>
    Object.entries(score.crowds).flatMap(([crowd, { unanimity, accuracy, h1, h2, h3 }]) =>
      h1 && h2 && h3 ? [[named(name, crowd), fromTo(unanimity), fromTo(accuracy), ...[h1, h2, h3].map(cell)]] : [],
    ),
  );
  const h4s = all.map(
    ({ name, score: { h4 } }) =>
      h4 && html`<p>${PREDICTIONS.h4}, for ${named(name, h4.crowds.join(" − "))}: ${cell(h4)}</p>`,
  );
  const header = ["crowd", "unanimous", "right", PREDICTIONS.h1, PREDICTIONS.h2, PREDICTIONS.h3];
  const view = html`${stamp(all.some(({ score }) => score.simulated))}${grid(header, rows, "verdicts")}${h4s}`;
  const data = all.flatMap(({ name, score }) =>
    Object.entries(score.crowds).flatMap(([crowd, own]) =>
      own.h2 ? { crowd: named(name, crowd), ...mainFigures(own) } : [],
    ),
  );
  return withSheet(view, sheetOf("Unanimity and accuracy", data));
}
