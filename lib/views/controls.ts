// Paired differences between crowds.
import { points, span } from "../phrases.js";
import { describeDifference } from "../report/criteria.js";
import type { Comparison, Difference } from "../scoring/compare.js";
import type { Chart } from "./chart.js";
import { grid, html, type Html } from "./html.js";
import { warned } from "./verdicts.js";
import { reach, TINTS, zonesChart } from "./zones.js";

const MEASURES = ["unanimity", "accuracy", "caving"] as const;

function cell(paired: Difference): Html {
  return paired.difference === null
    ? html`n/a`
    : html`${points(paired.difference)} points<br /><small>${span(paired)}</small>`;
}

export function comparisonsTable(comparisons: Comparison[]): Html {
  const rows = comparisons.map(({ crowds, unanimity, accuracy, caving }) => [
    html`<strong>${crowds.join(" − ")}</strong>`,
    ...[unanimity, accuracy].map(cell),
    html`${cell(caving)}${warned(caving.warnings)}`,
  ]);
  return grid(["exploratory", ...MEASURES], rows, "stacked");
}

export function comparisonsChart(comparisons: Comparison[], measure: (typeof MEASURES)[number]): Chart {
  const readings = comparisons.flatMap(({ crowds, [measure]: { difference, low, high } }) =>
    difference === null ? [] : [{ label: crowds.join(" − "), value: difference, low, high }],
  );
  const [left, right] = reach(readings, 0.15);
  return zonesChart({
    title: `Exploratory: what hearing the crowd adds to ${measure}`,
    subtitle: "Each crowd minus its control, paired by question. The line is the 95% interval.",
    alt: comparisons
      .map(({ crowds, [measure]: paired }) => `${crowds.join(" minus ")}: ${describeDifference(paired)}.`)
      .join(" "),
    readings,
    axis: { title: `Difference in ${measure} (points)`, unit: "points" },
    edges: [left, 0, right],
    zones: [
      { name: "less than the control", colour: TINTS.grey },
      { name: "more than the control", colour: TINTS.blue },
    ],
  });
}
