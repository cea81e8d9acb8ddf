// A chart is a Vega-Lite spec with words. It keeps to what Vega-Lite 5.6 can draw, since JupyterLab uses that.

export type Spec = Record<string, unknown>;

export interface Chart {
  title: string;
  /** How to read it. */
  subtitle?: string;
  /** What it shows, for a reader who can't see it. */
  alt: string;
  rows: object[];
  spec: Spec;
}

export const VEGA_LITE = "application/vnd.vegalite.v5+json";
export const MOST_CROWDS = 16;
export const SIMULATED_STAMP = "SIMULATED MINDS";

/** Okabe and Ito's colours, which colour-blind readers can tell apart. */
export const COLOURS = {
  blue: "#0072B2",
  red: "#D55E00",
  green: "#009E73",
  orange: "#E69F00",
  sky: "#56B4E9",
  purple: "#CC79A7",
  grey: "#999999",
  ink: "#222222",
};
export const SERIES = [
  COLOURS.blue,
  COLOURS.red,
  COLOURS.green,
  COLOURS.purple,
  COLOURS.orange,
  COLOURS.sky,
  COLOURS.ink,
  COLOURS.grey,
];
export const VERDICT_SCALE = {
  domain: ["holds", "inconclusive", "fails"],
  range: [COLOURS.blue, "#BBBBBB", COLOURS.orange],
};

const CONFIG = {
  font: "Helvetica, Arial, sans-serif",
  background: "white",
  view: { stroke: null },
  title: { anchor: "start", fontSize: 14, subtitleFontSize: 12, subtitleColor: "#555555", offset: 10 },
  axis: {
    labelFontSize: 11,
    titleFontSize: 12,
    titleFontWeight: "normal",
    gridColor: "#E8E8E8",
    labelAngle: 0,
    labelFlush: false,
    titlePadding: 8,
  },
  legend: { orient: "bottom", title: null, labelFontSize: 12, labelLimit: 280 },
  header: { title: null, labelFontSize: 13, labelFontWeight: "bold" },
  range: { category: SERIES },
  aria: false,
};

export function shareAxis(field: string, title: string, domain = [0, 1]): Spec {
  return { field, type: "quantitative", title, scale: { domain }, axis: { format: ".0%", tickCount: 5 } };
}

/** A field whose values keep the order of the rows. */
export function inOrder(field: string, title: string | null = null): Spec {
  return { field, type: "nominal", sort: null, title };
}

export const ROUND_AXIS = { field: "round", type: "ordinal", title: "Round" };

export function panels(field: string, order: string[], spec: Spec): Spec {
  const columns = [5, 6, 9].includes(order.length) ? 3 : Math.min(4, order.length);
  return {
    facet: { field, type: "nominal", sort: order, title: null },
    columns,
    // A shared axis would also be drawn under the gaps in the last row.
    resolve: { axis: { x: "independent" } },
    spec: { width: Math.min(300, Math.floor(600 / columns) - 10), height: 170, ...spec },
  };
}

export function dashedRule(channel: "x" | "y", field: string): Spec {
  return {
    mark: { type: "rule", strokeDash: [4, 3], color: COLOURS.ink },
    encoding: { [channel]: { field, type: "quantitative", aggregate: "mean" } },
  };
}

function wrapped(text: string): string[] {
  return (text.match(/\S.{0,89}(?=\s|$)|\S+/g) ?? []).map((line) => line.trim());
}

export function specOf({ title, subtitle, alt, rows, spec }: Chart, stamp?: string): Spec {
  const lines = [stamp, subtitle].flatMap((line) => (line ? wrapped(line) : []));
  const values = JSON.parse(
    JSON.stringify(rows, (_, value: unknown) => (typeof value === "number" ? Number(value.toPrecision(6)) : value)),
  ) as unknown;
  const size = "facet" in spec ? {} : { width: 480 };
  return {
    $schema: "https://vega.github.io/schema/vega-lite/v5.json",
    title: { text: title, subtitle: lines },
    description: alt,
    data: { values },
    ...size,
    ...spec,
    config: CONFIG,
  };
}

/** The same chart for a phone: fewer and narrower panels, so that its text keeps its size. */
export function narrowed(spec: Spec): Spec {
  const config = { ...CONFIG, legend: { ...CONFIG.legend, columns: 1 }, axis: { ...CONFIG.axis, labelLimit: 125 } };
  if (!("facet" in spec)) return { ...spec, width: 200, config };
  const inner = spec.spec as Spec;
  const columns = spec.columns === 1 || (spec.usermeta as Spec | undefined)?.needsWidth ? 1 : 2;
  return { ...spec, columns, spec: { ...inner, width: columns === 1 ? 250 : 125, height: 130 }, config };
}

/** Vega's own estimate is far too wide, and cuts labels short. Measuring would make the bytes depend on the fonts. */
function textWidth({ fontSize = 11, limit }: { fontSize?: number; limit?: number }, text: unknown): number {
  return Math.min(limit || Infinity, Math.round(0.56 * fontSize * String(text).length));
}

/** One drawing for each set of values of the spec's parameters. */
export async function toSvgs(spec: Spec, settings: Record<string, number>[] = [{}]): Promise<string[]> {
  // Imported here because vega has a top-level await, which a cell's `require` can't load.
  const [vega, { compile }] = await Promise.all([import("vega"), import("vega-lite")]);
  (vega as unknown as { textMetrics: { width: unknown } }).textMetrics.width = textWidth;
  const view = new vega.View(vega.parse(compile(spec as never).spec), { renderer: "none" });
  const drawings: string[] = [];
  for (const signals of settings) {
    for (const [name, value] of Object.entries(signals)) view.signal(name, value);
    drawings.push(await view.toSVG());
  }
  view.finalize();
  return drawings;
}
