// What study.yaml may say: the table in settings.ts, and the settings that have parts of their own.
import * as z from "zod";
import { HEARINGS } from "../../debate/plan.js";
import { givenTraits } from "../../debate/simulated.js";
import { KEY_FORMS } from "../../questions/files/keys.js";
import { sizes } from "../../questions/generate.js";
import { MOST_QUESTIONS } from "../../questions/question.js";
import { between, flag, integer, map, seed, text, usd, oneOf } from "../../schemas.js";
import { givenRules } from "../../scoring/hypotheses.js";
import { predictions } from "./predictions.js";
import { shapeAt } from "./settings.js";

export const MOST_SEATS = 50;

const RESERVED_FIELDS = ["model", "messages", "stream", "n", "seed"];

const body = z
  .record(z.string(), z.json(), { error: "must be a map of request fields" })
  .refine(
    (fields) => !RESERVED_FIELDS.some((name) => name in fields),
    `must not set ${RESERVED_FIELDS.join(", ")}: each call is one mind's own, whole sample`,
  );

const price = z.preprocess(
  (value) => (value === 0 ? { input: 0, output: 0 } : value),
  map({ input: usd, cachedInput: usd.optional(), cacheWrite: usd.optional(), output: usd }).transform((given) => ({
    ...given,
    cachedInput: given.cachedInput ?? given.input,
  })),
);

const provider = map({
  like: text.optional(),
  baseUrl: z
    .url({ protocol: /^https?$/, error: "must be an http or https address", abort: true })
    .refine((url) => !/\/\/[^/]*@|[?#]/.test(url), "must hold no user, password or query: name a key with apiKeyEnv")
    .optional(),
  apiKeyEnv: z
    .string()
    .regex(/^(?!.*[a-z].*\d.*\d)[A-Za-z_]\w{0,63}$/, "must be the name of an environment variable, not the key itself")
    .optional(),
  body: body.optional(),
  concurrency: integer(1, 1000).optional(),
  timeout: between(0.1, 3600).optional(),
  attempts: integer(1, 1000).optional(),
});

const mind = map({
  provider: text,
  model: text,
  count: integer(1, MOST_SEATS).default(1),
  ...shapeAt("mind"),
  body: body.optional(),
  price: price.optional(),
  simulate: givenTraits.optional(),
});

/** A mind that stands alone says where it is reached. */
export const loneMind = map({
  ...mind.omit({ count: true, constrain: true, simulate: true }).shape,
  provider: text.optional(),
  maxTokens: shapeAt("talk").maxTokens,
  ...provider.omit({ like: true, body: true }).shape,
});

const prompts = map({ alone: text, talk: text, answer: text }).partial().optional();

const crowd = map({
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
  planted: map({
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

export const studyFile = map({
  ...shapeAt("study"),
  ...shapeAt("reading"),
  ...shapeAt("talk"),
  prompts,
  questions: map({
    seed: seed.optional(),
    count: integer(1, MOST_QUESTIONS).optional(),
    words: sizes.optional(),
    numbers: sizes.optional(),
    file: text.optional(),
    answerIs: oneOf(KEY_FORMS).optional(),
    shuffleOptions: flag.optional(),
    fields: map({ question: names, answer: names, options: names, id: names, kind: names }).partial().optional(),
    numbersOnly: flag.optional(),
  }).default({}),
  pilot: map({ crowds: z.array(text).min(1, "must name at least one crowd") }).optional(),
  thresholds: givenRules.shape.thresholds,
  h4: givenRules.shape.h4,
  predictions: predictions.optional(),
  providers: z.record(z.string(), provider).default({}),
  crowds: z
    .record(z.string(), crowd, { error: "must name each crowd, with its minds" })
    .refine((crowds) => Object.keys(crowds).length > 0 && Object.keys(crowds).length <= 50, "must name 1 to 50 crowds"),
});

export type StudyFile = z.infer<typeof studyFile>;
export type CrowdFile = z.infer<typeof crowd>;
export type MindFile = z.infer<typeof mind>;
