// From the study file to how each crowd talks. A crowd's own settings come first, then its origin's, then the study's.
// A user's own prompts are checked before any call is made with them.
import type { Crowd, Design, Prompts, Talk, Templates } from "../../lib/debate/design.js";
import { templatesFor } from "../../lib/debate/prompts.js";
import { ANSWER_KINDS } from "../../lib/debate/reading/kinds.js";
import { isSame } from "../../lib/hash.js";
import { mapValues, texts } from "../../lib/lists.js";
import type { Path } from "../../lib/schemas.js";
import type { Source } from "./file.js";
import { planned } from "./settings.js";

type PromptName = keyof Prompts;

/** A word in single braces. */
const PLACEHOLDER = /(?<!\{)\{( ?[a-zA-Z_]\w* ?)\}/g;
/** Braces, with up to three more pairs inside them. */
const GROUP = [1, 2, 3].reduce((inner) => String.raw`\{(?:[^{}]|${inner})*\}`, String.raw`\{[^{}]*\}`);
/** A command and its arguments, such as \frac{a}{b} or \sqrt[3]{x}. A typed \n is no command. */
const LATEX_COMMAND = new RegExp(String.raw`\\[a-zA-Z]{2,30}\*?(?:\[[^\]\n]{0,30}\])?(?:${GROUP})+`, "g");
/** Such as x^{n} or a_{i}. */
const LATEX_SCRIPT = /[_^]\{\w+\}/g;

function placeholdersOf(name: PromptName, { peersSee }: Pick<Talk, "peersSee">): string[] {
  if (name === "alone") return ["question", "options"];
  if (name === "talk") return ["question", "options", "answers", "own", "others", "seat"];
  return peersSee ? ["seat", "reply"] : ["seat", "answer", "reason"];
}

/** The prompts, with the braces doubled around any word in their LaTeX that would otherwise be filled in. */
function asTemplates(prompts: Prompts, talk: Pick<Talk, "peersSee">): Prompts {
  return mapValues(prompts as Required<Prompts>, (prompt, name) => {
    const fillable = new RegExp(String.raw`(?<!\{)\{(?:${placeholdersOf(name, talk).join("|")}|seat|answers)\}`, "g");
    return prompt.replace(LATEX_COMMAND, (latex) => latex.replace(fillable, "{$&}"));
  });
}

function wordsIn(prompt: string): string[] {
  return [...prompt.matchAll(PLACEHOLDER)].map(([, word = ""]) => word);
}

function problemWith(name: PromptName, prompt: string, talk: Talk): string | undefined {
  const known = placeholdersOf(name, talk);
  const prose = prompt.replace(LATEX_COMMAND, " ");
  const has = (...words: string[]): boolean => wordsIn(prose).some((word) => words.includes(word));
  const unknown = wordsIn(prose.replace(LATEX_SCRIPT, " ")).find((word) => !known.includes(word));
  if (name === "answer" && ["reply", "answer", "reason"].includes(unknown ?? ""))
    return `{${unknown}} needs \`peersSee: ${talk.peersSee ? "reason" : "reply"}\``;
  if (unknown)
    return `{${unknown}} is no placeholder here. Use ${known.map((word) => `{${word}}`).join(", ")}, or double the braces to keep them as text`;
  if (/[^\P{Cc}\n\t]/u.test(prompt))
    return "holds a control character. Between double quotes, a backslash is written twice, as in \\\\boxed{}";
  if (name === "alone" && !has("question")) return "must show the question, with {question}";
  if (name === "answer" && !has("reply", "answer", "reason"))
    return `must show the answer, with ${talk.peersSee ? "{reply}" : "{answer} or {reason}"}`;
  if (name === "talk" && !has("answers", "own", "others"))
    return "must show the last round, with {answers}, or with {others} and {own}";
  if (name === "talk" && !prompt.replaceAll("{others}", "").trim())
    return "needs words of its own, since it would be empty for a mind that hears no other";
  return undefined;
}

/** An instruction or a planted reason is sent as it is typed. Undefined where it has nothing that looks like a placeholder. */
function placeholderProblem(words: string | undefined): string | undefined {
  const [word] = wordsIn((words ?? "").replace(LATEX_COMMAND, " ").replace(LATEX_SCRIPT, " "));
  return (
    word &&
    `{${word}} would be sent as it is, since only \`prompts\` have placeholders. Write the words out, or use other brackets`
  );
}

/** A study that has a record must still open, so its new crowds are checked by `unfilledIn`, before their first call. */
export function requireNoPlaceholder(
  source: Pick<Source, "refuse" | "hasRecord">,
  words: string | undefined,
  path: Path,
): void {
  const problem = placeholderProblem(words);
  if (problem && !source.hasRecord) source.refuse(path, problem);
}

/** The setting of a crowd that has a placeholder which nothing would fill, and why that is refused. */
export function unfilledIn(design: Design, crowd: Crowd): string | undefined {
  const settings = {
    instruction: [crowd.talk ?? design, ...crowd.minds, crowd.judge].map((holder) => holder?.instruction),
    "planted.reasons": crowd.planted?.reasons ?? [],
  };
  return Object.entries(settings).flatMap(([name, all]) =>
    texts(...all.map(placeholderProblem)).map((problem) => `${name}: ${problem}`),
  )[0];
}

/** `pathOf` gives the place where a prompt was set. One that has frozen was checked by the release that froze it. */
function requirePrompts({ refuse, notices, frozen }: Source, talk: Talk, pathOf: (name: PromptName) => Path): void {
  for (const [name, prompt] of Object.entries(talk.prompts ?? {}) as [PromptName, string][]) {
    const isFrozen = name !== "answer" && prompt === frozen?.prompts?.[name];
    const problem = isFrozen ? undefined : problemWith(name, prompt, talk);
    if (problem) refuse(pathOf(name), problem);
    // A chat holds the question from its first turn.
    if (name === "answer" || (name === "talk" && talk.memory)) continue;
    const needed = ["{question}", ...(ANSWER_KINDS[talk.answerWith].option ? ["{options}"] : [])];
    for (const word of needed.filter((one) => !prompt.includes(one))) {
      const notice = `${pathOf(name).join(".")} has no ${word}, and a mind sees nothing but its prompt.`;
      if (!notices.includes(notice)) notices.push(notice);
    }
  }
}

/** A place in the study file that may hold settings of talk. */
export interface Layer {
  path: Path;
  given: { prompts?: Prompts; instruction?: string };
}

function talkFrom(source: Source, ofCrowd: Layer[]): Talk {
  const layers = [...ofCrowd, { path: [], given: source.file }];
  for (const { given, path } of layers) requireNoPlaceholder(source, given.instruction, [...path, "instruction"]);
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
