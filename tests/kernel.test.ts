// The real tslab kernel, through the launcher.
import { chmodSync, readFileSync, realpathSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, expect, test, vi } from "vitest";
import { openStudy } from "../lib/index.js";
import { CHAPTERS, FRONT, hasTag, NOTEBOOKS, REPORT, shipped } from "../tools/jupyter/book.js";
import { Kernel } from "../tools/jupyter/kernel.js";
import { copyNotebooks } from "../tools/jupyter/lab.js";
import { executeInProcess, executeNotebook, notebookJson, outputsOf, readNotebook } from "../tools/jupyter/notebook.js";
import { testServer } from "./helpers/server.js";
import { crowds, crowdsProcess, folderWith, repliesIn, run, smallStudy } from "./helpers/study.js";

/** In a folder that has no node_modules, as a user's study may. */
const headless = (work, cwd = folderWith()) => Kernel.use(cwd, { CROWDS_HEADLESS: "notebook" }, work);
const executeOn = (kernel, ...sources) =>
  executeNotebook(kernel, "test.ipynb", {
    cells: sources.map((source) => ({ cell_type: "code", metadata: {}, source })),
  });
/** One kernel serves the tests that only run cells, since each notebook starts afresh on it. */
let release;
const released = new Promise((resolve) => (release = resolve));
let ended;
const shared = new Promise((resolve, reject) => {
  ended = headless((kernel) => (resolve(kernel), released)).catch(reject);
});
afterAll(() => (release(), ended));
async function execute(...sources) {
  try {
    return await executeOn(await shared, ...sources);
  } catch (error) {
    // For a moment after an error, tslab drops what is sent, as the rest of a Run All.
    await sleep(1000);
    throw error;
  }
}
const textOf = (outputs) => outputs.map(({ text, data }) => text ?? data["text/plain"]).join("\n");
const IMPORT = 'import * as lib from "crowds-of-minds";';

test("a flood of output arrives whole, a plain spec is drawn as one bundle, and a rendered cell never calls", async () => {
  const server = await testServer();
  const { cells } = await execute(
    "for (let line = 0; line < 3000; line++) console.log(line);",
    `${IMPORT} await lib.draw({ data: { values: [{ x: "constructor" }] }, mark: "bar", encoding: { x: { field: "x" }, y: { aggregate: "count" } } });`,
    `void (await lib.runDebates(lib.openStudy(${JSON.stringify(smallStudy(server))}), { live: true }));`,
  );
  expect(cells[0].outputs[0].text.trim().split("\n")).toHaveLength(3000);
  expect(Object.keys(cells[1].outputs[0].data).sort()).toEqual([
    "application/vnd.vegalite.v5+json",
    "image/svg+xml",
    "text/markdown",
    "text/plain",
  ]);
  expect(server.calls).toEqual([]);
});

test("a cell can use an earlier cell's names in shorthand and in patterns, and the library with its types", async () => {
  const { cells } = await execute(
    'import { mean } from "simple-statistics"; import { range } from "crowds-of-minds"; let n = 3; const rows = { a: 1, b: { c: 2 } };',
    "console.log({ n, mean: mean(range(n)) }, [0].map(() => ({ rows })).length);",
    "const { a: one, b: { c: two } } = rows; ({ n } = { n: one + two + 1 }); console.log(n);",
  );
  expect(cells.slice(1).map(({ outputs }) => textOf(outputs))).toEqual(["{ n: 3, mean: 1 } 1\n", "4\n"]);
});

test("a function sees a later cell's change, today's methods pass the type check, and a bare view is shown", async () => {
  const { cells } = await execute(
    "let cutoff = 0.8; const holds = (share: number) => share >= cutoff;",
    "cutoff = 0.95; holds(0.89)",
    "const cutoff = 0.5; holds(0.89)",
    "[2, 3, 1].toSorted().with(0, 0).findLast((one) => one < 3)",
    'const lib = await import("crowds-of-minds"); import path from "node:path"; lib.table([{ a: path.basename("x/y") }])',
    'console.log(lib.openStudy("sums").title === lib.openStudy("../data/sums").title, lib.readVotes("sums").length > 0)',
  );
  expect(cells.slice(1).map(({ outputs }) => textOf(outputs).trim())).toEqual([
    "false",
    "true",
    "2",
    "a\ny",
    "true true",
  ]);
  expect(cells[4].outputs[0].data["text/html"]).toContain("<table");
});

