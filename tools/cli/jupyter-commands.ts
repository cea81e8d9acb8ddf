// The commands for Jupyter.
import { Command, CommanderError } from "commander";
import { registerKernel } from "../jupyter/spec.js";

export function addLab(program: Command): void {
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

export function addKernel(program: Command): void {
  program
    .command("kernel")
    .description("register the notebooks' kernel with your own Jupyter")
    .option("--remove", "take it away again")
    .action(({ remove }: { remove?: boolean }) => console.log(registerKernel(remove)));
}
