// The package's entry: the core, with every extra plugged in. docs/library.md lists these names, and each keeps working
// in later releases. common.ts has the names that a page has too.
import { resolve } from "node:path";
import { cachedModel, readModelOptions, type GivenModel, type Model, type ModelOptions } from "../lib/ask/model.js";
import { resolveModelOnServer } from "../lib/ask/providers/settings.js";
import { screen } from "../lib/show/display.js";
import { showOn } from "../lib/show/show.js";
import { formerReplyFinder } from "./older-releases/caches.js";
import { withSavedKey } from "./text-files/env.js";

export * from "./common.js";
export type { Model } from "../lib/ask/model.js";
export { estimate } from "./estimate/estimate.js";
export { declareStudy } from "./protocols/declare-study.js";
export { runDebates, runPilot } from "./run.js";
export { openStudy } from "./study-file/open.js";
export { readVotes } from "./vote-tables/open.js";

showOn(screen);

/**
 * A model to ask, with its replies cached in the folder `cache`. `mind` is as in a study file, and may have a `baseUrl`.
 * Only with `live: true` is a call made. The `budget` is for that folder, across restarts.
 */
export function model(mind: GivenModel, options: ModelOptions = {}): Model {
  const resolved = resolveModelOnServer("model", mind);
  const given = readModelOptions(options);
  const route = withSavedKey(resolved.route, given.cache);
  const findFormer = formerReplyFinder(resolve(given.cache), resolved.mind.request, route, given.live === true);
  return cachedModel({ ...resolved, route }, given, findFormer);
}