test("in Lab, a cell that fails or is interrupted keeps its names, and a failed check stops nothing", async () => {
  await Kernel.use(folderWith(), {}, async (kernel) => {
    const said = async (code) => {
      const messages = await kernel.execute(code);
      // For a moment after an error, tslab drops what is sent, as the rest of a Run All.
      if (messages.some(({ content }) => content.status === "error")) await sleep(500);
      return textOf(outputsOf(messages)).trim();
    };
    await said("const kept = 1;");
    expect(await said("type T = 1; const made = 2;\nconst kept = JSON.parse(`{}`).a.b; const unmade = 3;")).toMatch(
      /^Line 2: A value here is missing[^\n]*$/,
    );
    expect(await said("[kept, made]")).toBe("[ 1, 2 ]");
    expect(await said("unmade")).toContain("Cannot find name");
    const stop = 'process.kill(process.pid, "SIGINT")';
    await said(`let before = 4; ${stop}; while (before); const kept = 5;`);
    await said(`before++; setTimeout(() => ${stop}); await new Promise((go) => setTimeout(go, 300)); before++;`);
    expect(await said("[kept, before]")).toBe("[ 1, 5 ]");
    expect(await said(`${IMPORT} lib.check([1, 2], [1, 3]); "on"`)).toMatch(/at \[1\], this cell gets 2, .* 3.*\non/);
  });
});

test("a chart of 48,000 votes saves small", async () => {
  const notebook = await execute(
    `${IMPORT} const values = lib.range(48_000).map((i) => ({ round: i % 4, right: i % 3 }));`,
    'await lib.draw({ data: { values }, mark: "line", encoding: { x: { field: "round" }, y: { field: "right", aggregate: "mean" } } });',
  );
  expect(Object.keys(notebook.cells[1].outputs[0].data)).toEqual(["image/svg+xml", "text/markdown", "text/plain"]);
  expect(notebookJson(notebook).length).toBeLessThan(30_000);
});

