// What a study that was opened from its files knows, besides how to reach its minds.
import type { Fields } from "../../lib/ask/providers/request.js";
import type { Route } from "../../lib/ask/providers/route.js";
import type { Protocol } from "../../lib/debate/protocol.js";
import type { Secret } from "../../lib/secret.js";
import type { Setup } from "../../lib/study/study.js";

export interface FileSetup extends Setup {
  folder: Folder;
  /** By question, the question file's other fields. */
  fields: Map<string, Fields>;
  /** The folders of the studies whose replies it may take, as its settings name them. */
  reuse: string[];
  /** The SHA-256 of each calibration that is said to be public. */
  publicCalibrations: string[];
}

/** A study's folder. Names are relative to it, and `read` gives text with LF line ends. */
export interface Folder {
  path: string;
  pathOf(name: string): string;
  has(name: string): boolean;
  /** Adds to `notices` if the file is in a code page. */
  read(name: string, mostMiB: number, notices?: string[]): string;
  /** The same folder, with its files that are not Unicode read in each code page in turn. */
  inEachCodePage?(): Folder[];
  /** The same route, which also looks for its key in the folder's .env file. */
  withSavedKey?(route: Route): Route;
  /** Settings that were given in code. They take the place of study.yaml, which is written from them. */
  declared?: { settings: Secret<unknown>; protocols: Map<string, Protocol>; yaml: string };
}
