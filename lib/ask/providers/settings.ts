// Turns the settings that a user gives for a model into its request fields and its route.
import * as z from "zod";
import { REGISTERED } from "../../registered.js";
import {
  between,
  inPlace,
  integer,
  oneOf,
  readGiven,
  refusing,
  settingsObject,
  text,
  textOrEmpty,
  usd,
  type Refuse,
} from "../../schemas.js";
import { Secret } from "../../secret.js";
import { dialectNamed, dialectOf, DIALECTS, SIMULATED } from "./dialects.js";
import type { Fields, ModelSettings } from "./request.js";
import { isLoopback, serverName, type Provider, type Route } from "./route.js";
import { harmless, hasHiddenValue, secretsIn } from "./secrets.js";

const RESERVED_FIELDS = ["model", "messages", "stream", "n", "seed"];

const body = z
  .record(z.string(), z.json(), { error: "must be a map of request fields" })
  .refine(
    (fields) => !RESERVED_FIELDS.some((name) => name in fields),
    `must not set ${RESERVED_FIELDS.join(", ")}: each call is one mind's own, whole sample`,
  );

const price = z.preprocess(
  (value) => (value === 0 ? { input: 0, output: 0 } : value),
  settingsObject({ input: usd, cachedInput: usd.optional(), cacheWrite: usd.optional(), output: usd }).transform(
    (given) => ({
      ...given,
      cachedInput: given.cachedInput ?? given.input,
    }),
  ),
);

export const providerSchema = settingsObject({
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

export const modelSchema = settingsObject({
  provider: text,
  model: text,
  instruction: textOrEmpty.optional(),
  temperature: between(0, 2).optional(),
  reasoning: oneOf(["off", "allow"]).optional(),
  answersAs: text.optional(),
  body: body.optional(),
  price: price.optional(),
});

export const maxTokensSchema = integer(1, 100_000);

/** A model together with the server that runs it, as `model` takes them. */
export const modelOnServerSchema = settingsObject({
  ...modelSchema.shape,
  provider: text.optional(),
  maxTokens: maxTokensSchema.optional(),
  ...providerSchema.omit({ like: true, body: true }).shape,
});

const PROVIDER_NAMES = [...Object.keys(DIALECTS), SIMULATED].join(", ");

/** Fills in a provider's defaults. `refuse` is told which of its settings is wrong, or "provider" for its name. */
export function providerOf(name: string, given: z.infer<typeof providerSchema>, refuse: Refuse): Provider {
  const dialect = dialectNamed(given.like ?? name);
  if (given.like && !dialect) refuse(["like"], `must be one of ${PROVIDER_NAMES}`);
  const known = dialectOf(dialect);
  const baseUrl = dialect === SIMULATED ? "http://127.0.0.1" : (given.baseUrl ?? known?.baseUrl);
  if (!baseUrl)
    return refuse(["provider"], `"${name}" needs a baseUrl under \`providers\`, or else use one of ${PROVIDER_NAMES}`);
  const apiKeyEnv = given.apiKeyEnv ?? known?.apiKeyEnv;
  const owner = Object.values(DIALECTS).find((other) => apiKeyEnv && other.apiKeyEnv === apiKeyEnv.toUpperCase());
  const ownOrigin = owner && new URL(owner.baseUrl).origin;
  if (ownOrigin && !isLoopback(baseUrl) && new URL(baseUrl).origin !== ownOrigin)
    refuse(
      ["baseUrl"],
      `${apiKeyEnv} is only sent to ${ownOrigin}. Give this address a variable of its own, with apiKeyEnv`,
    );
  const { concurrency = known?.concurrency ?? 8, timeout = isLoopback(baseUrl) ? 300 : 120, attempts = 12 } = given;
  return { name, dialect, baseUrl, apiKeyEnv, concurrency, timeout, attempts };
}

function fieldsWhere(fields: Fields, test: (value: unknown, name: string) => boolean): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([name, value]) => test(value, name)));
}

interface GivenSettings extends Omit<z.infer<typeof modelSchema>, "provider" | "body"> {
  maxTokens: number;
  body?: Fields;
  /** Fields that the caller adds, which `body` may override. */
  moreFields?: Fields;
}

/** A model's settings in two parts: what may be published, and what is needed only to reach it. */
export interface ResolvedModel {
  mind: ModelSettings;
  route: Route;
}

/** Works out a model's request fields. The user's `body` overrides ours, and a null there removes a field. */
export function resolveModel(given: GivenSettings, provider: Provider, refuse: Refuse): ResolvedModel {
  const { model, instruction, temperature, answersAs, price, maxTokens, moreFields, body: ownFields = {} } = given;
  const { dialect, apiKeyEnv } = provider;
  const known = dialectOf(dialect);
  const reasoning = given.reasoning === "allow" ? "allow" : undefined;
  const body = Object.keys(ownFields).length > 0 ? harmless(ownFields) : undefined;
  const fields = {
    model,
    [known?.capField ?? "max_tokens"]: maxTokens,
    ...(reasoning ? known?.leastReasoning : known?.reasoningOff),
    ...known?.always,
    temperature,
    ...moreFields,
    ...body,
  };
  const request = fieldsWhere(fields, (value) => value !== null && value !== undefined);
  if (![request.max_tokens, request.max_completion_tokens].some((cap) => typeof cap === "number" && cap > 0))
    refuse(["body"], "must leave a cap in max_tokens or max_completion_tokens, or no budget could hold");
  const secrets = fieldsWhere(
    ownFields,
    (value, name) => secretsIn({ [name]: value }).length > 0 || hasHiddenValue({ [name]: value }),
  );
  const readKey = (): string | undefined => apiKeyEnv && (process.env[apiKeyEnv]?.trim() || undefined);
  return {
    mind: { model, dialect, instruction, temperature, reasoning, answersAs, body, request },
    route: { provider, price, secrets: new Secret(secrets), readKey },
  };
}

/** Checks and resolves a model whose settings also say where it runs. `place` names it in an error. */
export function resolveModelOnServer(place: string, settings: z.input<typeof modelOnServerSchema>): ResolvedModel {
  const given = readGiven(place, settings, modelOnServerSchema);
  const refuse = refusing(inPlace(place));
  if (!given.provider && !given.baseUrl) refuse([], "it needs a baseUrl, or a provider");
  const provider = providerOf(given.provider ?? serverName(given.baseUrl ?? ""), given, refuse);
  if (provider.dialect === SIMULATED) refuse(["provider"], "simulated minds answer only a study's questions");
  return resolveModel({ maxTokens: REGISTERED.maxTokens, ...given }, provider, refuse);
}
