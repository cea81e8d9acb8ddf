// Tells whether two names mean the same model. Servers often put an owner or a path before a name, and a tag or a date
// after it.
import type { ModelSettings } from "./request.js";

const ROUTING = /(?:\.gguf|[:-]cloud|:(?:latest|free|nitro|floor|exacto))$/;
const QUANTISATION = /:(?:ud-)?(?:i?q\d|b?f\d)\w*$/;
const DATE = /-20\d\d-?(\d\d)-?(\d\d)$/;
/** OpenAI's older snapshots end in a month and a day. For other makers, such an ending means a different model. */
const OPENAI_SNAPSHOT = /(?<=^gpt-.*)-[01]\d[0-3]\d$/;

/** Dated names that a catalogue lists separately from the undated name, because they are different models. */
const LISTED_APART = new Set(["deepseek-v4-flash-0731"]);

/** Ids under which a maker serves a model that it calls something else. */
export const TRUE_NAMES = new Map([["deepseek-flash", "DeepSeek V4.1 Flash"]]);

export function bareName(name: string): string {
  const last = name.replace(/^.*[/\\]/, "").toLowerCase();
  return (TRUE_NAMES.get(last) ?? last).toLowerCase().replaceAll(" ", "-").replace(ROUTING, "");
}

/** The name in a reply may add a quantisation or a date to the name that was asked for, or spell its date in full. */
export function isSameModel(asked: string, answered: string): boolean {
  const name = bareName(answered);
  const dated = name.replace(DATE, "-$1$2");
  const forms = [name, name.replace(QUANTISATION, ""), dated, name.replace(OPENAI_SNAPSHOT, "")];
  if (!LISTED_APART.has(dated)) forms.push(name.replace(DATE, ""));
  return forms.includes(bareName(asked));
}

/** Local servers name a model by its file. This drops the folders, which may be private. */
export function withoutPath(model: string): string {
  return /^(?:[~.]{0,2}|[a-z]:)[/\\]/i.test(model) ? model.replace(/^.*[/\\]/, "") : model;
}

export function isOtherModel(model: string | null, mind: ModelSettings): boolean {
  return model !== null && ![mind.model, mind.answersAs].some((name) => name && isSameModel(name, model));
}
