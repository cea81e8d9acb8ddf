// `npm run lab`: JupyterLab, with a kernelspec that lives in this project and leaves the user's own set-up alone.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { LAUNCHER } from "../dist/jupyter/kernel.js";
import { packagePath } from "../dist/package.js";

const home = packagePath(".cache/jupyter");
const works = (command, ...args) => spawnSync(command, args, { stdio: "ignore" }).status === 0;

function privateLab() {
  const python = join(home, "venv", process.platform === "win32" ? "Scripts" : "bin", "python");
  if (!works(python, "-m", "jupyterlab", "--version")) {
    console.error("Installing JupyterLab into .cache/jupyter, once.");
    const made = ["python3", "python"].some((system) => works(system, "-m", "venv", join(home, "venv")));
    if (
      !made ||
      spawnSync(python, ["-m", "pip", "install", "--quiet", "jupyterlab"], { stdio: "inherit" }).status !== 0
    ) {
      console.error(
        "JupyterLab needs Python 3 with venv, or uv. Install one of them, or put jupyter-lab on PATH. `npm start` needs neither.",
      );
      process.exit(1);
    }
  }
  return [python, "-m", "jupyterlab"];
}

const spec = {
  argv: [process.execPath, LAUNCHER, "{connection_file}"],
  display_name: "TypeScript",
  language: "typescript",
};
mkdirSync(join(home, "kernels/tslab"), { recursive: true });
writeFileSync(join(home, "kernels/tslab/kernel.json"), JSON.stringify(spec));

const [command, ...args] = works("jupyter-lab", "--version")
  ? ["jupyter-lab"]
  : works("uvx", "--version")
    ? ["uvx", "--from", "jupyterlab", "jupyter-lab"]
    : privateLab();
const env = { ...process.env, JUPYTER_PATH: [home, process.env.JUPYTER_PATH].filter(Boolean).join(delimiter) };
const opening = "--LabApp.default_url=/lab/tree/notebooks/1-generation.ipynb";
// Ctrl-C is for JupyterLab, which asks before it shuts down.
process.on("SIGINT", () => undefined);
process.exitCode =
  spawnSync(command, [...args, opening, ...process.argv.slice(2)], { stdio: "inherit", env }).status ?? 1;
