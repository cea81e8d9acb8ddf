import { chmodSync, cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { outputsOf, readNotebook } from "../../tools/jupyter/notebook.js";
import { testServer } from "../helpers/server.js";
import { folderWith, repliesIn, smallStudy, start } from "../helpers/study.js";

async function succeed(cwd, command, args, env) {
  const { code, out, err } = await start(command, args, { cwd, env });
  expect(code, `${command} ${args.join(" ")}\n${out}\n${err}`).toBe(0);
  return out;
}

/** The files that git would take from this checkout, so that an ignored source file is missed here. */
async function freshClone() {
  const folder = folderWith();
  const files = await succeed(".", "git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0").filter((name) => existsSync(name))) cpSync(file, join(folder, file));
  return folder;
}

/** An empty folder with only the package in it. */
async function installed(source) {
  const home = folderWith({ "package.json": '{ "type": "module" }' });
  await succeed(home, "npm", ["install", "--no-audit", "--no-fund", source]);
  return { home, crowds: (args, env) => succeed(home, join(home, "node_modules/.bin/crowds"), args, env) };
}

const PROGRAM = `
import { readReply, type Answer } from "crowds-of-minds";
const answer: Answer = readReply("ANSWER: 12", ["11", "12"]);
// @ts-expect-error A vote is a letter or null.
const wrong: number = answer.vote;
console.log(wrong);
`;

test("installed from a git URL, it takes a study to its pages, and has types", async () => {
  const clone = await freshClone();
  const author = ["-c", "user.name=test", "-c", "user.email=test@example.org"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    [...author, "commit", "-qm", "Test"],
  ])
    await succeed(clone, "git", args);
  const { home, crowds } = await installed(`git+${pathToFileURL(clone).href}`);
  await crowds(["init", "study"]);
  expect(await crowds(["run", "study"])).toMatch(/SIMULATED.*H4, calibration/s);
  await crowds(["render", "study"]);
  for (const page of ["index", "scoring", "explorer"])
    expect(readFileSync(join(home, `site/${page}.html`), "utf8")).toContain("SIMULATED");
  expect(await crowds(["render", "--out", "book"])).toContain("Open book/index.html");

  writeFileSync(join(home, "program.ts"), PROGRAM);
  const tsc = resolve("node_modules/typescript/bin/tsc");
  await succeed(home, process.execPath, [tsc, "--strict", "--module", "nodenext", "program.ts"]);
  expect(await succeed(home, process.execPath, ["program.js"])).toBe("B\n");
});

test("from a fresh clone's tarball, the workbench runs a study, is interrupted, resumes and draws", async () => {
  const clone = await freshClone();
  const [{ filename }] = JSON.parse(await succeed(clone, "npm", ["pack", "--json"]));
  const { home, crowds } = await installed(join(clone, filename));
  await crowds(["init", "registered", "--from", "registered"]);
  expect(await crowds(["estimate", "registered"])).toContain("OPENROUTER_API_KEY");

  const server = await testServer();
  await crowds(["init", "mine", "--from", smallStudy(server, { questions: { count: 10, words: 5, numbers: 5 } })]);
  // In place of JupyterLab, a script that prints the kernel which Lab would start.
  const bin = folderWith({
    "jupyter-lab": '#!/bin/sh\n[ "$1" = --version ] || cat "${JUPYTER_PATH%%:*}/kernels/tslab/kernel.json"\n',
  });
  chmodSync(join(bin, "jupyter-lab"), 0o755);
  const { argv } = JSON.parse(await crowds(["lab", "mine"], { PATH: bin + delimiter + process.env.PATH }));
  const { Kernel, LAUNCHER } = await import(join(home, "node_modules/crowds-of-minds/dist/tools/jupyter/kernel.js"));
  expect(argv[1]).toBe(LAUNCHER);

  const { cells } = readNotebook(join(home, "mine/notebooks/workbench.ipynb"));
  const sources = cells.flatMap(({ cell_type, source }) => (cell_type === "code" ? source : []));
  const live = sources.findIndex((source) => source.includes("live: false"));
  sources[live] = sources[live].replace("live: false", "live: true, concurrency: 1");
  await Kernel.use(join(home, "mine/notebooks"), {}, async (kernel) => {
    const runAll = async (some) => {
      const outputs = [];
      for (const source of some) outputs.push(...outputsOf(await kernel.execute(source)));
      return outputs;
    };
    server.script = async ({ index }) => {
      if (index !== 7) return;
      kernel.interrupt("signal");
      await sleep(1000);
    };
    expect((await runAll(sources.slice(0, live + 1))).at(-1).text).toContain("Every reply so far is kept");
    expect(repliesIn(join(home, "mine"))).toHaveLength(7);
    // For a moment after an error, tslab drops what is sent.
    await sleep(1000);
    const outputs = await runAll(sources.slice(live));
    expect(outputs.filter(({ name }) => name === "stderr")).toEqual([]);
    const chart = outputs.find(({ data }) => data?.["image/svg+xml"]).data;
    expect(chart["application/vnd.vegalite.v5+json"].data.values).toHaveLength(40);
    expect(outputs.at(-1).data["text/plain"]).toContain("H1 for A");
  });
  expect(server.calls).toHaveLength(41);
});
