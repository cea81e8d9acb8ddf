// How a study differs from the registered one, derived from its plan and its record.
import { isDeepStrictEqual } from "node:util";
import type { Crowd, Mind } from "../debate/design.js";
import { REGISTERED_PILOT } from "../debate/pilot.js";
import { NEUTRAL_INSTRUCTION } from "../debate/prompts.js";
import { countOf, distinct } from "../lists.js";
import { capOf, isSameModel, TOKEN_CAP } from "../minds/request.js";
import { counted, listed } from "../phrases.js";
import { REGISTERED_RULES } from "../scoring/rules.js";
import { REGISTERED_QUESTIONS } from "../study/plan.js";
import type { Study } from "../study/study.js";
import { describeCalibration, describeMinds, describeTalk, whyExploratory } from "./describe.js";

export interface Deviation {
  what: string;
  registered: string;
  here: string;
}

const FOUR_FLASH = { words: "4 × DeepSeek V4 Flash", models: Array<string>(4).fill("deepseek-v4-flash") };
const REGISTERED_CROWDS = {
  A: FOUR_FLASH,
  B: {
    words: "Kimi K3, GLM 5.3 Flash and DeepSeek V4.1 Flash",
    models: ["kimi-k3", "glm-5.3-flash", "deepseek-v4.1-flash"],
  },
  C: FOUR_FLASH,
};
/** Services that host only their own models, where no temperature means the maker's default. */
const MAKERS = ["deepseek", "moonshot", "zai", "openai"];

/** A row, where there is something to say under "here". */
function row(what: string, registered: string, here: string | false | undefined): Deviation[] {
  return here ? [{ what, registered, here }] : [];
}

function hasModels(crowd: Crowd | undefined, models: string[]): boolean {
  const count = (model: string): number =>
    countOf(crowd?.minds ?? [], (mind) => !mind.simulate && isSameModel(model, mind.answersAs ?? mind.model));
  return (
    crowd?.minds.length === models.length &&
    models.every((model) => count(model) === countOf(models, (other) => other === model))
  );
}

export function hasRegisteredModels({ plan }: Study): boolean {
  return Object.entries(REGISTERED_CROWDS).every(([name, { models }]) =>
    hasModels(
      plan.crowds.find((crowd) => crowd.name === name),
      models,
    ),
  );
}

function crowdRows(study: Study): Deviation[] {
  const { crowds } = study.plan;
  const registered = Object.entries(REGISTERED_CROWDS).flatMap(([name, { words, models }]) => {
    const crowd = crowds.find((other) => other.name === name);
    if (!crowd) return row(`Crowd ${name}`, words, "left out");
    const calibration = name === "C" ? "the private one, of about 41,000 tokens" : "none";
    return [
      ...row(`Crowd ${name}`, words, !hasModels(crowd, models) && describeMinds(crowd)),
      ...row(
        `Crowd ${name}'s calibration`,
        calibration,
        (name === "C" || crowd.calibration) && describeCalibration(crowd.calibration),
      ),
    ];
  });
  const others = crowds.flatMap((crowd) => {
    const why = whyExploratory(study, crowd);
    const calibration = crowd.calibration ? `; calibration: ${describeCalibration(crowd.calibration)}` : "";
    return row(
      `Crowd ${crowd.name}`,
      "not registered",
      why && `${why}: ${describeMinds(crowd)}; ${describeTalk(crowd)}${calibration}`,
    );
  });
  return [...registered, ...others];
}

