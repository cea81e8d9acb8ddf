// Counts a run's calls and dollars, and passes its warnings on to a listener.
import { counted, dollars, whole } from "../phrases.js";
import type { Listener } from "../terminal.js";
import type { Reply } from "./record/entries.js";

export class Progress {
  private readonly told = new Set<string>();
  private done = 0;
  private usd = 0;
  private shownAt = 0;

  /** How many calls are to be made, if that is known. */
  total?: number;

  constructor(private readonly listener: Listener) {}

  /** Tells the user something, unless this run has told them already. */
  readonly notify = (notice: string): void => {
    if (!this.told.has(notice)) this.listener.notice(notice);
    this.told.add(notice);
  };

  count(reply: Reply): void {
    this.usd += reply.usd ?? 0;
    if (reply.phase === "probe") return;
    this.done++;
    if (Date.now() - this.shownAt >= this.listener.everyMs) this.show(false);
  }

  close(): void {
    if (this.done > 0) this.show(true);
  }

  private show(isLast: boolean): void {
    const spent = this.usd > 0 ? `, ${dollars(this.usd)}` : "";
    const calls =
      this.total === undefined ? counted(this.done, "call") : `${whole(this.done)} of ${whole(this.total)} calls`;
    this.listener.progress(calls + spent, isLast);
    this.shownAt = Date.now();
  }
}
