// What study.yaml may say: the table in settings.ts, and the settings that have parts of their own.
import * as z from "zod";
import { modelSchema, providerSchema } from "../../lib/ask/providers/settings.js";
import { MOST_SEATS } from "../../lib/debate/design.js";
import { sizes } from "../../lib/questions/generate.js";
import { MOST_QUESTIONS } from "../../lib/questions/question.js";
import { flag, integer, oneOf, seed, settingsObject, text } from "../../lib/schemas.js";
import { givenRules } from "../../lib/scoring/hypotheses.js";
import { HEARINGS } from "../controls/settings.js";
import { predictions } from "../predictions/schema.js";
import { KEY_FORMS } from "../question-files/keys.js";
import { givenTraits } from "../simulated-minds/simulated.js";
import { shapeAt } from "./settings.js";

const mind = settingsObject({
  ...modelSchema.shape,
  count: integer(1, MOST_SEATS).default(1),
  constrain: flag.optional(),
  simulate: givenTraits.optional(),
});

const prompts = settingsObject({ alone: text, talk: text, answer: text }).partial().optional();

const crowd = settingsObject({
  minds: z.array(mind).min(1, "must list at least one mind").optional(),
  protocol: z.string().optional(),
  judge: mind.refine(({ count }) => count === 1, "is one mind, so it takes no count").optional(),
  calibration: text.optional(),
  standIn: flag.optional(),
  calibrationIsPublic: flag.optional(),
  hears: oneOf(HEARINGS).default("everyone"),
  startFrom: text.optional(),
  ...shapeAt("talk"),
  prompts,
  planted: settingsObject({
    count: integer(1, MOST_SEATS - 1),
    answer: oneOf(["wrong", "right"]),
    seed: seed.optional(),
    reasons: z
      .array(text.refine((reason) => /^\S+( \S+){0,24}$/.test(reason), "must be one line of 25 words at most"))
      .min(1)
      .optional(),
  }).optional(),
});

const names = z.preprocess((given) => [given].flat(), z.array(text).min(1, "must name at least one field"));

export const studyFile = settingsObject({
  ...shapeAt("study"),
  ...shapeAt("reading"),
  ...shapeAt("talk"),
  prompts,
  questions: settingsObject({
    seed: seed.optional(),
    count: integer(1, MOST_QUESTIONS).optional(),
    words: sizes.optional(),
    numbers: sizes.optional(),
    file: text.optional(),
    answerIs: oneOf(KEY_FORMS).optional(),
    shuffleOptions: flag.optional(),
    fields: settingsObject({ question: names, answer: names, options: names, id: names, kind: names })
      .partial()
      .optional(),
    numbersOnly: flag.optional(),
  }).default({}),
  pilot: settingsObject({ crowds: z.array(text).min(1, "must name at least one crowd") }).optional(),
  thresholds: givenRules.shape.thresholds,
  h4: givenRules.shape.h4,
  predictions: predictions.optional(),
  providers: z.record(z.string(), providerSchema).default({}),
  crowds: z
    .record(z.string(), crowd, { error: "must name each crowd, with its minds" })
    .refine((crowds) => Object.keys(crowds).length > 0 && Object.keys(crowds).length <= 50, "must name 1 to 50 crowds"),
});

export type StudyFile = z.infer<typeof studyFile>;
export type CrowdFile = z.infer<typeof crowd>;
export type MindFile = z.infer<typeof mind>;
