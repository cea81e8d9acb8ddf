// From a mind in the study file to its frozen request and its route.
import { dialectNamed, dialectOf, DIALECTS, SIMULATED } from "../../ask/providers/dialects.js";
import { capOf } from "../../ask/providers/request.js";
import { isLoopback, type Provider, type Route } from "../../ask/providers/route.js";
import { harmless, hasHiddenValue, secretsIn } from "../../ask/providers/secrets.js";
import type { Fields, Mind } from "../../debate/plan.js";
import { GRAMMAR } from "../../debate/prompts.js";
import { DEFAULT_TRAITS } from "../../debate/simulated.js";
import { isSame } from "../../hash.js";
import type { Path } from "../../schemas.js";
import { Secret } from "../../secret.js";
import { formerlyRecorded } from "../upgrade.js";
import type { Source } from "./file.js";
import type { MindFile } from "./schema.js";
import { planned } from "./settings.js";
import { requireNoPlaceholder } from "./talk.js";

/** What a mind needs of its study, or of `model`. */
type Context = Pick<Source, "refuse" | "frozen" | "hasRecord"> & { file: Pick<Source["file"], "providers"> };

const NAMED = [...Object.keys(DIALECTS), SIMULATED].join(", ");

function isOwnAddress(owner: { baseUrl: string }, baseUrl: string): boolean {
  return isLoopback(baseUrl) || new URL(owner.baseUrl).origin === new URL(baseUrl).origin;
}

function providerOf({ file, refuse }: Context, wanted: string, path: Path): { provider: Provider; body?: Fields } {
  const plain = (written: string): string => dialectNamed(written) ?? written;
  const [name = plain(wanted), given = {}] =
    Object.entries(file.providers).find(([key]) => plain(key) === plain(wanted)) ?? [];
  const dialect = dialectNamed(given.like ?? name);
  if (given.like && !dialect) refuse(["providers", name, "like"], `must be one of ${NAMED}`);
  const known = dialectOf(dialect);
  const baseUrl = dialect === SIMULATED ? "http://127.0.0.1" : (given.baseUrl ?? known?.baseUrl);
  if (!baseUrl)
    return refuse(
      [...path, "provider"],
      `"${wanted}" needs a baseUrl under \`providers\`, or else use one of ${NAMED}`,
    );
  const apiKeyEnv = given.apiKeyEnv ?? known?.apiKeyEnv;
  const owner = Object.values(DIALECTS).find((other) => apiKeyEnv && other.apiKeyEnv === apiKeyEnv.toUpperCase());
  if (owner && !isOwnAddress(owner, baseUrl)) {
    refuse(
      ["providers", name, "baseUrl"],
      `${apiKeyEnv} is only sent to ${new URL(owner.baseUrl).origin}. Give this address a variable of its own, with apiKeyEnv`,
    );
  }
  const { concurrency = known?.concurrency ?? 8, timeout = isLoopback(baseUrl) ? 300 : 120, attempts = 12 } = given;
  return { provider: { name, dialect, baseUrl, apiKeyEnv, concurrency, timeout, attempts }, body: given.body };
}

/** A null in `body` takes a field out. */
function resolvedRequest(mind: Omit<Mind, "seat" | "request">, maxTokens: number): Fields {
  const { model, dialect, reasoning, temperature, constrain, body, simulate } = mind;
  const known = dialectOf(dialect);
  const fields = {
    model,
    [known?.capField ?? "max_tokens"]: maxTokens,
    ...(reasoning ? known?.leastReasoning : known?.reasoningOff),
    ...known?.always,
    temperature,
    grammar: constrain && GRAMMAR,
    // It is never sent. A draft must not take one simulated mind's replies for another's.
    simulate,
    ...body,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined));
}

/** An amendment's mind is asked as its like in the frozen plan is, whatever switches today's release would add. */
function asFrozen({ frozen }: Context, mind: Mind): Fields {
  const choices = (one: Mind): object => ({ ...one, seat: undefined, request: capOf(one) });
  const minds = frozen?.crowds.flatMap((crowd) => crowd.minds) ?? [];
  return (minds.find((old) => isSame(choices(old), choices(mind))) ?? mind).request;
}

export function resolveMind(
  source: Context,
  given: MindFile,
  maxTokens: number,
  path: Path,
): { mind: Omit<Mind, "seat">; route: Route } {
  const { provider, body: shared } = providerOf(source, given.provider, path);
  requireNoPlaceholder(source, given.instruction, [...path, "instruction"]);
  const { dialect } = provider;
  const body = { ...shared, ...given.body };
  const isSimulated = dialect === SIMULATED;
  if (given.simulate && !isSimulated) source.refuse([...path, "simulate"], "is only for `provider: simulated`");
  if (given.constrain && dialect && dialect !== "llamacpp")
    source.refuse([...path, "constrain"], `sends llama.cpp's \`grammar\` field, which ${dialect} doesn't take`);
  const mind = {
    model: given.model,
    dialect,
    ...planned<Partial<Omit<Mind, "seat">>>(["mind"], [given]),
    body: Object.keys(body).length > 0 ? harmless(body) : undefined,
    simulate: isSimulated
      ? { ...DEFAULT_TRAITS, ...given.simulate, afresh: given.simulate?.afresh || undefined }
      : undefined,
  };
  const request = asFrozen(source, { ...mind, seat: 0, request: resolvedRequest(mind, maxTokens) });
  if (![request.max_tokens, request.max_completion_tokens].some((cap) => typeof cap === "number" && cap > 0)) {
    source.refuse(
      [...path, "body"],
      "must leave a cap in max_tokens or max_completion_tokens, or no budget could hold",
    );
  }
  const price = isSimulated ? { input: 0, cachedInput: 0, output: 0 } : given.price;
  const fieldsWhere = (test: (field: Fields) => boolean): Fields =>
    Object.fromEntries(Object.entries(body).filter(([name, value]) => test({ [name]: value })));
  const secrets = fieldsWhere((field) => secretsIn(field).length > 0 || hasHiddenValue(field));
  const formerFields = formerlyRecorded(secrets);
  return { mind: { ...mind, request }, route: { provider, price, secrets: new Secret(secrets), formerFields } };
}