test.skipIf(process.platform === "win32")(
  "lab finds the recordings from below a link, and opens one by its name",
  async () => {
    const link = join(folderWith(), "link");
    const real = join(folderWith(), "a/b");
    mkdirSync(real, { recursive: true });
    symlinkSync(real, link, "junction");
    copyNotebooks(link);
    const { source } = readNotebook(join(link, "notebooks/2-pilot.ipynb")).cells.find((cell) =>
      hasTag(cell, "parameters"),
    );
    const [, path] = /openStudy\("(.*?)"/.exec(source);
    expect(resolve(realpathSync(join(link, "notebooks")), path)).toBe(resolve("data/local"));

    const bin = folderWith({ "jupyter-lab": '#!/bin/sh\necho "$@"' });
    chmodSync(join(bin, "jupyter-lab"), 0o755);
    const { out } = await crowdsProcess(["lab", "sums"], { cwd: link, env: { PATH: bin } });
    expect(out).toMatch(/root_dir=\S*sums-lab .*workbench/);
    expect(readFileSync(join(link, "sums-lab/notebooks/4-scoring.ipynb"), "utf8")).toContain('openStudy(\\"sums\\")');
  },
);

test.each([
  [`${IMPORT} const n: string = lib.range(1);`, /code cell 1, failed:.*not assignable/s],
  [`${IMPORT} lib.openStudy("mine");`, /failed:\nmine is not a study: there is no \/.*\/mine\/study.yaml. [^\n]*\n$/],
  ['void Promise.reject(new Error("Unawaited")); await new Promise((done) => setTimeout(done, 50));', /Unawaited/],
])("the cell %j fails its notebook", async (source, message) => {
  await expect(execute(source)).rejects.toThrow(message);
});

test.skipIf(process.platform === "win32").each(["signal", "message"])(
  "interrupts by %s stop a live cell's calls and spare the kernel, which then finishes the study",
  async (mode) => {
    const server = await testServer();
    const folder = smallStudy(server, { questions: { count: 10, words: 5, numbers: 5 } });
    const live = `void (await lib.runDebates(lib.openStudy(${JSON.stringify(folder)}), { live: true, concurrency: 1 }));`;
    await Kernel.use(folder, {}, async (kernel) => {
      await kernel.execute(IMPORT);
      for (const last of [5, 12]) {
        server.script = async ({ index }) => {
          if (index !== last) return;
          kernel.interrupt(mode);
          await sleep(1000);
        };
        const outputs = outputsOf(await kernel.execute(live));
        expect(outputs.filter(({ name }) => name === "stderr")).toMatchObject([
          { text: expect.stringMatching(/^Interrupted. Every reply so far is kept.*\n$/) },
        ]);
        expect([server.calls.length, repliesIn(folder).length]).toEqual([last + 1, last]);
        // For a moment after an error, tslab drops what is sent, as the rest of a Run All.
        await sleep(1000);
      }
      expect(outputsOf(await kernel.execute(live))).toMatchObject([{ data: { "text/plain": "28 of 28 calls" } }]);
    });
    expect(server.calls).toHaveLength(41);
  },
);

test.skipIf(process.platform === "win32")("an interrupt stops a live run on simulated minds", async () => {
  const folder = folderWith({
    "study.yaml": "questions: { count: 3000 }\ncrowds: { A: { minds: [{ provider: simulated, model: m, count: 4 }] } }",
  });
  await Kernel.use(folder, {}, async (kernel) => {
    const running = kernel.execute(`${IMPORT} void (await lib.runDebates(lib.openStudy("."), { live: true }));`);
    await vi.waitUntil(
      () => readFileSync(join(folder, "record.jsonl"), { encoding: "utf8", flag: "a+" }).includes('"test"'),
      { timeout: 120_000 },
    );
    kernel.interrupt("signal");
    expect(textOf(outputsOf(await running))).toContain("Every reply so far is kept");
  });
  expect(repliesIn(folder).length).toBeLessThan(48_000);
});

test("a notebook sees nothing of the one that ran before it on the same kernel", async () => {
  await execute("const earlier = 1;", "earlier + 1");
  await expect(execute("earlier + 1")).rejects.toThrow(/Cannot find name 'earlier'/);
});

test("a kernel that dies fails its notebook", async () => {
  await expect(headless((kernel) => executeOn(kernel, "process.exit(3);"))).rejects.toThrow(
    /kernel ended unexpectedly/,
  );
});

test("in every notebook of the book, each cell gives the same when it is run twice, or with no kernel, and each folded solution passes its check", async () => {
  await Kernel.use(NOTEBOOKS, { CROWDS_HEADLESS: "site" }, async (kernel) => {
    for (const chapter of [FRONT, ...CHAPTERS, REPORT]) {
      const { notebook } = chapter;
      const { cells: all } = shipped(notebook);
      const sources = all.flatMap((cell) => {
        if (hasTag(cell, "solution")) return /```ts\n(.*?)```/s.exec(cell.source)[1];
        return cell.cell_type === "code" ? [cell.source, cell.source] : [];
      });
      const { cells } = await executeOn(kernel, ...sources);
      const open = (path) => openStudy(join(NOTEBOOKS, path));
      const once = cells.filter(({ source }, index) => source !== sources[index - 1]);
      const outputsIn = (run) => JSON.parse(JSON.stringify(run.cells.map(({ outputs }) => outputs)));
      expect(outputsIn(await executeInProcess(notebook, { cells: once }, open))).toEqual(outputsIn({ cells: once }));
      const said = cells.map(({ outputs }) => textOf(outputs));
      cells.forEach(({ source }, index) => {
        if (source === sources[index - 1]) expect(said[index], source).toBe(said[index - 1]);
        else if (source !== sources[index + 1])
          expect([said[index - 1], said[index]], source).toEqual([
            "Not answered yet.",
            expect.stringContaining("That's right"),
          ]);
      });
      expect(
        all.some((cell) => hasTag(cell, "solution")),
        notebook,
      ).toBe(CHAPTERS.includes(chapter));
    }
  });
});

test("lab's copies are pointed at the study, say once when they can't use it, and never overwrite an edit", async () => {
  const folder = smallStudy(await testServer(), { questions: { count: 2 } });
  const copy = (name) => join(folder, "notebooks", name);
  copyNotebooks(folder, openStudy(folder));
  expect(readFileSync(copy("report.ipynb"), "utf8")).not.toContain("granite");
  const edited = readFileSync(copy("3-debate.ipynb"), "utf8").replace("live: false", "live: true");
  writeFileSync(copy("3-debate.ipynb"), edited);
  writeFileSync(copy("4-scoring.ipynb"), "half saved");
  copyNotebooks(folder);
  expect([copy("3-debate.ipynb"), copy("4-scoring.ipynb")].map((path) => readFileSync(path, "utf8"))).toEqual([
    edited,
    "half saved",
  ]);
  expect(readFileSync(copy("2-pilot.ipynb"), "utf8")).toContain("data/local");

  copyNotebooks(folder, openStudy(folder));
  await headless(
    async (kernel) => {
      const rerun = (name) => executeNotebook(kernel, name, readNotebook(copy(name)));
      await expect(rerun("2-pilot.ipynb")).rejects.toThrow(/code cell 2, failed:\nThis study's pilot has not been run/);
      await sleep(1000);
      await run(folder);
      for (const name of ["1-generation.ipynb", "2-pilot.ipynb", "3-debate.ipynb", "workbench.ipynb"])
        expect(textOf((await rerun(name)).cells.flatMap(({ outputs = [] }) => outputs))).toMatch(
          /^Untitled study\. The minds are one\./,
        );
    },
    join(folder, "notebooks"),
  );
  expect((await crowds(["lab", join(folder, "nowhere")])).err).toMatch(/is not a study/);
});
