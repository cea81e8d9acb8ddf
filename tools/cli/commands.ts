// The commands of `crowds`: a thin layer over what the notebooks call.
import { Command, CommanderError } from "commander";
import { readFileSync } from "node:fs";
import { Interrupted } from "../../lib/ask/stop.js";
import { CrowdsError, messageOf } from "../../lib/errors.js";
import { packagePath } from "../../lib/package.js";
import { tell } from "../../lib/terminal.js";
import { registerKernel } from "../jupyter/spec.js";
import * as files from "./file-commands.js";
import * as studies from "./study-commands.js";

function addLab(program: Command): void {
  program
    .command("lab [dir] [lab-options...]")
    .description("put copies of the notebooks beside a study, and open JupyterLab on them")
    .allowUnknownOption()
    .action(async (first: string | undefined, rest: string[]) => {
      const { openLab } = await import("../jupyter/lab.js");
      const code = await (first?.startsWith("-") ? openLab(undefined, [first, ...rest]) : openLab(first, rest));
      if (code !== 0) throw new CommanderError(code, "lab", "JupyterLab has said why it ended.");
    });
}

function addKernel(program: Command): void {
  program
    .command("kernel")
    .description("register the notebooks' kernel with your own Jupyter")
    .option("--remove", "take it away again")
    .action(({ remove }: { remove?: boolean }) => console.log(registerKernel(remove)));
}

const COMMANDS = [...Object.values(studies), ...Object.values(files), addKernel, addLab];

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
