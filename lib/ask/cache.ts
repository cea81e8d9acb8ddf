// The cache on disk, which studies and `model(…).ask` both use. It is a folder with one file, record.jsonl.
// A reply that is in the record is returned at once. Any other call takes the folder's lock, and goes to an Asker.
import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { CrowdsError } from "../errors.js";
import { texts } from "../lists.js";
import { firstFew } from "../phrases.js";
import type { Listener } from "../terminal.js";
import { Asker } from "./asker.js";
import type { Job } from "./job.js";
import { emptyChain, readChain, type Chain } from "./record/chain.js";
import type { Reply } from "./record/entries.js";
import type { CallRecord } from "./record/record.js";
import { sealProblem } from "./record/seal.js";
import { isSameFile, RECORD, RESCUED } from "./record/writer.js";

interface CacheOptions<R> {
  newRecord: () => R;
  /** Gives whoever is to be told of progress and warnings. */
  listener: () => Listener;
  /** Take turns with other processes. Otherwise the cache refuses to make calls while another process is making some. */
  takesTurns?: boolean;
}

/** One holding of the lock, which all calls that overlap in time share. */
interface LockTurn {
  opening: Promise<Asker>;
  asker?: Asker;
  users: number;
}

export interface CachedReply {
  reply: Reply;
  /** False only for the one caller on whose behalf a call was made. */
  cached: boolean;
}

export class ReplyCache<R extends CallRecord = CallRecord> {
  private chain: Chain<R>;
  private turn?: LockTurn;
  /** While this process has the lock, nobody else can add to the record. */
  private hasLock = false;
  private readonly handedOut = new WeakSet<Reply>();

  constructor(
    readonly folder: string,
    private readonly options: CacheOptions<R>,
  ) {
    this.chain = emptyChain(options.newRecord());
  }

  /**
   * The cached call. `find` looks for the reply in the record. If it is not there, `makeJob` says what to send,
   * or throws if no call may be made.
   */
  async ask(find: (record: R) => Reply | undefined, makeJob: () => Job): Promise<CachedReply> {
    const known = find(this.read());
    if (known) return { reply: known, cached: true };
    const job = makeJob();
    return this.withLock(async (asker) => {
      // Another process may have made this very call while we waited for the lock.
      const found = find(this.chain.record);
      const reply = found ?? (await asker.ask(job));
      const cached = found !== undefined || this.handedOut.has(reply);
      this.handedOut.add(reply);
      return { reply, cached };
    });
  }

  /** Does some work while this process has the lock. A study takes it once, for its whole run. */
  async withLock<T>(work: (asker: Asker) => Promise<T>): Promise<T> {
    // If another process is waiting, the calls that have started keep this turn, and new ones queue behind that process.
    if (this.options.takesTurns && this.turn?.asker?.lock.isWanted()) this.turn = undefined;
    const turn = (this.turn ??= { opening: this.openAsker(), users: 0 });
    turn.users++;
    try {
      turn.asker = await turn.opening;
      return await work(turn.asker);
    } finally {
      if (--turn.users === 0) {
        if (this.turn === turn) this.turn = undefined;
        await turn.asker?.close().finally(() => (this.hasLock = false));
      }
    }
  }

  /** The record, with whatever any process has added. It refuses a record that was changed after it was written. */
  read(): R {
    if (this.hasLock) return this.chain.record;
    if (existsSync(join(this.folder, RESCUED)))
      throw new CrowdsError(
        `${join(this.folder, RECORD)} was replaced during a run, and that run's own record was saved as ${RESCUED}. ` +
          `To go on with it, rename it to ${RECORD}. Otherwise move it out of the folder.`,
      );
    const { record, problems } = this.inspect();
    if (problems.length === 0) return record;
    throw new CrowdsError(
      `The record was changed after it was written, and is left as it is:\n${firstFew(problems)}\n` +
        `Restore it from a copy, or with \`git restore ${RECORD}\`. Where only its layout changed, put each entry back ` +
        `on a line of its own, in UTF-8: jq -c 'arrays[], objects' ${RECORD} > mended.jsonl`,
    );
  }

  /** The record as it stands, and every sign that it was changed after it was written. */
  inspect(): { record: R; problems: string[] } {
    const path = join(this.folder, RECORD);
    const file = statSync(path, { throwIfNoEntry: false });
    const before = this.chain.file;
    if (!isSameFile(file, before)) {
      // A file that has only grown is read from where we left off. Any other is read from its start.
      const hasGrown = file && file.ino === before?.ino && file.size > before.size;
      if (hasGrown) this.readOn(path, file);
      if (!hasGrown || this.chain.problems.length > 0) {
        this.chain = emptyChain(this.options.newRecord());
        if (file) this.readOn(path, file);
      }
    }
    const { record, problems } = this.chain;
    return { record, problems: [...problems, ...texts(sealProblem(this.folder, record))] };
  }

  private readOn(path: string, file: NonNullable<Chain["file"]>): void {
    const bytes = Buffer.alloc(file.size - this.chain.size);
    const descriptor = openSync(path, "r");
    readSync(descriptor, bytes, 0, bytes.length, this.chain.size);
    closeSync(descriptor);
    readChain(path, bytes, this.chain);
    this.chain.file = file;
  }

  private openAsker(): Promise<Asker> {
    const { listener, takesTurns } = this.options;
    return Asker.open(this.folder, listener(), takesTurns, () => {
      this.read();
      return this.chain;
    }).then((asker) => {
      this.hasLock = true;
      return asker;
    });
  }
}
