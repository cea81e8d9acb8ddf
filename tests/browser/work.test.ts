// A reader's work in a page: it is never lost, it can grow, and it can be handed in.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { votesCsv } from "../../lib/scoring/tables/votes.js";
import { simulate } from "../../lib/index.js";
import { Kernel } from "../../tools/jupyter/kernel.js";
import { executeNotebook, readNotebook } from "../../tools/jupyter/notebook.js";
import { button, cellWith, edit, open, replace, runCell, runEnded } from "../helpers/browser.js";
import { fileWith, folderWith } from "../helpers/study.js";

const book = inject("book");
const codeOf = (cell) => cell.locator(".source").textContent();
const bar = (page) => page.getByRole("region", { name: "Your work" });

async function addBelow(cell, code) {
  await button(cell, "Add a cell").click();
  const added = cell.locator("+ .cell.open");
  await edit(added, code);
  return added;
}

test("on a phone, buttons suit a thumb and keep their places and the focus, and a reset can be undone", async () => {
  const page = await open(book, "pilot.html", { width: 375 });
  const cell = await cellWith(page, "const share =");
  const published = await codeOf(cell);
  const places = () =>
    cell.locator("button").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().toJSON()));
  const rounded = async () => (await places()).map(({ x, y }) => [x, Math.round(y / 4)]);
  await edit(cell, "while (true);");
  await button(cell, "Run").click();
  const before = await rounded();
  for (const { width, height } of await places()) expect(Math.min(width, height)).toBeGreaterThanOrEqual(44);
  await button(cell, "Stop").dblclick();
  expect([await codeOf(cell), await page.innerText(":focus"), await rounded()]).toEqual([
    "while (true);",
    "Stop",
    before,
  ]);
  await button(cell, "Reset").dblclick();
  expect([await codeOf(cell), await page.innerText(":focus"), await rounded()]).toEqual([published, "Reset", before]);

  await page.reload();
  expect(await page.locator(".cm-content").count()).toBe(0);
  await button(cell, "Edit").click();
  await button(cell, "Undo").click();
  expect(await codeOf(cell)).toBe("while (true);");
});

test("two tabs work on one copy, and an edit in the folded imports shows", async () => {
  const page = await open(book, "pilot.html");
  const other = await open(book, "pilot.html", { beside: page });
  const imports = (tab) => tab.locator("main > .cell").first();
  await edit(imports(page), "\n// first", { after: true });
  await imports(other).locator(".cm-content", { hasText: "// first" }).waitFor();
  await edit(imports(other), "\n// second", { after: true });
  await page.reload();
  await imports(page)
    .locator(".cm-content", { hasText: /first.*second/ })
    .waitFor();
});

test("an edit outlives a new edition of its cell, and one that the last release kept is found", async () => {
  const site = folderWith();
  for (const file of ["pilot.html", "editor.js"]) cpSync(join(book, file), join(site, file));
  const page = await open(site, "pilot.html");
  const key = await (await cellWith(page, "const share =")).getAttribute("data-key");
  await page.evaluate((id) => localStorage.setItem(`crowds ${location.pathname} ${id}`, "// mine"), key);
  await page.reload();
  await page.locator(`[data-key="${key}"] .cm-content`, { hasText: "// mine" }).waitFor();
  writeFileSync(join(site, "pilot.html"), readFileSync(join(book, "pilot.html"), "utf8").replaceAll(key, "9-new"));
  await page.reload();
  await page.locator(".cm-content", { hasText: "// mine" }).waitFor();
  expect(await codeOf(page.locator('[data-key="9-new"]'))).toContain("const share =");
});

test("a script that failed to load is tried again", async () => {
  const site = folderWith();
  const supply = (...files) => files.forEach((file) => cpSync(join(book, file), join(site, file)));
  supply("pilot.html");
  const page = await open(site, "pilot.html", { expected: /ERR_FILE_NOT_FOUND/ });
  const cell = await cellWith(page, "const share =");
  await button(cell, "Edit").click();
  await cell.getByText("Can't load editor.js").waitFor();
  supply("editor.js", "local-data.js");
  await edit(cell, "say('mended');");
  await runCell(cell);
  await cell.getByText("Can't load worker.js").waitFor();
  supply("worker.js");
  expect(await runCell(cell)).toBe("Done.");
});

test("a cell can be added, a long one prints whole, and resetting the chapter can be undone", async () => {
  const page = await open(book, "pilot.html");
  const outputs = () => page.locator(".outputs").allInnerTexts();
  const published = await outputs();
  const added = await addBelow(
    await cellWith(page, "const marks"),
    `${"// a line\n".repeat(400)}marks.splice(35).length`,
  );
  await runCell(added);
  expect(await page.innerText("main")).toMatch(/of 35 answers are right/);
  const worked = await outputs();
  await page.emulateMedia({ media: "print" });
  expect((await added.innerText()).split("// a line")).toHaveLength(401);
  await page.emulateMedia({ media: "screen" });

  await button(page, "Reset the chapter").dblclick();
  expect(await outputs()).toEqual(published);
  await page.reload();
  await button(bar(page), "Undo").click();
  await added.waitFor();
  expect(await outputs()).toEqual(worked);
  await button(added, "Remove").click();
  expect(await outputs()).toEqual(published);
});

