// `npm start`: the pages of the recorded studies, or of the study named after `--`.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const given = process.argv.slice(2);
const namesStudy = given.length > 0 && !given[0].startsWith("-");
const studies = namesStudy ? [] : [here("data/sums"), here("data/local")];
const args = [here("dist/cli/main.js"), "render", "--out", here("site"), ...studies, ...given];

process.exitCode = spawnSync(process.execPath, args, { stdio: "inherit", cwd: process.env.INIT_CWD }).status ?? 1;
