// Looks for an API key in .env files, where the environment has none.
import { parse } from "dotenv";
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Route } from "../../lib/ask/providers/route.js";
import { readText } from "./read.js";

/** The same route, which also looks for its key in `.env`: in this folder, and in the one where the command was typed. */
export function withSavedKey(route: Route, folder: string): Route {
  const { apiKeyEnv } = route.provider;
  if (!apiKeyEnv) return route;
  const savedKey = (): string | undefined =>
    [folder, process.cwd(), process.env.INIT_CWD ?? "."]
      .map((place) => join(place, ".env"))
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
      .map((file) => parse(readText(file, 1))[apiKeyEnv]?.trim())
      .find(Boolean);
  return { ...route, readKey: () => route.readKey() ?? savedKey() };
}
