// `npm start`: the book, or the pages of the study named after `--`.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const args = [here("dist/tools/cli/main.js"), "render", "--out", here("site"), ...process.argv.slice(2)];

process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit", cwd: process.env.INIT_CWD }).status ?? 1;
