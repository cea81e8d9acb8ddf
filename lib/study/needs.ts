// What a study lacks before it can make its calls. All of it is named at once, before any is made.
import { relative } from "node:path";
import { keyOf } from "../ask/keys.js";
import { isFree, isLoopback } from "../ask/providers/route.js";
import type { Call } from "../debate/debate.js";
import { distinct, texts } from "../lists.js";
import { accessOf, routeOf, setupOf, type Study } from "./study.js";

function needsOf(study: Study, { crowd, mind }: Pick<Call, "crowd" | "mind">, budget: number | undefined): string[] {
  const { provider, price } = routeOf(study, crowd, mind);
  const { calibration } = accessOf(study, crowd);
  const { folder } = setupOf(study);
  const key = keyOf(provider, folder);
  return texts(
    provider.apiKeyEnv &&
      !key &&
      `a key for ${provider.name}: set ${provider.apiKeyEnv} in the environment, or in .env beside study.yaml`,
    key &&
      !/^[!-~]+$/.test(key) &&
      `a usable key in ${provider.apiKeyEnv}: it has a space, a line break or a character that no key has`,
    calibration &&
      !calibration.text &&
      `crowd ${crowd.name}'s calibration: put its text in ${relative(folder, calibration.path)} (relative to study.yaml)`,
    !price &&
      !isLoopback(provider.baseUrl) &&
      `a price for ${mind.model}: \`price: { input: …, output: … }\` in dollars per million tokens, or \`price: 0\``,
    price &&
      !isFree(price) &&
      budget === undefined &&
      "a budget in dollars: set `budget` in study.yaml, or pass --budget. `crowds estimate` gives the price",
  );
}

export function unmetNeeds(study: Study, calls: Pick<Call, "crowd" | "mind">[], budget: number | undefined): string[] {
  const seats = new Map(calls.map((call) => [call.mind, call]));
  return distinct([...seats.values()].flatMap((call) => needsOf(study, call, budget)));
}
