// `npm run notebooks` reruns the committed notebooks and redraws the README's chart. With --check it writes nothing,
// and fails if any of them is stale. Names after it choose some notebooks.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import PQueue from "p-queue";
import { packagePath } from "../../dist/lib/package.js";
import { FRONT, NOTEBOOKS, shipped } from "../../dist/tools/jupyter/book.js";
import { Kernel } from "../../dist/tools/jupyter/kernel.js";
import { executeNotebook, notebookJson } from "../../dist/tools/jupyter/notebook.js";

/** A larger notebook is slow to open, in Lab and on a git host. */
const MOST_BYTES = 300_000;

function keep(path, text) {
  if (Buffer.byteLength(text) > MOST_BYTES) {
    console.error(`${path} has more than ${MOST_BYTES / 1000} KB. Give it fewer charts, or charts with fewer marks.`);
    process.exitCode = 1;
  }
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  if (!process.argv.includes("--check")) return writeFileSync(path, text);
  console.error(`${path} is stale. Run: npm run notebooks`);
  process.exitCode = 1;
}

async function rerun(name) {
  // A fresh kernel each, which shows that each runs alone.
  const run = (kernel) => executeNotebook(kernel, name, shipped(name));
  const executed = await Kernel.use(NOTEBOOKS, { CROWDS_HEADLESS: "notebook" }, run);
  keep(join(NOTEBOOKS, name), notebookJson(executed));
  if (name !== FRONT.notebook) return;
  const chart = executed.cells.flatMap(({ outputs = [] }) => outputs).find(({ data }) => data?.["image/svg+xml"]);
  keep(packagePath("docs/headline.svg"), `${chart.data["image/svg+xml"]}\n`);
}

const chosen = process.argv.filter((name) => name.endsWith(".ipynb"));
const names = chosen.length > 0 ? chosen : readdirSync(NOTEBOOKS).filter((name) => name.endsWith(".ipynb"));
await new PQueue({ concurrency: availableParallelism() }).addAll(names.map((name) => () => rerun(name)));
