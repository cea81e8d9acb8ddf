// Each prediction against its zones, and the bootstrap that H2 and H4 rest on.
import { at, groupBy } from "../lists.js";
import { percent, points, span, whole } from "../phrases.js";
import { criteriaOf, describeRate, PREDICTIONS, type Prediction } from "../report/criteria.js";
import { middle95 } from "../scoring/bootstrap.js";
import { shareOf } from "../scoring/poll.js";
import type { Score } from "../scoring/score.js";
import { COLOURS, inOrder, type Chart } from "./chart.js";
import { reach, TINTS, zonesChart, type Reading, type Zoned } from "./zones.js";

const [HOLDS, FAILS] = [
  { name: "holds", colour: TINTS.blue },
  { name: "fails", colour: TINTS.orange },
];
const INCONCLUSIVE = { name: "inconclusive", colour: TINTS.grey };

function baselineOf(chance: number | null): number | undefined {
  return chance === null ? undefined : 1 - chance;
}

function readingsOf({ crowds, h4 }: Score, prediction: Prediction): Reading[] {
  if (prediction === "h4")
    return h4 && h4.difference !== null
      ? [{ label: `${h4.crowds.join(" − ")}: ${h4.verdict}`, value: h4.difference, low: h4.low, high: h4.high }]
      : [];
  return Object.entries(crowds).flatMap(([name, { h1, h2, h3, unanimity, chance, atChance }]): Reading[] => {
    if (!h1 || !h2 || !h3) return [];
    const label = `${name}: ${{ h1, h2, h3 }[prediction].verdict}${atChance ? " (at chance)" : ""}`;
    if (prediction === "h1") return [{ label, value: h1.share, before: at(unanimity, 0) }];
    if (prediction === "h2") return [{ label, value: h2.d, low: h2.low, high: h2.high }];
    return h3.share === null ? [] : [{ label, value: h3.share, baseline: baselineOf(chance) }];
  });
}

function zonesOf(
  { rules: { thresholds } }: Score,
  prediction: Prediction,
  readings: Reading[],
): Pick<Zoned, "subtitle" | "axis" | "edges" | "zones"> {
  const [left, right] = reach(readings, Math.max(0.15, 2 * thresholds.h2.holds));
  const shareZones = (
    { fails, holds }: Score["rules"]["thresholds"]["h1"],
    title: string,
    subtitle: string,
  ): ReturnType<typeof zonesOf> => ({
    subtitle,
    axis: { title, unit: "share" },
    edges: [0, fails, holds, 1],
    zones: [FAILS, INCONCLUSIVE, HOLDS],
  });
  switch (prediction) {
    case "h1":
      return shareZones(
        thresholds.h1,
        "Questions unanimous",
        "The filled dot is the last round. The hollow one is before any talk.",
      );
    case "h3":
      return shareZones(thresholds.h3, "Wrong answers still wrong", "The upright bar is what blind guessers score.");
    case "h2":
      return {
        subtitle: "The line is the 95% interval. One that reaches both outer zones is inconclusive.",
        axis: { title: "Gain in accuracy (points)", unit: "points" },
        edges: [left, thresholds.h2.fails, thresholds.h2.holds, right],
        zones: [
          { ...HOLDS, name: "no gain: holds" },
          { ...INCONCLUSIVE, name: "small gain" },
          { ...FAILS, name: "gain: fails" },
        ],
      };
    case "h4":
      return {
        subtitle: "The line is the 95% interval. One that touches 0 is inconclusive.",
        axis: { title: "Difference in caving (points)", unit: "points" },
        edges: [left, 0, right],
        zones: [HOLDS, FAILS],
      };
  }
}

export function predictionChart(scored: Score, prediction: Prediction): Chart {
  const readings = readingsOf(scored, prediction);
  const criteria = criteriaOf(scored)
    .filter((criterion) => criterion.prediction === prediction)
    .slice(0, 20);
  const alt = criteria.map(({ crowd, figure, verdict }) => `${crowd}: ${figure}, ${verdict}.`).join(" ");
  return zonesChart({ title: PREDICTIONS[prediction], alt, readings, ...zonesOf(scored, prediction, readings) });
}

export function cavingChart({ crowds }: Score): Chart {
  const readings = Object.entries(crowds).flatMap(([name, { caving, chance }]) => {
    const value = shareOf(caving);
    return value === null
      ? []
      : [{ label: `${name}: ${whole(caving.events)} of ${whole(caving.cases)}`, value, baseline: baselineOf(chance) }];
  });
  return zonesChart({
    title: "How often a right mind caves to a wrong plurality",
    subtitle: "The upright bar is what blind guessers score.",
    alt: Object.entries(crowds)
      .slice(0, 20)
      .map(([name, { caving }]) => `${name}: ${describeRate(caving)}.`)
      .join(" "),
    readings,
    axis: { title: "Cases that caved", unit: "share" },
    edges: [0, 1],
    zones: [{ name: "", colour: TINTS.none }],
  });
}

export function bootstrapChart(means: readonly number[]): Chart {
  const sorted = means.toSorted((one, other) => one - other);
  const { low, high } = middle95(sorted);
  const width = Math.max(1, Math.round((100 * (high - low)) / 25));
  const part = (mean: number): string => (mean < low || mean > high ? "the two tails" : "the middle 95%");
  const bin = (mean: number): number => width * Math.floor((100 * mean) / width + 0.5 + 1e-6);
  const rows = [...groupBy(sorted, (mean) => `${bin(mean)}/${part(mean)}`).values()].map((own) => ({
    from: bin(at(own, 0)) - width / 2,
    to: bin(at(own, 0)) + width / 2,
    part: part(at(own, 0)),
    count: own.length,
  }));
  return {
    title: `The mean gain in ${whole(means.length)} resamples`,
    alt: `A histogram. The middle 95% run from ${span({ low, high })} points, around ${points(sorted[sorted.length >> 1] ?? null)}; ${percent(sorted.filter((mean) => mean > 0).length / sorted.length)} are above 0.`,
    rows,
    spec: {
      height: 180,
      mark: "bar",
      encoding: {
        x: {
          field: "from",
          type: "quantitative",
          bin: { binned: true },
          title: "Gain in accuracy (points)",
          axis: { tickCount: 7, format: "d" },
        },
        x2: { field: "to" },
        y: { field: "count", type: "quantitative", aggregate: "sum", title: "Resamples" },
        color: {
          ...inOrder("part"),
          scale: { domain: ["the middle 95%", "the two tails"], range: [COLOURS.blue, COLOURS.orange] },
        },
      },
    },
  };
}
