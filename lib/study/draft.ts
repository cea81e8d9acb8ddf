// From the study file to the plan that it asks for.
import { existsSync } from "node:fs";
import { isControl, type Crowd } from "../debate/design.js";
import { REGISTERED_PILOT } from "../debate/pilot.js";
import { NEUTRAL_INSTRUCTION, templatesFor } from "../debate/prompts.js";
import { READER } from "../debate/read-reply.js";
import { distinct } from "../lists.js";
import { GENERATOR } from "../questions/generate.js";
import { hasTwinOptions, readQuestions } from "../questions/read.js";
import { REGISTERED_RULES } from "../scoring/rules.js";
import { inFolder } from "./crowds.js";
import type { Source } from "./file.js";
import { REGISTERED_QUESTIONS, type Generated, type Plan } from "./plan.js";

function ownQuestions({ file, refuse }: Source, path: string, frozen: Plan | undefined): Plan["questions"] {
  const generated = (["seed", "count", "words", "numbers"] as const).find((key) => file.questions[key] !== undefined);
  if (generated) refuse(["questions", generated], "is for generated questions, and can't stand with `file`");
  if (frozen && "items" in frozen.questions && !existsSync(path)) return frozen.questions;
  const items = readQuestions(path, file.questions.answerIs);
  const twin = file.answerWith === "text" && items.find(hasTwinOptions);
  return twin
    ? refuse(["answerWith"], `two options of question ${twin.id} are the same, so an answer as text could mean either`)
    : { items };
}

function generatedQuestions({ file, refuse }: Source): Generated {
  const {
    seed = REGISTERED_QUESTIONS.seed,
    count = REGISTERED_QUESTIONS.count,
    words,
    numbers,
    answerIs,
  } = file.questions;
  if (answerIs) refuse(["questions", "answerIs"], "is only for a question `file`");
  if ((words === undefined) !== (numbers === undefined))
    refuse(["questions"], "give both `words` and `numbers`, or neither, so that the pilot sets them");
  const sizes = words && numbers ? { words, numbers } : undefined;
  if (!sizes && seed === REGISTERED_PILOT.seed) refuse(["questions", "seed"], "must differ from the pilot's seed, 1");
  return { generator: GENERATOR, seed, count, sizes };
}

function pilotOf({ file, refuse }: Source, questions: Plan["questions"], crowds: Crowd[]): Plan["pilot"] {
  if ("items" in questions || questions.sizes) {
    return (
      file.pilot && refuse(["pilot"], "there is no pilot for a question file, or where `words` and `numbers` are given")
    );
  }
  const names = distinct(
    file.pilot?.crowds ?? crowds.filter((crowd) => !crowd.calibration && !isControl(crowd)).map(({ name }) => name),
  );
  const stranger = names.find((name) => !crowds.some((crowd) => crowd.name === name && !isControl(crowd)));
  if (stranger) refuse(["pilot", "crowds"], `${stranger} must be one of the study's first crowds, and not a control`);
  if (names.length === 0)
    refuse(
      ["crowds"],
      "no crowd can take the pilot. Name one in pilot.crowds, or give questions.words and questions.numbers",
    );
  return { ...REGISTERED_PILOT, crowds: names.sort() };
}

/** The plan that the study file asks for today. `crowds` leaves out the amendments. */
export function planOf(source: Source, folder: string, crowds: Crowd[], frozen?: Plan): Plan {
  const {
    rounds,
    instruction = NEUTRAL_INSTRUCTION,
    answerWith,
    thresholds,
    h4,
    questions: { file },
  } = source.file;
  if (h4 && (h4[0] === h4[1] || !h4.every((name) => Object.hasOwn(source.file.crowds, name))))
    source.refuse(["h4"], "must name two of the study's crowds");
  const questions =
    file === undefined ? generatedQuestions(source) : ownQuestions(source, inFolder(folder, file), frozen);
  return {
    rounds,
    instruction,
    answerWith,
    reader: READER,
    templates: templatesFor(answerWith),
    thresholds: { ...REGISTERED_RULES.thresholds, ...thresholds },
    bootstrap: REGISTERED_RULES.bootstrap,
    h4: h4 ?? REGISTERED_RULES.h4,
    pilot: pilotOf(source, questions, crowds),
    crowds,
    questions,
  };
}
