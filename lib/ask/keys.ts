import { parse } from "dotenv";
import { statSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../text.js";
import type { Provider } from "./providers/route.js";

/** From the environment, or else `.env` in the study's folder, or in the folder where the command was typed. */
export function keyOf({ apiKeyEnv }: Provider, folder: string): string | undefined {
  if (!apiKeyEnv) return undefined;
  const files = [folder, process.cwd(), process.env.INIT_CWD ?? "."].map((place) => join(place, ".env"));
  const saved = files
    .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
    .map((file) => parse(readText(file, 1)));
  return [process.env, ...saved].map((variables) => variables[apiKeyEnv]?.trim()).find(Boolean);
}
