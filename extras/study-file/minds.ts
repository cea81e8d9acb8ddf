// Turns a mind in study.yaml into the settings that freeze with the plan, and the route by which it is reached.
import { dialectNamed, SIMULATED } from "../../lib/ask/providers/dialects.js";
import { capOf, type Fields } from "../../lib/ask/providers/request.js";
import type { Provider, Route } from "../../lib/ask/providers/route.js";
import { providerOf, resolveModel } from "../../lib/ask/providers/settings.js";
import type { Mind } from "../../lib/debate/design.js";
import { isSame } from "../../lib/hash.js";
import { REGISTERED } from "../../lib/registered.js";
import type { Path, Refuse } from "../../lib/schemas.js";
import { DEFAULT_TRAITS } from "../simulated-minds/simulated.js";
import type { Source } from "./file.js";
import type { MindFile } from "./schema.js";
import { requireNoPlaceholder } from "./talk.js";

function providerFor({ file, refuse }: Source, wanted: string, path: Path): { provider: Provider; body?: Fields } {
  const plain = (written: string): string => dialectNamed(written) ?? written;
  const [name = plain(wanted), given = {}] =
    Object.entries(file.providers).find(([key]) => plain(key) === plain(wanted)) ?? [];
  const provider = providerOf(name, given, (field, problem) =>
    refuse([...(field[0] === "provider" ? path : ["providers", name]), ...field], problem),
  );
  return { provider, body: given.body };
}

/** A mind that is added by amendment is asked like its twin in the frozen plan, whatever fields today's release would add. */
function frozenRequest({ frozen }: Source, mind: Omit<Mind, "seat">): Fields {
  const choices = (one: Omit<Mind, "seat">): object => ({ ...one, seat: undefined, request: capOf(one) });
  const minds = frozen?.crowds.flatMap((crowd) => crowd.minds) ?? [];
  return (minds.find((old) => isSame(choices(old), choices(mind))) ?? mind).request;
}

export function resolveMind(
  source: Source,
  given: MindFile,
  maxTokens: number,
  path: Path,
): { mind: Omit<Mind, "seat">; route: Route } {
  const refuse: Refuse = (field, problem) => source.refuse([...path, ...field], problem);
  const { provider, body: shared } = providerFor(source, given.provider, path);
  requireNoPlaceholder(source, given.instruction, [...path, "instruction"]);
  const { dialect } = provider;
  const isSimulated = dialect === SIMULATED;
  if (given.simulate && !isSimulated) refuse(["simulate"], "is only for `provider: simulated`");
  if (given.constrain && dialect && dialect !== "llamacpp")
    refuse(["constrain"], `sends llama.cpp's \`grammar\` field, which ${dialect} doesn't take`);
  const constrain = given.constrain === true || undefined;
  const simulate = isSimulated
    ? { ...DEFAULT_TRAITS, ...given.simulate, afresh: given.simulate?.afresh || undefined }
    : undefined;
  const settings = {
    ...given,
    maxTokens,
    body: { ...shared, ...given.body },
    price: isSimulated ? { input: 0, cachedInput: 0, output: 0 } : given.price,
    // The traits are never sent. They are in the request so that a draft can't mistake one simulated mind for another.
    moreFields: { grammar: constrain && GRAMMAR, simulate },
  };
  const resolved = resolveModel(settings, provider, refuse);
  const mind = { ...resolved.mind, constrain, simulate };
  return {
    mind: { ...mind, request: frozenRequest(source, mind) },
    route: source.folder.withSavedKey?.(resolved.route) ?? resolved.route,
  };
}

const GRAMMAR = `root ::= "ANSWER: " ({choices}) "\\nReason: " w (" " w){2,${REGISTERED.reasonWords - 1}} "."\nw ::= [^ \\n.]{1,20}`;
