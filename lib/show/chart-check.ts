// Vega-Lite ignores a key or a field that it doesn't know, and draws an empty chart. This names the misspelling instead.
import { CrowdsError, quoted } from "../errors.js";
import { distinct, isObject } from "../lists.js";
import type { Spec } from "./chart.js";
import { didYouMean } from "./spelling.js";

function words(text: string): string[] {
  return text.split(/\s+/);
}

/** A test holds these to Vega-Lite's own schema. */
export const KNOWN = {
  key: words(`$schema align autosize background bounds center columns concat config data datasets description encoding
    facet hconcat height layer mark name padding params projection repeat resolve selection spacing spec title
    transform usermeta vconcat view width`),
  "key of data": words("format graticule name sequence sphere url values"),
  mark: words(
    "arc area bar boxplot circle errorband errorbar geoshape image line point rect rule square text tick trail",
  ),
  channel: words(`angle color column description detail facet fill fillOpacity href key latitude latitude2 longitude
    longitude2 opacity order radius radius2 row shape size stroke strokeDash strokeOpacity strokeWidth text theta theta2
    time tooltip url x x2 xError xError2 xOffset y y2 yError yError2 yOffset`),
  "key of a channel": words(`aggregate align axis bandPosition bin bounds center columns condition datum field format
    formatType header impute legend rescale scale sort spacing stack timeUnit title type value`),
  aggregate: words(`argmax argmin average ci0 ci1 count distinct exponential exponentialb max mean median min missing
    product q1 q3 stderr stdev stdevp sum valid values variance variancep`),
  type: words("quantitative ordinal nominal temporal geojson Q O N T"),
};

/** The fields of a view's rows. They are unknown where it has no rows, or where a transform makes its own. */
type Fields = string[] | undefined;

function requireKnown(what: keyof typeof KNOWN, name: unknown): void {
  if (typeof name !== "string" || KNOWN[what].includes(name)) return;
  throw new CrowdsError(`A chart has no ${what} ${quoted(name)}.${didYouMean(name, KNOWN[what])}`);
}

function fieldsOf({ data, transform }: Spec, inherited: Fields): Fields {
  if (Array.isArray(data)) throw new CrowdsError("A chart takes its rows as data: { values: rows }.");
  let fields = inherited;
  if (isObject(data)) {
    for (const key of Object.keys(data)) requireKnown("key of data", key);
    const rows: unknown[] = Array.isArray(data.values) ? data.values : [];
    fields = rows.length > 0 ? distinct(rows.flatMap((row) => (isObject(row) ? Object.keys(row) : "data"))) : undefined;
  }
  const steps = Array.isArray(transform) ? (transform as Spec[]) : [];
  if (!fields || !steps.every((step) => "filter" in step || "calculate" in step)) return undefined;
  return [...fields, ...steps.flatMap((step) => (typeof step.as === "string" ? step.as : []))];
}

function requireField({ field }: Spec, fields: Fields): void {
  if (typeof field !== "string" || !fields || field === "*") return;
  // "a.b" and "a[0]" reach into the field a, unless the dot is escaped.
  const outer = (field.split(/(?<!\\)[.[]/)[0] ?? "").replaceAll("\\", "");
  if (outer === "" || fields.includes(outer)) return;
  throw new CrowdsError(
    `The chart's rows have no field ${quoted(field)}.${didYouMean(field, fields)} They have: ${fields.join(", ")}.`,
  );
}

function requireChannel(channel: Spec, fields: Fields): void {
  for (const key of Object.keys(channel)) requireKnown("key of a channel", key);
  requireKnown("aggregate", channel.aggregate);
  requireKnown("type", channel.type);
  requireField(channel, fields);
}

export function requireSound(view: Spec, inherited?: Fields, shared: Spec = {}): void {
  for (const key of Object.keys(view)) requireKnown("key", key);
  requireKnown("mark", isObject(view.mark) ? view.mark.type : view.mark);
  const fields = fieldsOf(view, inherited);
  // A layer takes the channels that it lacks from the view around it.
  const encoding = { ...shared, ...(view.encoding as Spec | undefined) };
  for (const [name, channel] of Object.entries(encoding)) {
    requireKnown("channel", name);
    if (typeof channel === "string")
      throw new CrowdsError(`Write the channel as ${name}: { field: ${quoted(channel)} }.`);
    // A layer with rows of its own may lack a shared channel's field on purpose.
    const isOwn = channel !== shared[name] || !view.data;
    if (view.mark) for (const one of [channel].flat().filter(isObject)) requireChannel(one, isOwn ? fields : undefined);
  }
  if (isObject(view.facet)) requireField(view.facet, fields);
  const inner = [view.layer, view.spec, view.concat, view.hconcat, view.vconcat].flat().filter(isObject);
  for (const one of inner) requireSound(one, fields, encoding);
}
