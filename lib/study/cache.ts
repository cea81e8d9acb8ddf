// The folder in which `model(…).ask` keeps its replies.
import { closeSync, existsSync, mkdirSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { Asker } from "../ask/ask.js";
import type { Job } from "../ask/job.js";
import type { Listener } from "../ask/progress.js";
import { emptyChain, readChain, type Chain } from "../ask/record/chain.js";
import type { Reply } from "../ask/record/entries.js";
import { RECORD, requireWhole } from "../ask/writer.js";
import { CrowdsError } from "../errors.js";
import { listener } from "../show/display.js";

/** Picks one call's reply from a folder's replies, which are by `slotKey`. */
export type LookUp = (replies: ReadonlyMap<string, Reply>) => Reply | undefined;

/** A folder of lone calls. It stays open, so a hit needs no lock and reads no file. */
export class Cache {
  private chain: Chain = emptyChain();
  private file?: number;
  /** Calls that are out share one Asker, which closes with the last of them. */
  private shared?: { asker: Promise<Asker>; users: number };
  private closing: Promise<unknown> = Promise.resolve();
  private readonly handedOut = new WeakSet<Reply>();

  constructor(private readonly folder: string) {}

  /** Takes up what any process has added. A file that was replaced or cut is read afresh. */
  private read(): Chain {
    const path = join(this.folder, RECORD);
    const { ino, size = 0 } = statSync(path, { throwIfNoEntry: false }) ?? {};
    if (ino !== this.file || size < this.chain.size || this.chain.problems.length > 0) this.chain = emptyChain();
    this.file = ino;
    if (size === this.chain.size) return this.chain;
    const bytes = Buffer.alloc(size - this.chain.size);
    const file = openSync(path, "r");
    readSync(file, bytes, 0, bytes.length, this.chain.size);
    closeSync(file);
    return readChain(path, bytes, this.chain);
  }

  open(): void {
    if (existsSync(join(this.folder, "study.yaml")))
      throw new CrowdsError(`${this.folder} is a study's folder. Name another as the cache.`);
    if (!this.shared) requireWhole(this.folder, this.read());
  }

  find(lookUp: LookUp): Reply | undefined {
    const known = lookUp(this.chain.record.replies);
    if (this.shared || (known && existsSync(join(this.folder, RECORD)))) return known;
    return lookUp(requireWhole(this.folder, this.read()).record.replies);
  }

  /** `cached` is false only for the one caller on whose behalf a call was made. */
  async ask(job: Job, lookUp: LookUp): Promise<{ reply: Reply; cached: boolean }> {
    const shared = (this.shared ??= { asker: this.closing.then(() => this.lock()), users: 0 });
    shared.users++;
    try {
      const asker = await shared.asker;
      // Another process may have asked while this one waited for the lock.
      const found = this.find(lookUp);
      const reply = found ?? (await asker.ask(job));
      const cached = found !== undefined || this.handedOut.has(reply);
      this.handedOut.add(reply);
      return { reply, cached };
    } finally {
      if (--shared.users === 0) {
        this.shared = undefined;
        const closed = shared.asker.then(
          (asker) => asker.close(),
          () => undefined,
        );
        this.closing = closed.catch(() => undefined);
        await closed;
      }
    }
  }

  private async lock(): Promise<Asker> {
    mkdirSync(this.folder, { recursive: true });
    const quiet: Listener = { ...listener(), progress: () => undefined };
    const asker = await Asker.open(this.folder, {
      read: () => requireWhole(this.folder, this.read()),
      listener: quiet,
      waits: true,
    });
    this.file = statSync(join(this.folder, RECORD)).ino;
    return asker;
  }
}
