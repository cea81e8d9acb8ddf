// Measures round by round, with a panel for each crowd.
import { at, distinct, groupBy } from "../lists.js";
import { percent } from "../phrases.js";
import type { MemberRound } from "../scoring/members.js";
import type { Score } from "../scoring/score.js";
import {
  COLOURS,
  dashedRule,
  inOrder,
  MOST_CROWDS,
  panels,
  ROUND_AXIS,
  shareAxis,
  type Chart,
  type Spec,
} from "./chart.js";

interface Point {
  crowd: string;
  round: number;
  measure: string;
  value: number | null;
  chance?: number | null;
}

/** Two measures differ in shape as well as in colour, so that they survive a grey print. */
export function lines(rows: Point[], y: Spec): Spec {
  const domain = distinct(rows.map(({ measure }) => measure));
  const color = { ...inOrder("measure"), scale: { domain, range: [COLOURS.red, COLOURS.blue] } };
  const shape = { ...inOrder("measure"), scale: { domain, range: ["square", "circle"] } };
  return {
    layer: [
      ...(rows.some(({ chance }) => chance) ? [dashedRule("y", "chance")] : []),
      { mark: { type: "line", strokeWidth: 2.5 }, encoding: { x: ROUND_AXIS, y, color } },
      { mark: { type: "point", filled: true, size: 55, opacity: 1 }, encoding: { x: ROUND_AXIS, y, color, shape } },
    ],
  };
}

function roundsChart(
  all: Point[],
  title: string,
  subtitle: string,
  y: Spec,
  say: (value: number | null) => string = percent,
): Chart {
  const names = distinct(all.map(({ crowd }) => crowd));
  const shown = names.slice(0, MOST_CROWDS);
  const rows = all.filter(({ crowd }) => shown.includes(crowd));
  const alt = [...groupBy(rows, ({ crowd, measure }) => `${crowd}, ${measure}`)].map(
    ([name, own]) => `${name}: from ${say(at(own, 0).value)} to ${say(at(own, -1).value)}.`,
  );
  const cut = names.length > shown.length ? ` These are the first ${shown.length} of ${names.length} crowds.` : "";
  return { title, subtitle: subtitle + cut, alt: alt.join(" "), rows, spec: panels("crowd", shown, lines(rows, y)) };
}

export function headlinePoints({ crowds }: Pick<Score, "crowds">): Point[] {
  return Object.entries(crowds)
    .filter(([, { planted }]) => !planted)
    .flatMap(([crowd, { rounds, unanimity, accuracy, chance }]) =>
      rounds.flatMap((round, index) => [
        { crowd, round, chance, measure: "consensus: all agree", value: at(unanimity, index) },
        { crowd, round, chance, measure: "correctness: the crowd is right", value: at(accuracy, index) },
      ]),
    );
}

export function headlineChart(scored: Pick<Score, "crowds"> & { title?: string }): Chart {
  const rows = headlinePoints(scored);
  const subtitle = `${scored.title ? `${scored.title}. ` : ""}One panel for each crowd.${rows.some(({ chance }) => chance) ? " The dashed line is chance." : ""}`;
  return roundsChart(
    rows,
    "Consensus and correctness, round by round",
    subtitle,
    shareAxis("value", "Share of questions"),
  );
}

export function membersChart(members: MemberRound[]): Chart {
  const rows = members.flatMap(({ crowd, round, accuracy, tie }) => [
    { crowd, round, measure: "correlation of two minds' outcomes", value: tie },
    { crowd, round, measure: "share of single answers right", value: accuracy },
  ]);
  const domain = [Math.min(0, ...rows.map(({ value }) => value ?? 0)), 1];
  const y = { field: "value", type: "quantitative", title: "Share, or correlation", scale: { domain } };
  const subtitle =
    "A correlation of 0 means that minds are right independently, and 1 that they are right or wrong as one.";
  return roundsChart(
    rows,
    "Exploratory: single minds, and how tied their outcomes are",
    subtitle,
    y,
    (value) => value?.toFixed(2) ?? "n/a",
  );
}

export function adoptionChart({ crowds }: Score): Chart {
  const rows = Object.entries(crowds).flatMap(([crowd, { rounds, planted }]) =>
    (planted?.share ?? []).map((value, index) => ({
      crowd,
      round: at(rounds, index),
      measure: "votes for the planted option",
      value,
    })),
  );
  return roundsChart(
    rows,
    "Exploratory: how often members give the planted option",
    "In round 0 they have not yet heard it.",
    shareAxis("value", "Members' votes"),
  );
}