test("the editor numbers its lines, and completes the library's names and a row's fields, with help", async () => {
  const page = await open(book, "pilot.html");
  const cell = await addBelow(await cellWith(page, "const marks"), "// mine\n");
  const offered = async (typed, name) => {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name, selected: true }).waitFor();
  };
  await offered("plural", "plurality");
  expect(await page.innerText(".cm-completionInfo")).toMatch(/\w+ \w+ \w+/);
  await page.getByRole("option").first().click();
  await offered("([]); pilot[0].answers[0][0].vot", /^vote ?of/);
  expect(await page.innerText(".cm-completionInfo")).toContain("missing vote");
  expect(await codeOf(cell)).toMatch(/^import \{ plurality \} from "crowds-of-minds";\n\/\/ mine\nplurality\(/);
  expect(await cell.locator(".cm-lineNumbers").innerText()).toMatch(/1\s+2\s+3/);
  await runCell(cell);
  await offered(";\nmarks.map((one) => one.isR", "isRight");
});

test("a downloaded notebook runs on the kernel, and opens in a teacher's page without running", async () => {
  const page = await open(book, "generation.html");
  const exercise = await cellWith(page, "const impossible");
  await edit(exercise, "mark(0.17);");
  const chart = await cellWith(page, "const leaky");
  await replace(chart, "2000, 40", "50, 40");
  await runCell(await addBelow(chart, "console.log('mine', questions.length);"));
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download the notebook").click()]);
  const path = join(folderWith(), download.suggestedFilename());
  await download.saveAs(path);

  const notebook = readNotebook(path);
  expect(notebook).toMatchObject({ nbformat: 4, metadata: { kernelspec: { name: "tslab" } } });
  expect(new Set(notebook.cells.map(({ id }) => /^[\w-]{1,64}$/.exec(id)[0])).size).toBe(notebook.cells.length);
  expect(JSON.stringify(notebook)).toMatch(/not the study's result.*image\/svg\+xml.*mine 100.*That's right/);
  const rerun = await Kernel.use(null, { CROWDS_HEADLESS: "site" }, (kernel) =>
    executeNotebook(kernel, "mine", notebook),
  );
  expect(JSON.stringify(rerun.cells.map(({ outputs }) => outputs))).toMatch(/mine 100.*That's right/);

  const teacher = await open(book, "generation.html");
  await teacher.getByLabel("Open a notebook").setInputFiles(path);
  await teacher.getByText("mine 100").waitFor();
  const sources = (tab) => tab.locator(".source").allTextContents();
  expect(await sources(teacher)).toEqual(await sources(page));
  expect(await teacher.locator(".exercise .outputs").innerText()).toMatch(/^From the opened file.*That's right/s);
  expect(
    await teacher.locator(".output img").evaluate((image) => image.decode().then(() => image.naturalWidth)),
  ).toBeGreaterThan(300);
  await teacher.reload();
  await teacher.getByText("mine 100").waitFor();
  expect(teacher.loaded).not.toContain("worker.js");
  await button(teacher, "Run the chapter").click();
  await runEnded(teacher);
  expect(await teacher.locator(".outputs").allInnerTexts()).toEqual(await page.locator(".outputs").allInnerTexts());
});

test("an opened file's outputs are inert, and a file that is not this chapter is refused", async () => {
  // Chromium says this of the inert document in which the markup is cleaned.
  const page = await open(book, "pilot.html", { expected: /^Executing inline event handler violates/ });
  const notebook = readNotebook("notebooks/2-pilot.ipynb");
  const script = "document.title = 'ran'";
  const data = [
    {
      "text/html": `<p>kept</p><script>${script}</script><img src="data:," onerror="${script}"><a href="javascript:${script}">a</a>`,
    },
    {
      "text/html":
        '<style>.mark { display: none }</style><meta http-equiv="refresh" content="0; url=index.html"><iframe></iframe>',
    },
    { "image/svg+xml": `<svg xmlns="http://www.w3.org/2000/svg" onload="${script}"/>` },
  ];
  notebook.cells.push({ cell_type: "code", source: "1", outputs: data.map((one) => ({ data: one })) });
  notebook.cells.push({ cell_type: "markdown", source: "My <b>thoughts</b>" });
  const pick = (text) => page.getByLabel("Open a notebook").setInputFiles(fileWith("theirs.ipynb", text));
  await pick(JSON.stringify(notebook));
  await page.getByText("kept", { exact: true }).waitFor();
  expect(await page.locator(".output :is(script, style, meta, iframe, a, [onerror], [onload])").count()).toBe(0);
  expect([await page.title(), await codeOf(page.locator(".cell").last())]).toEqual([
    expect.stringContaining("The pilot"),
    "// My <b>thoughts</b>",
  ]);
  for (const [text, words] of [
    ["a,b", "is not a notebook"],
    [readFileSync("notebooks/3-debate.ipynb"), "is not this chapter"],
  ]) {
    await pick(text);
    await bar(page).getByText(words).waitFor();
  }
  expect(await page.getByText("kept", { exact: true }).count()).toBe(1);
});

test("a table of votes from the reader's disk is scored in the page, and a simulated one is stamped", async () => {
  const page = await open(book, "scoring.html");
  const pick = async (text, words) => {
    await page.getByLabel("Open a table of votes").setInputFiles(fileWith("votes.csv", text));
    await page.locator(".outputs").getByText(words).first().waitFor();
    await runEnded(page);
  };
  await pick("no,votes\n1,2", /line 1: .*votes\.csv/);
  await pick(votesCsv(simulate({ crowd: "mine", questions: 30 })), "H1 for mine");
  expect(await page.locator(".error:visible").count()).toBe(0);
  expect(await page.locator("figcaption", { hasText: "2,000 resamples" }).innerText()).toContain("SIMULATED");
});
