// Shows how far a run is: in place in a notebook or a terminal, and a line now and then in a log.
import { randomUUID } from "node:crypto";
import type { Mind } from "../debate/design.js";
import { display, inKernel } from "../jupyter/display.js";
import { dollars, whole } from "../phrases.js";
import type { Reply } from "../study/entries.js";
import { FLAGS, flagsOf } from "../study/flags.js";
import { tell } from "../terminal.js";

export class Progress {
  private readonly displayId = inKernel() ? randomUUID() : undefined;
  private readonly everyMs = this.displayId || process.stderr.isTTY ? 500 : 10_000;
  private readonly told = new Set<string>();
  private done = 0;
  private usd = 0;
  private shownAt = 0;

  constructor(private readonly total: number) {}

  /** Says a thing once. */
  tell(notice: string): void {
    if (!this.told.has(notice)) tell(notice);
    this.told.add(notice);
  }

  count(reply: Reply, mind: Mind): void {
    this.usd += reply.usd ?? 0;
    if (reply.phase === "probe") return;
    for (const flag of flagsOf(reply, mind))
      this.tell(`Warning: a reply of ${mind.model} in crowd ${reply.crowd} ${FLAGS[flag]}.`);
    this.done++;
    if (Date.now() - this.shownAt >= this.everyMs) this.show(false);
  }

  close(): void {
    if (this.done > 0) this.show(true);
  }

  private show(isLast: boolean): void {
    const line = `${whole(this.done)} of ${whole(this.total)} calls${this.usd > 0 ? `, ${dollars(this.usd)}` : ""}`;
    if (this.displayId) display({ "text/plain": line }, this.displayId, this.shownAt > 0);
    else if (process.stderr.isTTY && !isLast) process.stderr.write(`\r\x1b[K${line}`);
    else tell(line);
    this.shownAt = Date.now();
  }
}
