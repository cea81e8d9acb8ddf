// `npm run bench`: the figures in docs/speed.md. With --quick it leaves out the study of ten times the questions.
import { fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { stringify } from "yaml";
import { simulate } from "../../dist/extras/simulated-minds/simulated.js";
import { packagePath } from "../../dist/lib/package.js";
import { WORDS } from "../../dist/lib/questions/words.js";
import { pick, seeded } from "../../dist/lib/random.js";
import { votesCsv } from "../../dist/tools/site/csv.js";

const CLI = packagePath("dist/tools/cli/main.js");
const scratch = mkdtempSync(join(tmpdir(), "crowds-bench-"));
const server = fork(packagePath("tools/bench/server.js"), ["200"]);
const [baseUrl] = await once(server, "message");

async function measure(name, ...args) {
  const began = performance.now();
  const child = spawn(
    process.execPath,
    ["--import", pathToFileURL(packagePath("tools/bench/meter.js")).href, ...args],
    {
      stdio: ["ignore", name.includes("lone") ? "inherit" : "ignore", "pipe", "pipe"],
    },
  );
  const [[code], said, used] = await Promise.all([
    once(child, "close"),
    child.stderr.toArray(),
    child.stdio[3].toArray(),
  ]);
  if (code !== 0) throw new Error(`${name} failed: ${said.join("")}`);
  const figures = { wall: (performance.now() - began) / 1000, ...JSON.parse(used.join("")) };
  console.log(`${name}: ${figures.wall.toFixed(1)} s, ${figures.cpu.toFixed(1)} CPU s, ${figures.mib.toFixed(0)} MiB`);
  return figures;
}

function target(name, value, most) {
  console.log(`  ${name}: ${value.toFixed(2)}, ${value <= most ? "within" : "OVER"} the target of ${most}`);
}

function study(count) {
  const folder = join(scratch, String(count));
  const mind = (model, many) => ({
    provider: "test",
    model,
    count: many,
    price: { input: 0.09, cachedInput: 0.018, output: 0.18 },
  });
  const crowds = {
    A: { minds: [mind("one", 4)] },
    B: { minds: ["two", "three", "four"].map((model) => mind(model, 1)) },
    C: { calibration, minds: [mind("one", 4)] },
  };
  mkdirSync(folder);
  writeFileSync(
    join(folder, "study.yaml"),
    stringify({ budget: 1000, questions: { count }, providers: { test: { baseUrl, concurrency: 32 } }, crowds }),
  );
  return folder;
}

function votesFile(crowds, questions) {
  const path = join(scratch, "votes.csv");
  const votes = Array.from({ length: crowds }, (_, index) =>
    simulate({ crowd: ["A", "C"][index] ?? `crowd${index}`, questions }),
  );
  writeFileSync(path, votesCsv(votes.flat()));
  return path;
}

const calibration = join(scratch, "calibration.md");
const random = seeded("calibration");
writeFileSync(
  calibration,
  Array.from({ length: 40_000 }, () => pick(WORDS, random))
    .join(" ")
    .slice(0, 170_000),
);

try {
  const bare = await measure("A bare openai loop", packagePath("tools/bench/bare.js"), baseUrl, calibration);
  const folder = study(100);
  const ours = await measure("crowds run", CLI, "run", folder);
  target("wall time over the bare loop's", ours.wall / bare.wall, 1.1);
  target("CPU over the bare loop's", ours.cpu / bare.cpu, 1.1);
  target("peak memory over the bare loop's", ours.mib / bare.mib, 1.2);
  target("MiB in the record", statSync(join(folder, "record.jsonl")).size / 2 ** 20, 5);
  const CODE = packagePath("tools/bench/protocol.js");
  const inCode = await measure("The same, by a protocol in code", CODE, folder, join(scratch, "code"));
  const sizeIn = (path) => statSync(join(path, "record.jsonl")).size;
  target("wall time over the bare loop's", inCode.wall / bare.wall, 1.1);
  target("its record over the study file's", sizeIn(join(scratch, "code")) / sizeIn(folder), 1.5);
  await measure("A cached lone call", packagePath("tools/bench/lone.js"), join(scratch, "replies"));
  await measure("Making lone calls in sequence", packagePath("tools/bench/sequence.js"), join(scratch, "sequence"));
  target("seconds", (await measure("Replay and score", CLI, "run", folder)).wall, 2);
  for (const [crowds, questions] of [
    [2, 31_250],
    [625, 100],
  ]) {
    const million = await measure(
      `A million votes, in ${crowds} crowds`,
      CLI,
      "score",
      votesFile(crowds, questions),
      "--json",
    );
    target("seconds", million.wall, 10);
    target("MiB", million.mib, 500);
  }
  const sums = packagePath("data/sums");
  target("seconds", (await measure("Power, from data/sums", CLI, "power", sums)).wall, 10);
  const render = await measure("Rendering data/sums", CLI, "render", sums, "--out", join(scratch, "site"));
  target("seconds", render.wall, 7);
  target("CPU seconds", render.cpu, 10.5);
  if (!process.argv.includes("--quick")) {
    const tenfold = await measure("Ten times the questions, in code", CODE, study(1000), join(scratch, "tenfold"));
    target("time over one study's", tenfold.wall / inCode.wall, 11);
    target("MiB", tenfold.mib, 600);
  }
} finally {
  server.disconnect();
  rmSync(scratch, { recursive: true });
}
