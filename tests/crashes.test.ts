// Real processes, killed at bad moments.
import { appendFileSync, cpSync, existsSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { verify } from "../extras/verify/verify.js";
import { testServer } from "./helpers/server.js";
import {
  CLI,
  crowds,
  crowdsProcess,
  folderWith,
  minds,
  recordText,
  repliesIn,
  report,
  run,
  smallStudy,
  start,
} from "./helpers/study.js";

const FORTY_CALLS = {
  budget: 9,
  provider: { concurrency: 4 },
  questions: { count: 10, words: 5, numbers: 5 },
  crowds: { A: { minds: minds(2, { price: { input: 1, output: 1 } }) } },
};
const never = () => new Promise(() => undefined);

/** Starts a run, answers its first few calls, and resolves when four more hang. */
async function stuckRun(server, folder) {
  const last = server.calls.length + 7;
  server.script = ({ index }) => (index < last ? undefined : never());
  const running = crowdsProcess(["run", folder]);
  await vi.waitUntil(() => server.calls.length === last + 4, { timeout: 120_000 });
  server.script = () => undefined;
  return { running };
}

test("two kills in a row, each with a torn line, lose only the calls in flight, and those count as possible cost", async () => {
  const server = await testServer();
  const folder = smallStudy(server, FORTY_CALLS);
  for (let kills = 0; kills < 2; kills++) {
    const { running } = await stuckRun(server, folder);
    running.child.kill("SIGKILL");
    await running;
    appendFileSync(join(folder, "record.jsonl"), Buffer.from('{"type":"reply","text":"é').subarray(0, -1));
  }
  await run(folder);
  expect(server.calls).toHaveLength(41 + 8);
  expect(verify(folder)).toMatchObject({ problems: [], replies: 40 });
  expect(report(folder).cost.unconfirmedUsd).toBeGreaterThan(8 * 600e-6);
  expect(existsSync(join(folder, "run.lock"))).toBe(false);
});

test("a whole last entry that lacks only its line end is kept", async () => {
  const server = await testServer();
  const folder = smallStudy(server);
  await run(folder, { limit: 1 });
  truncateSync(join(folder, "record.jsonl"), Buffer.byteLength(recordText(folder)) - 1);
  await run(folder);
  expect([server.calls.length, verify(folder).problems]).toEqual([9, []]);
});

test.each(["SIGINT", "SIGHUP"])(
  "%s sends nothing more, and keeps the replies that were on their way",
  async (signal) => {
    const server = await testServer(async ({ index }) => {
      // The signal comes twice at once, as it does under npx.
      if (index === 10) for (const wait of [0, 10]) await sleep(wait).then(() => running.child.kill(signal));
      await sleep(index < 10 ? 0 : 4000);
    });
    const folder = smallStudy(server, FORTY_CALLS);
    const running = crowdsProcess(["run", folder]);
    expect(await running).toMatchObject({ code: 130, out: "", err: expect.stringContaining("Interrupted") });
    expect(repliesIn(folder)).toHaveLength(server.calls.length - 1);
    expect(server.calls.length).toBeLessThanOrEqual(14);
  },
);

test("a second run is told and pays nothing, while a copy of the folder is free to run", async () => {
  const server = await testServer();
  const folder = smallStudy(server, FORTY_CALLS);
  const { running } = await stuckRun(server, folder);
  await expect(run(folder)).rejects.toThrow(/Another run is at work/);
  expect(server.calls).toHaveLength(11);
  const copy = folderWith();
  cpSync(folder, copy, { recursive: true });
  await run(copy);
  running.child.kill("SIGINT");
  await sleep(500);
  expect(running.child.exitCode).toBe(null);
  running.child.kill("SIGINT");
  expect(await running).toMatchObject({
    code: 130,
    err: expect.stringMatching(/Waiting for \d calls? .*Interrupt again/),
  });
});

test("runs that start together make each call once", async () => {
  const server = await testServer(() => sleep(20));
  const folder = smallStudy(server, FORTY_CALLS);
  const ends = await Promise.all([1, 2, 3].map(() => crowds(["run", folder])));
  expect(ends.map(({ code }) => code)).toContain(0);
  expect([server.calls.length, verify(folder).problems]).toEqual([41, []]);
});

test.skipIf(process.platform === "win32")("a disk that fills stops the calls, and the record stays whole", async () => {
  const server = await testServer();
  const folder = smallStudy(server, FORTY_CALLS);
  // A limit on the size of a file fails a write half way, as a full disk does.
  const full = await start("sh", ["-c", 'ulimit -f 16 && exec "$@"', "sh", process.execPath, CLI, "run", folder]);
  expect(full).toMatchObject({ code: 1, err: expect.stringMatching(/Can't write .*record.jsonl.*Make room/) });
  await run(folder);
  expect(server.calls.length).toBeLessThanOrEqual(41 + 4);
  expect(verify(folder)).toMatchObject({ problems: [], replies: 40 });
  expect(report(folder).cost.unconfirmedUsd).toBeGreaterThan(0);
});
