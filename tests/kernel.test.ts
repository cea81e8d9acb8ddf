// The real tslab kernel, through the launcher.
import { expect, test } from "vitest";
import { Kernel } from "../lib/jupyter/kernel.js";
import { executeNotebook, NOTEBOOKS, outputsOf, withKernel } from "../lib/jupyter/notebook.js";
import { testServer } from "./helpers/server.js";
import { repliesIn, smallStudy } from "./helpers/study.js";

const executeOn = (kernel, ...sources) =>
  executeNotebook(kernel, "test.ipynb", {
    cells: sources.map((source) => ({ cell_type: "code", metadata: {}, source })),
  });
const execute = (...sources) => withKernel("notebook", (kernel) => executeOn(kernel, ...sources));
const IMPORT = 'import * as lib from "../dist/notebook.js";';

test("a flood of output arrives whole, a chart is one bundle, and a rendered cell never calls", async () => {
  const server = await testServer();
  const { cells } = await execute(
    "for (let line = 0; line < 3000; line++) console.log(line);",
    `${IMPORT} await lib.draw(lib.guesserChart({ toy: 0.3 }));`,
    `void (await lib.runDebates(lib.openStudy(${JSON.stringify(smallStudy(server))}), { live: true }));`,
  );
  expect(cells[0].outputs[0].text.trim().split("\n")).toHaveLength(3000);
  expect(Object.keys(cells[1].outputs[0].data)).toEqual([
    "application/vnd.vegalite.v5+json",
    "image/svg+xml",
    "text/plain",
  ]);
  expect(server.calls).toEqual([]);
});

test.each([
  ['const n: number = "text";', /code cell 1, failed:.*not assignable/s],
  ['void Promise.reject(new Error("Unawaited")); await new Promise((done) => setTimeout(done, 50));', /Unawaited/],
  ["process.exit(3);", /kernel ended unexpectedly/],
])("the cell %j fails its notebook", async (source, message) => {
  await expect(execute(source)).rejects.toThrow(message);
});

test.skipIf(process.platform === "win32")(
  "interrupts stop a live cell's calls and spare the kernel, which then finishes the study",
  async () => {
    const server = await testServer();
    const folder = smallStudy(server, { questions: { count: 10, words: 5, numbers: 5 } });
    const live = `void (await lib.runDebates(lib.openStudy(${JSON.stringify(folder)}), { live: true, concurrency: 1 }));`;
    await Kernel.use(NOTEBOOKS, {}, async (kernel) => {
      await kernel.execute(IMPORT);
      for (const last of [5, 12]) {
        server.script = async ({ index }) => {
          if (index !== last) return;
          kernel.interrupt();
          await new Promise((done) => setTimeout(done, 500));
        };
        await kernel.execute(live);
        await new Promise((done) => setTimeout(done, 2000));
        expect([server.calls.length, repliesIn(folder).length]).toEqual([last + 1, last]);
      }
      expect(outputsOf(await kernel.execute(live))).toMatchObject([{ data: { "text/plain": "28 of 28 calls" } }]);
    });
    expect(server.calls).toHaveLength(41);
  },
);

test("a notebook sees nothing of the one that ran before it on the same kernel", async () => {
  await withKernel("site", async (kernel) => {
    await executeOn(kernel, "const earlier = 1;", "earlier + 1");
    await expect(executeOn(kernel, "earlier + 1")).rejects.toThrow(/Cannot find name 'earlier'/);
  });
});
