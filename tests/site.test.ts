import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { writeSite } from "../lib/site/folder.js";
import { testServer } from "./helpers/server.js";
import { crowds, fileWith, folderWith, minds, run, smallStudy } from "./helpers/study.js";

const VERDICT = /class="verdict (holds|fails|inconclusive)"/;

async function render(...args) {
  const out = folderWith();
  const { code, err } = await crowds(["render", ...args, "--out", out]);
  expect(code, err).toBe(0);
  return Object.fromEntries(readdirSync(out).map((file) => [file, readFileSync(join(out, file), "utf8")]));
}

const pagesIn = (site) => Object.keys(site).filter((file) => file.endsWith(".html"));

test("a study gives the same bytes wherever it lies, with no path, no calibration and no call", async () => {
  const server = await testServer();
  const calibration = "A private text that only its owner may read.";
  const crowdsOf = { A: { minds: minds(2) }, C: { calibration: "calibration.md", minds: minds(2) } };
  const folder = smallStudy(server, { crowds: crowdsOf }, { "calibration.md": calibration });
  await run(folder);
  const calls = server.calls.length;
  const copy = join(folderWith(), 'another "$& place');
  cpSync(folder, copy, { recursive: true, filter: (path) => !path.endsWith("calibration.md") });

  const site = await render(folder);
  expect(await render(copy)).toEqual(site);
  expect(server.calls).toHaveLength(calls);
  expect(pagesIn(site).sort()).toEqual(
    ["debate", "explorer", "generation", "index", "pilot", "power", "scoring"].map((page) => `${page}.html`),
  );
  for (const secret of [calibration, folder, resolve("."), server.url])
    expect(Object.values(site).join()).not.toContain(secret);
  expect(site["votes.csv"]).toBe((await crowds(["votes", folder])).out);
  expect(site["results.json"]).toBe((await crowds(["score", folder, "--json"])).out);
});

test("the unrun registered study says what it lacks, and gives no verdict", async () => {
  const { "power.html": power, ...site } = await render(resolve("data/registered"));
  expect(power).toContain("SIMULATED");
  for (const page of pagesIn(site)) expect(site[page]).toContain("has not been run, so there is no verdict");
  for (const lack of ["OPENROUTER_API_KEY", "calibration.md", "budget"]) expect(site["index.html"]).toContain(lack);
  expect(site["index.html"]).not.toMatch(VERDICT);
  expect(site["scoring.html"].replace(/<details class="solution">.*?<\/details>/gs, "")).not.toMatch(VERDICT);
  expect(Object.values(site).join()).not.toContain(resolve("data"));
  expect(site["votes.csv"]).toBeUndefined();
});

test("a half-run study gives no verdict, and every page of a simulated one says that it is", async () => {
  const folder = join(folderWith(), "study");
  await crowds(["init", folder]);
  await run(folder, { limit: 2 });
  const site = await render(folder);
  expect(site["index.html"]).toContain("It lacks 4,312 calls");
  expect(site["index.html"]).not.toMatch(VERDICT);
  for (const page of pagesIn(site)) expect(site[page]).toMatch(/<title>SIMULATED/);
});

test("a table of votes gets its scoring page, with the H4 crowds that were named", async () => {
  const table = readFileSync("tests/cases/votes/h4.csv", "utf8").replace(/^A,/gm, "plain,").replace(/^C,/gm, "firm,");
  const site = await render(fileWith("theirs.csv", table), "--h4", "firm,plain");
  expect(pagesIn(site).sort()).toEqual(["explorer.html", "index.html", "power.html", "scoring.html"]);
  for (const page of ["index.html", "scoring.html"]) expect(site[page]).toContain("firm − plain");
});

describe("the site's folder", () => {
  const write = (out, ...files) => writeSite(out, files, async () => new Map(files.map((file) => [file, "ours"])));

  test("loses an earlier study's pages, and keeps the user's files", async () => {
    const out = folderWith({ CNAME: "example.org" });
    await write(out, "index.html", "controls.html");
    await write(out, "index.html");
    expect(readdirSync(out).sort()).toEqual([".crowds-site", "CNAME", "index.html"]);
  });

  test("never overwrites a file that it didn't write", async () => {
    const out = folderWith({ "votes.csv": "theirs" });
    await expect(write(out, "index.html", "votes.csv")).rejects.toThrow(/votes\.csv was not written by/);
    expect(readFileSync(join(out, "votes.csv"), "utf8")).toBe("theirs");
  });

  test("removes nothing outside itself, whatever its list says", async () => {
    const around = folderWith({ "kept.csv": "theirs" });
    await write(join(around, "site"), "index.html");
    writeFileSync(join(around, "site/.crowds-site"), "index.html\n../kept.csv\n");
    await write(join(around, "site"), "index.html");
    expect(existsSync(join(around, "kept.csv"))).toBe(true);
  });

  test("keeps the old pages when the new ones fail", async () => {
    const out = folderWith();
    await write(out, "index.html");
    await expect(writeSite(out, ["index.html"], () => Promise.reject(new Error("A cell failed.")))).rejects.toThrow();
    expect(readFileSync(join(out, "index.html"), "utf8")).toBe("ours");
  });
});