function designRows({ plan }: Study): Deviation[] {
  const { questions, pilot, rounds, answerWith, instruction, thresholds, h4 } = plan;
  const generated = "items" in questions ? undefined : questions;
  const isRegistered = generated?.seed === REGISTERED_QUESTIONS.seed && generated.count === REGISTERED_QUESTIONS.count;
  const asked =
    "items" in questions
      ? `${counted(questions.items.length, "question")} from a file`
      : `${questions.count} from seed ${questions.seed}`;
  const sizes = generated?.sizes
    ? `none: N = ${generated.sizes.words} and M = ${generated.sizes.numbers} were given`
    : "none";
  const bands = Object.entries(thresholds).map(
    ([name, { holds, fails }]) => `${name.toUpperCase()} ${holds} and ${fails}`,
  );
  return [
    ...row(
      "Questions",
      `${REGISTERED_QUESTIONS.count} counting questions from seed ${REGISTERED_QUESTIONS.seed}`,
      !isRegistered && asked,
    ),
    ...row(
      "Pilot",
      `crowds A and B, from N = ${REGISTERED_PILOT.words} and M = ${REGISTERED_PILOT.numbers}`,
      pilot ? pilot.crowds.join() !== "A,B" && `taken by ${listed(pilot.crowds)}` : sizes,
    ),
    ...row("Rounds of talk", "3", rounds !== 3 && String(rounds)),
    ...row("Answers", "an option's letter", answerWith === "text" && "the option's text, with no letters shown"),
    ...row("Instruction", "one neutral line", instruction !== NEUTRAL_INSTRUCTION && `"${instruction}"`),
    ...row(
      "Thresholds",
      "H1 0.8 and 0.6, H2 0.05 and 0, H3 0.7 and 0.5",
      !isDeepStrictEqual(thresholds, REGISTERED_RULES.thresholds) && bands.join(", "),
    ),
    ...row("H4's crowds", "C minus A", h4.join() !== REGISTERED_RULES.h4.join() && h4.join(" minus ")),
  ];
}

function mindRows({ plan, record }: Study): Deviation[] {
  const minds = plan.crowds.flatMap((crowd) => crowd.minds).filter(({ simulate }) => !simulate);
  const each = (say: (mind: Mind) => string | false | undefined): string =>
    distinct(minds.map(say).filter(Boolean)).join("; ");
  const temperature = ({ model, request, dialect = "" }: Mind): string | false =>
    typeof request.temperature === "number"
      ? `${model}: ${request.temperature}, from the study file`
      : !MAKERS.includes(dialect) && `${model}: none sent, so the host's default`;
  const reasoned = countOf([...record.replies.values()], ({ reasoning }) => reasoning);
  const probed = distinct(record.probes.filter(({ reasoning }) => reasoning).map(({ model }) => model ?? "a model"));
  return [
    ...row("Temperature", "each maker's default", each(temperature)),
    ...row(
      "Other request fields",
      "none",
      each(
        ({ model, body }) =>
          body &&
          `${model}: ${Object.entries(body)
            .map(([key, value]) => `${key} ${JSON.stringify(value)}`)
            .join(", ")}`,
      ),
    ),
    ...row(
      "Constrained output",
      "none",
      minds.some(({ constrain }) => constrain) &&
        `held to the registered form by a grammar: ${each(({ model, constrain }) => constrain && model)}`,
    ),
    ...row(
      "Token cap",
      String(TOKEN_CAP),
      each((mind) => capOf(mind) !== TOKEN_CAP && `${mind.model}: ${capOf(mind)}`),
    ),
    ...row(
      "Reasoning allowed",
      "off for every mind",
      each(({ model, reasoning }) => reasoning && model),
    ),
    ...row("Reasoning seen", "none", reasoned > 0 && `in ${counted(reasoned, "reply", "replies")}`),
    ...row("Reasoning in a probe", "none", probed.join("; ")),
    ...row(
      "Model that answers",
      "the one asked for",
      each(({ model, answersAs }) => answersAs && `${answersAs}, for ${model}`),
    ),
  ];
}

export function differencesOf(study: Study): Deviation[] {
  return [
    ...row("Wording", "not given", "The word list, the generator and the prompts' wording are this project's."),
    ...crowdRows(study),
    ...designRows(study),
    ...mindRows(study),
  ];
}
