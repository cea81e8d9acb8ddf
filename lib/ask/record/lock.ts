// Lets one process at a time make calls in a folder. Each process writes a claim in run.lock/ and only then looks for
// other claims, so two can never both go ahead. A claim also holds the dollars in flight, so that the next run can
// count what a killed one may have spent.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, CrowdsError } from "../../errors.js";
import { writeError } from "./writer.js";

const HEARTBEAT_MS = 5000;
/** A process that we can't look up, such as one on another machine, is taken for dead after this long. */
const SILENCE_MS = 30_000;
/** A waiting process rewrites its claim many times a second. If it stops doing so, it loses its place in line. */
const WAITER_SILENCE_MS = 1000;
/** Two runs that start together both step back, so a run that won't wait still tries for this long. */
const PATIENCE_MS = 300;

/** The calls that are in flight, and the most that they can cost. */
export interface InFlight {
  calls: number;
  usd: number;
}

interface LockClaim extends InFlight {
  pid: number;
  host: string;
  started?: string;
  /** The folder's inode. If a folder is copied, the claim in the copy still belongs to the original. */
  folder: number;
  /** When the claim was made. Processes that wait are served in this order. */
  since: number;
  isWaiting?: boolean;
  /** Its process has let go, and left the claim only so that its dollars are counted. */
  isReleased?: boolean;
}

interface OtherClaim extends LockClaim {
  path: string;
  silentMs: number;
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** On Linux, a process's start time, which tells it from a later process with the same id. A zombie has ended. */
function startOf(pid: number): string | undefined {
  const fields = attempt(() => fs.readFileSync(`/proc/${pid}/stat`, "utf8"))
    ?.replace(/^.*\) /s, "")
    .split(" ");
  return fields?.[0] === "Z" ? "ended" : fields?.[19];
}

const THIS_PROCESS = { pid: process.pid, host: hostname(), started: startOf(process.pid) };

export class Lock {
  private readonly directory: string;
  private readonly path: string;
  private readonly claim: LockClaim;
  private readonly descriptor: number;
  private readonly heartbeat: NodeJS.Timeout;

  private constructor(
    folder: string,
    private readonly takesTurns: boolean,
  ) {
    this.directory = join(folder, "run.lock");
    this.path = join(this.directory, `${randomUUID()}.json`);
    fs.mkdirSync(this.directory, { recursive: true });
    this.claim = { ...THIS_PROCESS, folder: fs.statSync(folder).ino, since: Date.now(), calls: 0, usd: 0 };
    this.descriptor = fs.openSync(this.path, "wx");
    this.update({});
    this.heartbeat = setInterval(() => attempt(() => this.update({})), HEARTBEAT_MS).unref();
  }

  /** Refuses if another process has the lock. With `waitsUntil`, it waits for its turn, unless that signal fires. */
  static async acquire(folder: string, waitsUntil?: AbortSignal): Promise<Lock> {
    let lock: Lock | undefined;
    for (let tries = 1; ; tries++) {
      try {
        if (lock) lock.update({ isWaiting: false });
        else lock = new Lock(folder, waitsUntil !== undefined);
        const rival = lock.rival();
        if (!rival) return lock;
        lock.update({ isWaiting: true });
        waitsUntil?.throwIfAborted();
        if (!waitsUntil && tries >= 5 && Date.now() - lock.claim.since > PATIENCE_MS)
          throw new CrowdsError(
            `Another run is at work in ${folder} (process ${rival.pid} on ${rival.host}). Wait for it, or stop it. This run made no call.`,
          );
      } catch (error) {
        lock?.release();
        lock = undefined;
        if (error instanceof CrowdsError) throw error;
        // A process that has just let go may have removed run.lock/ as we were making our claim.
        if (codeOf(error) !== "ENOENT" || !fs.existsSync(folder)) throw writeError(join(folder, "run.lock"), error);
      }
      await sleep(Math.random() * Math.min(100, 4 * tries));
    }
  }

  /** Rewrites the claim in place, always at the same length, so that a full disk can't stop it. */
  update(change: Partial<LockClaim>): void {
    fs.writeSync(this.descriptor, JSON.stringify(Object.assign(this.claim, change)).padEnd(512), 0);
  }

  /** Whether another process is waiting for this lock. */
  isWanted(): boolean {
    return this.others().some((other) => other.silentMs < WAITER_SILENCE_MS && this.isAlive(other));
  }

  /** Tells `count` what each dead process had in flight, and then removes its claim. */
  clearDeadClaims(count: (inFlight: InFlight) => void): void {
    for (const dead of this.others().filter((other) => !this.isAlive(other))) {
      if (dead.usd > 0) count(dead);
      fs.rmSync(dead.path, { force: true });
    }
  }

  release(): void {
    clearInterval(this.heartbeat);
    // Dollars that are still in flight could not be recorded. So the claim stays, marked as dead, for the next run to count.
    if (this.claim.usd > 0) this.update({ isReleased: true });
    else attempt(() => fs.unlinkSync(this.path));
    fs.closeSync(this.descriptor);
    // Whoever takes turns will soon be back, and removing the directory would take longer than the rest of its call.
    if (!this.takesTurns) attempt(() => fs.rmdirSync(this.directory));
  }

  /** A live process that has the lock, or has waited for it longer than we have. */
  private rival(): LockClaim | undefined {
    const isAhead = ({ isWaiting, since, silentMs }: OtherClaim): boolean =>
      !isWaiting || (since < this.claim.since && silentMs < WAITER_SILENCE_MS);
    return this.others().find((other) => isAhead(other) && this.isAlive(other));
  }

  private others(): OtherClaim[] {
    const read = (path: string): OtherClaim => ({
      ...(JSON.parse(fs.readFileSync(path, "utf8")) as LockClaim),
      path,
      silentMs: Date.now() - fs.statSync(path).mtimeMs,
    });
    return fs
      .readdirSync(this.directory)
      .map((name) => join(this.directory, name))
      .flatMap((path) => (path !== this.path && attempt(() => read(path))) || []);
  }

  private isAlive({ host, pid, folder, started, silentMs, isReleased }: OtherClaim): boolean {
    if (isReleased) return false;
    const isBeating = silentMs < SILENCE_MS;
    if (host !== THIS_PROCESS.host) return isBeating;
    try {
      process.kill(pid, 0);
    } catch (error) {
      if (codeOf(error) !== "EPERM") return false;
    }
    return folder === this.claim.folder && started === startOf(pid) && (started !== undefined || isBeating);
  }
}
