import { AsyncLocalStorage } from "node:async_hooks";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { inject } from "vitest";
import { parse, stringify } from "yaml";
import { openStudy, runDebates, score } from "../../extras/index.js";
import { openStudyOrVotes } from "../../extras/vote-tables/open.js";
import { runCommand } from "../../tools/cli/commands.js";

export const CLI = resolve("dist/tools/cli/main.js");

const scratch = inject("scratch");

export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "f"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => readFileSync(join(file.parentPath, file.name), "utf8"))
    .join("\n");

export const fileWith = (name, content) => join(folderWith({ [name]: content }), name);

export const minds = (count, extra = {}) => [{ provider: "test", model: "one", count, ...extra }];

/** Two minds, two questions and one round of talk: 8 calls and a probe. */
export function smallStudy(server, settings = {}, files = {}) {
  const { provider, ...rest } = settings;
  const study = {
    rounds: 1,
    questions: { seed: 5, count: 2, words: 5, numbers: 5 },
    providers: { test: { baseUrl: server.url, ...provider } },
    crowds: { A: { minds: minds(2) } },
    ...rest,
  };
  return folderWith({ "study.yaml": stringify(study), ...files });
}

export function editStudy(folder, edit) {
  const study = parse(readFileSync(join(folder, "study.yaml"), "utf8"));
  edit(study);
  writeFileSync(join(folder, "study.yaml"), stringify(study));
}

export const recordText = (folder) => readFileSync(join(folder, "record.jsonl"), "utf8");
export const entriesOf = (folder) =>
  recordText(folder)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
export const repliesIn = (folder) =>
  entriesOf(folder).filter(({ type, phase }) => type === "reply" && phase !== "probe");
export const run = async (folder, options = {}) =>
  void (await runDebates(openStudy(folder), { live: true, ...options }));
export const report = (path) => score(openStudyOrVotes(path));
export const casesIn = (name) =>
  readFileSync(`tests/cases/${name}.jsonl`, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export function start(command, args, options = {}) {
  const child = spawn(command, args, { cwd: scratch, ...options, env: { ...process.env, ...options.env } });
  const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const ended = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  return Object.assign(
    ended.then(([[code], out, err]) => ({ code, out, err })),
    { child },
  );
}

/** The command as a process of its own, for signals, another folder or another environment. */
export const crowdsProcess = (args, options) => start(process.execPath, [CLI, ...args], options);

const printed = new AsyncLocalStorage();
for (const [name, stream] of Object.entries({ out: process.stdout, err: process.stderr })) {
  const write = stream.write.bind(stream);
  stream.write = (text, ...rest) => {
    const own = printed.getStore();
    if (own) own[name] += text;
    // The progress of a run through the library is dropped.
    return own || name === "err" ? true : write(text, ...rest);
  };
}

/** The command in this process, which saves starting one. */
export async function crowds(args) {
  const own = { out: "", err: "" };
  const code = await printed.run(own, () => runCommand(args));
  return { code, ...own };
}
