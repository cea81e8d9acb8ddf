import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { folderWith, start } from "../helpers/study.js";

async function succeed(cwd, command, ...args) {
  const { code, out, err } = await start(command, args, { cwd });
  expect(code, `${command} ${args.join(" ")}\n${out}\n${err}`).toBe(0);
  return out;
}

async function tarball() {
  const folder = folderWith();
  const [{ filename }] = JSON.parse(await succeed(".", "npm", "pack", "--json", "--pack-destination", folder));
  return join(folder, filename);
}

/** A repository of the files that git would take from this checkout, so that an ignored source file is missed here. */
async function gitUrl() {
  const folder = folderWith();
  const files = await succeed(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of files.split("\0").filter((name) => existsSync(name))) cpSync(file, join(folder, file));
  await succeed(folder, "git", "init", "-q");
  await succeed(folder, "git", "add", ".");
  await succeed(folder, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "Test");
  return `git+${pathToFileURL(folder).href}`;
}

const PROGRAM = `
import { readReply, type Answer } from "crowds-of-minds";
const answer: Answer = readReply("ANSWER: 12", ["11", "12"]);
// @ts-expect-error A vote is a letter or null.
const wrong: number = answer.vote;
console.log(wrong);
`;

test.each([
  { name: "a tarball", source: tarball },
  { name: "a git URL", source: gitUrl },
])("installed from $name, it takes a study to its pages, and has types", async ({ source }) => {
  const home = folderWith({ "package.json": '{ "type": "module" }' });
  await succeed(home, "npm", "install", "--no-audit", "--no-fund", await source());
  const crowds = (...args) => succeed(home, join(home, "node_modules/.bin/crowds"), ...args);
  await crowds("init", "study");
  expect(await crowds("run", "study")).toMatch(/SIMULATED.*H4, calibration/s);
  await crowds("render", "study");
  for (const page of ["index", "scoring", "explorer"])
    expect(readFileSync(join(home, `site/${page}.html`), "utf8")).toContain("SIMULATED");

  writeFileSync(join(home, "program.ts"), PROGRAM);
  const tsc = resolve("node_modules/typescript/bin/tsc");
  await succeed(home, process.execPath, tsc, "--strict", "--module", "nodenext", "program.ts");
  expect(await succeed(home, process.execPath, "program.js")).toBe("B\n");
});
