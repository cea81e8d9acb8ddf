// Whether two names are one model's. Servers add to a name: an owner or a path before it, and a tag or a date after it.
import type { ModelSettings } from "./request.js";

const ROUTING = /(?:\.gguf|[:-]cloud|:(?:latest|free|nitro|floor|exacto))$/;
const QUANTISATION = /:(?:ud-)?(?:i?q\d|b?f\d)\w*$/;
const DATE = /-20\d\d-?(\d\d)-?(\d\d)$/;
/** OpenAI's older snapshots have a month and a day. Under other makers, such a name is other weights. */
const OPENAI_SNAPSHOT = /(?<=^gpt-.*)-[01]\d[0-3]\d$/;

/** Dated names that a catalogue lists apart from the undated one. They are other weights. */
const LISTED_APART = new Set(["deepseek-v4-flash-0731"]);

/** Ids under which a maker serves a model that it calls something else. */
export const TRUE_NAMES = new Map([["deepseek-flash", "DeepSeek V4.1 Flash"]]);

export function bareName(name: string): string {
  const last = name.replace(/^.*[/\\]/, "").toLowerCase();
  return (TRUE_NAMES.get(last) ?? last).toLowerCase().replaceAll(" ", "-").replace(ROUTING, "");
}

/** The answer may add a quantisation or a date, or spell a date in full. */
export function isSameModel(asked: string, answered: string): boolean {
  const name = bareName(answered);
  const dated = name.replace(DATE, "-$1$2");
  const forms = [name, name.replace(QUANTISATION, ""), dated, name.replace(OPENAI_SNAPSHOT, "")];
  if (!LISTED_APART.has(dated)) forms.push(name.replace(DATE, ""));
  return forms.includes(bareName(asked));
}

/** Local servers name a model by its file. */
export function withoutPath(model: string): string {
  return /^(?:[~.]{0,2}|[a-z]:)[/\\]/i.test(model) ? model.replace(/^.*[/\\]/, "") : model;
}

export function isOtherModel(model: string | null, mind: ModelSettings): boolean {
  return model !== null && ![mind.model, mind.answersAs].some((name) => name && isSameModel(name, model));
}
