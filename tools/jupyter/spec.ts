// The kernelspec, which tells a Jupyter how to start our kernel, and `crowds kernel`, which gives it to the user's own.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { CrowdsError } from "../../lib/errors.js";
import { packagePath } from "../../lib/package.js";

export const LAUNCHER = packagePath("dist/tools/jupyter/launcher.js");

/** The notebooks ask for their kernel by this name. */
const FILE = "kernels/tslab/kernel.json";
const NAME = "TypeScript (crowds of minds)";

/** `data` is one of Jupyter's data folders. */
export function writeSpec(data: string): void {
  const argv = [process.execPath, LAUNCHER, "{connection_file}"];
  const spec = { argv, display_name: NAME, language: "typescript", interrupt_mode: "message" };
  mkdirSync(dirname(join(data, FILE)), { recursive: true });
  writeFileSync(join(data, FILE), `${JSON.stringify(spec, null, 2)}\n`);
}

function usersData(): string {
  const { JUPYTER_DATA_DIR, APPDATA, XDG_DATA_HOME } = process.env;
  if (JUPYTER_DATA_DIR) return JUPYTER_DATA_DIR;
  if (process.platform === "darwin") return join(homedir(), "Library/Jupyter");
  return join((process.platform === "win32" ? APPDATA : XDG_DATA_HOME) || join(homedir(), ".local/share"), "jupyter");
}

/** Gives what to tell the user. It never replaces or removes a kernel that it didn't register. */
export function registerKernel(remove = false): string {
  const file = join(usersData(), FILE);
  const folder = dirname(file);
  const isThere = existsSync(file);
  if (isThere && !readFileSync(file, "utf8").includes(NAME))
    throw new CrowdsError(
      `${folder} holds another kernel named tslab, which is left as it is. ` +
        "Remove it with `jupyter kernelspec remove tslab`, or use `crowds lab`, which registers nothing.",
    );
  if (remove && !isThere) return `No kernel is registered in ${folder}.`;
  if (remove) {
    rmSync(folder, { recursive: true });
    return `Removed the kernel from ${folder}.`;
  }
  writeSpec(usersData());
  return (
    `Registered the kernel "${NAME}" in ${folder}. Run this again if you move Node or this package.\n` +
    `The book's notebooks are in ${packagePath("notebooks")}. Copies of them run anywhere.`
  );
}
