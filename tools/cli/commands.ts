// The commands of `crowds`: a thin layer over what the notebooks call.
import { Command, CommanderError } from "commander";
import { readFileSync } from "node:fs";
import { Interrupted } from "../../lib/ask/stop.js";
import { CrowdsError, messageOf } from "../../lib/errors.js";
import { packagePath } from "../../lib/package.js";
import { tell } from "../../lib/show/display.js";

import * as files from "./file-commands.js";
import * as jupyter from "./jupyter-commands.js";
import * as studies from "./study-commands.js";

const COMMANDS = [studies, files, jupyter].flatMap((group) => Object.values(group));

/** Runs one command line, and gives its exit code. */
export async function runCommand(args: string[]): Promise<number> {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
  const program = new Command("crowds")
    .exitOverride()
    .version(version)
    .description("Do AI minds that talk become more right, or only more alike?");
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    // Commander has already printed its own.
    if (error instanceof CommanderError) return error.exitCode;
    const isExpected = error instanceof CrowdsError || (error instanceof Error && "syscall" in error);
    tell(isExpected || !(error instanceof Error) ? messageOf(error) : String(error.stack));
    return error instanceof Interrupted ? 130 : 1;
  }
}
