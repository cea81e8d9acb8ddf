import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { completion, testServer } from "../helpers/server.js";
import { crowds, folderWith, minds, run, smallStudy, start } from "../helpers/study.js";

const site = folderWith();
const pagesIn = (folder) => readdirSync(folder).filter((file) => file.endsWith(".html"));
let browser;

beforeAll(async () => {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find((path) => existsSync(path)) });
  const { code, err } = await start("npm", ["start", "--", "--out", site], { cwd: resolve(".") });
  expect(code, err).toBe(0);
});
afterAll(() => browser?.close());

/** The test fails on any console error, and on any request for more than a page itself. */
async function open(folder, file, width = 1366) {
  const page = await browser.newPage({ viewport: { width, height: 768 }, offline: true });
  const trouble = [];
  page.on("console", (message) => message.type() === "error" && trouble.push(message.text()));
  page.on("pageerror", (error) => trouble.push(error.message));
  page.on("request", (request) => !/^(file:.*\.html|data:)/.test(request.url()) && trouble.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(trouble, file).toEqual([]);
  });
  await page.goto(pathToFileURL(join(folder, file)).href);
  return page;
}

test.each([1366, 360])("every page fits %i pixels, with working links and charts that have words", async (width) => {
  expect(pagesIn(site)).toHaveLength(13);
  for (const file of pagesIn(site)) {
    const page = await open(site, file, width);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), file).toBeLessThanOrEqual(width);
    expect(await page.innerText("main"), file).not.toMatch(/\bNaN\b|\[object /);
    for (const href of await page.$$eval("a", (links) => links.map((link) => link.href)))
      expect(existsSync(fileURLToPath(href)), href).toBe(true);
    for (const figure of await page.locator("figure:visible").all()) {
      expect(await figure.locator("svg:visible").count()).toBe(1);
      expect(await figure.locator("figcaption").innerText()).toMatch(/\w+/);
      expect(await figure.getByRole("img").first().getAttribute("aria-label")).toMatch(/\d/);
    }
  }
});

test("each study's pages say on their first screen which study it is", async () => {
  for (const [name, title] of [
    ["sums", "Two-digit sums"],
    ["local", "Counting questions"],
  ]) {
    for (const file of pagesIn(site).filter((page) => page.startsWith(name))) {
      const banner = (await open(site, file)).locator(".banner").first();
      expect(await banner.innerText()).toMatch(new RegExp(`^${title}.*granite.*not the registered run`, "s"));
      expect((await banner.boundingBox()).y, file).toBeLessThan(650);
    }
  }
});

test("the front page has sums first, with its chart, verdicts, warnings and cost on one screen", async () => {
  const first = (await open(site, "index.html")).locator("section").first();
  expect(await first.locator(".banner").innerText()).toContain("Two-digit sums");
  for (const part of ["figure", ".verdicts", ".notes", ".result"]) {
    const { y, height } = await first.locator(part).boundingBox();
    expect(y + height, part).toBeLessThanOrEqual(768);
  }
});

test("the explorer's filters agree with the scorer, and a question has a link", async () => {
  const { crowds: scored } = JSON.parse(readFileSync(join(site, "sums-results.json"), "utf8"));
  const page = await open(site, "sums-explorer.html");
  const matches = (count) =>
    expect.poll(() => page.innerText("#count"), { timeout: 30_000 }).toBe(`${count} of 700 debates match.`);
  await matches(700);
  await page.getByText("Show more").click();
  expect(await page.locator("article").count()).toBe(40);

  await page.selectOption("[name=crowd]", "planted");
  await matches(100);
  await page.selectOption("[name=event]", "caved");
  await matches(scored.planted.caving.events);
  await page.selectOption("[name=crowd]", "plantedRight");
  await matches(0);
  await page.selectOption("[name=event]", "corrected");
  await matches(scored.plantedRight.correcting.events);

  await page.locator("article a").first().click();
  await matches(7);
  await page.reload();
  await matches(7);
  await page.getByText("Show all").click();
  await matches(700);

  const local = await open(site, "local-explorer.html");
  await local.selectOption("[name=kind]", "sevens");
  await local.getByText("150 of 300 debates match.").waitFor();
});

test("the slider redraws its chart", async () => {
  const figure = (await open(site, "power.html")).locator("figure:has(input)");
  const drawings = new Set();
  for (const coupling of ["0", "0.3", "1"]) {
    await figure.locator("input").fill(coupling);
    expect(await figure.locator("output").innerText()).toBe(coupling);
    drawings.add(await figure.locator("svg:visible").innerHTML());
  }
  expect(drawings.size).toBe(3);
});

test("code can be hidden, and solutions start folded", async () => {
  const page = await open(site, "sums-scoring.html");
  expect(await page.locator(".shiki:visible").count()).toBeGreaterThan(10);
  await page.getByLabel("Show the code").uncheck();
  expect(await page.locator(".shiki:visible").count()).toBe(0);
  const solution = page.locator(".solution").first();
  expect(await solution.locator(".output:visible").count()).toBe(0);
  await solution.locator("summary").click();
  expect(await solution.locator(".output:visible").count()).toBeGreaterThan(0);
});

test("markup from a model or a user stays text on every page", async () => {
  const markup = '</script></svg><b class="injected">bold</b><!--';
  const server = await testServer(({ body, index }) => ({
    body: completion(body.model, index === 3 ? "No idea." : `ANSWER: ${"AB"[index % 2]}\nReason: ${markup}`),
  }));
  const questions = [1, 2].map((id) => ({
    id: `${id}${markup}`,
    kind: markup,
    question: markup,
    choices: [markup, "no"],
    answer: "A",
  }));
  const folder = smallStudy(
    server,
    {
      title: markup,
      questions: { file: "mine.json" },
      crowds: { A: { minds: minds(3, { model: markup }) }, alone: { startFrom: "A", hears: "self" } },
    },
    { "mine.json": JSON.stringify(questions) },
  );
  await run(folder);
  const out = folderWith();
  expect((await crowds(["render", folder, "--out", out])).code).toBe(0);
  for (const file of pagesIn(out).filter((page) => page !== "power.html")) {
    const page = await open(out, file);
    expect(await page.locator(".injected").count(), file).toBe(0);
    expect(await page.innerText("main"), file).toContain(markup);
  }
  const explorer = await open(out, "explorer.html");
  await explorer.selectOption("[name=event]", "missing vote");
  await explorer.getByText("2 of 4 debates match.").waitFor();
  expect(await explorer.innerText("#debates")).toContain("no readable answer");
});
