// `npm run notebooks` reruns the committed notebooks and redraws the README's chart. With --check it writes nothing,
// and fails if any of them is stale.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { executeNotebook, notebookJson, NOTEBOOKS, readNotebook, withKernel } from "../dist/jupyter/notebook.js";
import { packagePath } from "../dist/package.js";
import { reportOf } from "../dist/report/report.js";
import { openResults } from "../dist/report/results.js";
import { specOf, toSvgs } from "../dist/views/chart.js";
import { headlineChart } from "../dist/views/rounds.js";

function keep(path, text) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  if (!process.argv.includes("--check")) return writeFileSync(path, text);
  console.error(`${path} is stale. Run: npm run notebooks`);
  process.exitCode = 1;
}

const names = readdirSync(NOTEBOOKS).filter((name) => /^\d-.*\.ipynb$/.test(name));
await Promise.all(
  names.map(async (name) => {
    const path = join(NOTEBOOKS, name);
    // A fresh kernel each, which shows that each runs alone.
    const executed = await withKernel("notebook", (kernel) => executeNotebook(kernel, name, readNotebook(path)));
    keep(path, notebookJson(executed));
  }),
);
const [headline] = await toSvgs(specOf(headlineChart(reportOf(openResults(packagePath("data/sums"))))));
keep(packagePath("docs/headline.svg"), `${headline}\n`);
