// What study.yaml may say: the table in settings.ts, and the settings that have parts of their own.
import * as z from "zod";
import { HEARINGS } from "../debate/plan.js";
import { KEY_FORMS } from "../questions/files/keys.js";
import { SIZE_LIMITS } from "../questions/generate.js";
import { MOST_QUESTIONS } from "../questions/question.js";
import { predictions } from "./predictions.js";
import { shapeAt } from "./settings.js";
import { between, map, text, usd, whole } from "./values.js";

export const MOST_SEATS = 50;

const RESERVED_FIELDS = ["model", "messages", "stream", "n", "seed"];

const seed = whole(0, Number.MAX_SAFE_INTEGER);
const share = between(0, 1);
const size = whole(SIZE_LIMITS.least, SIZE_LIMITS.most);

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
  concurrency: whole(1, 1000).optional(),
  timeout: between(0.1, 3600).optional(),
  attempts: whole(1, 1000).optional(),
});

const mind = map({
  provider: text,
  model: text,
  count: whole(1, MOST_SEATS).default(1),
  ...shapeAt("mind"),
  body: body.optional(),
  price: price.optional(),
  simulate: map({ skill: share, sharedError: share, coupling: share, insight: share, afresh: share })
    .partial()
    .optional(),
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
  standIn: z.boolean().optional(),
  calibrationIsPublic: z.boolean().optional(),
  hears: z.enum(HEARINGS).default("everyone"),
  startFrom: text.optional(),
  ...shapeAt("talk"),
  prompts,
  planted: map({
    count: whole(1, MOST_SEATS - 1),
    answer: z.enum(["wrong", "right"]),
    seed: seed.optional(),
    reasons: z
      .array(text.refine((reason) => /^\S+( \S+){0,24}$/.test(reason), "must be one line of 25 words at most"))
      .min(1)
      .optional(),
  }).optional(),
});

const names = z.preprocess((given) => [given].flat(), z.array(text).min(1, "must name at least one field"));

const band = map({ holds: between(-1, 1), fails: between(-1, 1) })
  .refine(({ holds, fails }) => fails <= holds, "must not have `fails` above `holds`")
  .optional();

export const studyFile = map({
  ...shapeAt("study"),
  ...shapeAt("reading"),
  ...shapeAt("talk"),
  prompts,
  questions: map({
    seed: seed.optional(),
    count: whole(1, MOST_QUESTIONS).optional(),
    words: size.optional(),
    numbers: size.optional(),
    file: text.optional(),
    answerIs: z.enum(KEY_FORMS).optional(),
    shuffleOptions: z.boolean().optional(),
    fields: map({ question: names, answer: names, options: names, id: names, kind: names }).partial().optional(),
    numbersOnly: z.boolean().optional(),
  }).default({}),
  pilot: map({ crowds: z.array(text).min(1, "must name at least one crowd") }).optional(),
  thresholds: map({ h1: band, h2: band, h3: band }).optional(),
  h4: z.tuple([text, text], { error: "must be two crowds, as in [C, A]" }).optional(),
  predictions: predictions.optional(),
  providers: z.record(z.string(), provider).default({}),
  crowds: z
    .record(z.string(), crowd, { error: "must name each crowd, with its minds" })
    .refine((crowds) => Object.keys(crowds).length > 0 && Object.keys(crowds).length <= 50, "must name 1 to 50 crowds"),
});

export type StudyFile = z.infer<typeof studyFile>;
export type CrowdFile = z.infer<typeof crowd>;
export type MindFile = z.infer<typeof mind>;
