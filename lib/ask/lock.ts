// One run at a time in a folder. Each run leaves a claim in run.lock/ and then looks for others, so two can never both
// go on. A claim also holds the dollars in flight, so that the next run can count what a dead one may have spent.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, CrowdsError } from "../errors.js";
import { writeError } from "./writer.js";

const HEARTBEAT_MS = 5000;
/** For a run whose process can't be told from another: on another machine, or where there is no /proc. */
const SILENCE_MS = 30_000;

export interface InFlight {
  calls: number;
  usd: number;
}

interface Claim extends InFlight {
  pid: number;
  host: string;
  started?: string;
  /** The folder's inode. A copied folder's claim belongs to the original. */
  folder: number;
}

export interface Lock {
  /** Hands over what each dead run had in flight, and then removes its claim. */
  inherit(take: (inFlight: InFlight) => void): void;
  note(inFlight: InFlight): void;
  release(): void;
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** On Linux, what tells a process from a later one with its id. A zombie has ended. */
function startOf(pid: number): string | undefined {
  const fields = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8"))
    ?.replace(/^.*\) /s, "")
    .split(" ");
  return fields?.[0] === "Z" ? "ended" : fields?.[19];
}

function isAlive(claim: Claim, path: string, folder: number): boolean {
  const isBeating = Date.now() - (attempt(() => fs.statSync(path).mtimeMs) ?? 0) < SILENCE_MS;
  if (claim.host !== hostname()) return isBeating;
  try {
    process.kill(claim.pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return false;
  }
  return claim.folder === folder && claim.started === startOf(claim.pid) && (claim.started !== undefined || isBeating);
}

function claimFolder(folder: string): Lock & { rival?: Claim } {
  const claims = join(folder, "run.lock");
  const path = join(claims, `${randomUUID()}.json`);
  const own: Claim = {
    pid: process.pid,
    host: hostname(),
    started: startOf(process.pid),
    folder: fs.statSync(folder).ino,
    calls: 0,
    usd: 0,
  };
  fs.mkdirSync(claims, { recursive: true });
  const file = fs.openSync(path, "wx");
  // Always the same length, in place, so that a full disk can't stop it.
  const note = (inFlight: InFlight): void =>
    void fs.writeSync(file, JSON.stringify(Object.assign(own, inFlight)).padEnd(512), 0);
  note(own);
  const heartbeat = setInterval(() => attempt(() => note(own)), HEARTBEAT_MS).unref();
  const others = fs
    .readdirSync(claims)
    .map((name) => join(claims, name))
    .filter((other) => other !== path)
    .flatMap(
      (other) => attempt(() => ({ path: other, claim: JSON.parse(fs.readFileSync(other, "utf8")) as Claim })) ?? [],
    );
  return {
    rival: others.find((other) => isAlive(other.claim, other.path, own.folder))?.claim,
    note,
    inherit(take) {
      for (const other of others) {
        if (other.claim.usd > 0) take(other.claim);
        fs.rmSync(other.path, { force: true });
      }
    },
    release() {
      clearInterval(heartbeat);
      // Dollars still in flight could not be recorded. The claim stays, as a dead one, for the next run to count.
      if (own.usd > 0) note(Object.assign(own, { started: "released" }));
      fs.closeSync(file);
      if (own.usd === 0) fs.rmSync(path, { force: true });
      attempt(() => fs.rmdirSync(claims));
    },
  };
}

/** With `waitsUntil`, it waits for another run to end, unless that signal fires.  */
export async function lockFolder(folder: string, waitsUntil?: AbortSignal): Promise<Lock> {
  // Two runs that start together see each other and both step back, so each tries again after a pause of its own.
  for (let tries = 1; ; tries++) {
    try {
      const lock = claimFolder(folder);
      if (!lock.rival) return lock;
      lock.release();
      waitsUntil?.throwIfAborted();
      if (tries >= 5 && !waitsUntil)
        throw new CrowdsError(
          `Another run is at work in ${folder} (process ${lock.rival.pid} on ${lock.rival.host}). Wait for it, or stop it. This run made no call.`,
        );
    } catch (error) {
      if (error instanceof CrowdsError) throw error;
      if (codeOf(error) !== "ENOENT" || !fs.existsSync(folder)) throw writeError(join(folder, "run.lock"), error);
    }
    await sleep(20 + 80 * Math.random());
  }
}
