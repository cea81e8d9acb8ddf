// A measure drawn against the zones that decide what follows from it.
import { at } from "../lists.js";
import { COLOURS, inOrder, MOST_CROWDS, type Chart, type Spec } from "./chart.js";

export interface Reading {
  label: string;
  value: number;
  low?: number | null;
  high?: number | null;
  /** Drawn hollow. */
  before?: number;
  /** Drawn as a bar across the row. */
  baseline?: number;
}

export interface Zoned extends Pick<Chart, "title" | "subtitle" | "alt"> {
  readings: Reading[];
  /** A share is drawn as a percentage, and a difference in points. */
  axis: { title: string; unit: "share" | "points" };
  /** One more edge than there are zones. */
  edges: number[];
  zones: { name: string; colour: string }[];
}

export const TINTS = { blue: "#CFE6F5", grey: "#EEEEEE", orange: "#FBE3B8", none: "#FFFFFF" };

/** Edges that leave room for every reading, around 0. */
export function reach(readings: Reading[], least: number): [number, number] {
  const most = Math.max(
    least,
    ...readings.flatMap(({ value, low, high }) => [value, low ?? 0, high ?? 0].map((end) => 1.1 * Math.abs(end))),
  );
  const edge = Math.ceil(most * 20) / 20;
  return [-edge, edge];
}

export function zonesChart({ readings, axis, edges, zones, ...words }: Zoned): Chart {
  const format =
    axis.unit === "share"
      ? { format: ".0%" }
      : { labelExpr: "datum.value == 0 ? '0' : format(100 * datum.value, '+.3~r')" };
  const scale = { domain: [at(edges, 0), at(edges, -1)], nice: false };
  const x = (field: string): Spec => ({
    field,
    type: "quantitative",
    scale,
    title: axis.title,
    axis: { ...format, grid: false, tickCount: 6 },
  });
  // A note in brackets gets a line of its own, so that a phone doesn't cut it off.
  const y = { ...inOrder("label"), axis: { labelExpr: "split(replace(datum.label, ' (', '|('), '|')" } };
  const has = (field: string): Spec[] => [{ filter: `isValid(datum.${field})` }];
  const bands = zones.map(({ name }, index) => ({ name, from: at(edges, index), to: at(edges, index + 1) }));
  const legend = zones.some(({ name }) => name) ? { symbolStrokeColor: COLOURS.grey, symbolStrokeWidth: 1 } : null;
  const layer = [
    {
      data: { values: bands },
      mark: { type: "rect", stroke: "#BBBBBB", strokeWidth: 0.7 },
      encoding: {
        x: x("from"),
        x2: { field: "to" },
        fill: {
          field: "name",
          type: "nominal",
          legend,
          title: null,
          scale: { domain: zones.map(({ name }) => name), range: zones.map(({ colour }) => colour) },
        },
      },
    },
    { mark: { type: "point", filled: true, size: 90, color: COLOURS.ink, opacity: 1 }, encoding: { y, x: x("value") } },
    {
      transform: has("low"),
      mark: { type: "rule", strokeWidth: 2, color: COLOURS.ink },
      encoding: { y, x: x("low"), x2: { field: "high" } },
    },
    {
      transform: has("before"),
      mark: { type: "point", size: 80, color: COLOURS.ink },
      encoding: { y, x: x("before") },
    },
    {
      transform: has("baseline"),
      mark: { type: "tick", thickness: 2, size: 26, color: COLOURS.red, opacity: 1 },
      encoding: { y, x: x("baseline") },
    },
  ];
  const rows = readings.slice(0, 3 * MOST_CROWDS);
  const used = layer.filter(
    (_, index) => index < 2 || rows.some((row) => typeof [row.low, row.before, row.baseline][index - 2] === "number"),
  );
  return { ...words, rows, spec: { height: 32 * rows.length, layer: used } };
}
