import { existsSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find((path) => existsSync(path)),
});
afterAll(() => browser.close());

export const pagesIn = (folder) => readdirSync(folder).filter((file) => file.endsWith(".html"));

/**
 * Opens a page from its file, in a browser of its own or in a tab `beside` another page. The test fails on any
 * console error that is not `expected`, and on any request that leaves the site's folder.
 */
export async function open(folder, file, { width = 1366, beside, expected = /^$/, ...options } = {}) {
  const context =
    beside?.context() ?? (await browser.newContext({ viewport: { width, height: 768 }, offline: true, ...options }));
  const page = await context.newPage();
  const home = `${pathToFileURL(folder).href}/`;
  const trouble = [];
  const loaded = [];
  page.setDefaultTimeout(60_000);
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => {
    if (request.url().startsWith(home)) loaded.push(request.url().slice(home.length));
    else if (!/^(data|blob):/.test(request.url())) trouble.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(
      trouble.filter((text) => !expected.test(text)),
      file,
    ).toEqual([]);
  });
  await page.goto(home + file);
  return Object.assign(page, { loaded });
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** The first cell that now has this text. It stays that cell, whatever is typed into it. */
export async function cellWith(page, text) {
  const key = await page.locator("main > .cell", { hasText: text }).first().getAttribute("data-key");
  return page.locator(`.cell[data-key="${key}"]`);
}

/** Types in place of a cell's code, or after it. */
export async function edit(cell, code, { after = false } = {}) {
  const folded = cell.locator("details.code:not([open]) > summary");
  if (await folded.count()) await folded.click();
  if (await button(cell, "Edit").count()) await button(cell, "Edit").click();
  await cell.locator(".cm-content").press(after ? "Control+End" : "Control+a");
  await cell.page().keyboard.insertText(code);
}

/** Changes a part of a cell's code. */
export async function replace(cell, old, code) {
  await edit(cell, (await cell.locator(".source").textContent()).replace(old, code));
}

export async function runEnded(page) {
  await page.locator('.work [data-action="stop"][aria-disabled="true"]').waitFor({ state: "attached" });
}

/** Gives the cell's status once the chapter has run. */
export async function runCell(cell) {
  await cell.locator(".cm-content").press("Shift+Enter");
  await runEnded(cell.page());
  return cell.locator(".status").innerText();
}
