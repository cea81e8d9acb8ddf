// From the study file to how each crowd talks. A crowd's own settings come first, then its origin's, then the study's.
import type { Prompts, Talk, Templates } from "../debate/plan.js";
import { templatesFor } from "../debate/prompts.js";
import { isSame } from "../hash.js";
import type { Path } from "../schemas.js";
import type { Source } from "./file.js";
import { asTemplates, requireInstruction, requirePrompts } from "./prompts.js";
import { planned } from "./settings.js";

/** A place in the study file that may hold settings of talk. */
export interface Layer {
  path: Path;
  given: { prompts?: Prompts; instruction?: string };
}

function talkFrom(source: Source, ofCrowd: Layer[]): Talk {
  const layers = [...ofCrowd, { path: [], given: source.file }];
  for (const { given, path } of layers) requireInstruction(source, given.instruction, path);
  const givens = layers.map(({ given }) => given);
  const settings = planned<Omit<Talk, "templates">>(["reading", "talk"], givens, source.frozen);
  const prompts = givens.reduceRight<Prompts>((all, given) => ({ ...all, ...given.prompts }), {});
  const talk = {
    ...settings,
    prompts: Object.keys(prompts).length > 0 ? prompts : undefined,
    templates: templatesFor(settings, asTemplates(prompts, settings)),
  };
  requirePrompts(source, talk, (name) => [
    ...(layers.find(({ given }) => given.prompts?.[name])?.path ?? []),
    "prompts",
    name,
  ]);
  return talk;
}

export function studyTalk(source: Source): Talk {
  return talkFrom(source, []);
}

/** Undefined where the crowd talks as the study does. */
export function crowdTalk(source: Source, layers: Layer[]): Talk | undefined {
  const shared = studyTalk(source);
  const own = talkFrom(source, layers);
  if (isSame(own, shared)) return undefined;
  // An amendment shares the wording that the plan froze with, whatever today's is.
  for (const [name, template] of Object.entries(source.frozen?.templates ?? {}) as [keyof Templates, string][])
    if (own.templates[name] === shared.templates[name]) own.templates[name] = template;
  return own;
}
