// Lets a provider's calls through a few at a time, lowest rank first, and narrows under rate limits.

interface Waiter {
  rank: number;
  admit: () => void;
}

export class Gate {
  /** Sorted so that the next to go is last. */
  private readonly waiting: Waiter[] = [];
  private inside = 0;
  private width: number;
  private pausedUntil = 0;
  private isOpen = false;
  private timer?: NodeJS.Timeout;

  constructor(private readonly most: number) {
    this.width = most;
  }

  async through<T>(rank: number, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((admit) => {
      this.waiting.splice(this.placeFor(rank), 0, { rank, admit });
      this.admitSoon();
    });
    try {
      return await work();
    } finally {
      this.inside--;
      this.admitSoon();
    }
  }

  /** Halves the width, once for each burst of refusals, and holds every call back for a while. */
  narrow(pauseMs: number): void {
    if (Date.now() >= this.pausedUntil) this.width = Math.max(1, Math.min(this.width, this.inside) / 2);
    this.pausedUntil = Math.max(this.pausedUntil, Date.now() + pauseMs);
  }

  /** Gains one place for each two widths of replies. */
  widen(): void {
    this.width = Math.min(this.most, this.width + 0.5 / this.width);
  }

  /** Lets everyone through at once, to find that the run has stopped. */
  open(): void {
    this.isOpen = true;
    this.admit();
  }

  private placeFor(rank: number): number {
    let [low, high] = [0, this.waiting.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.waiting[middle]?.rank ?? 0) > rank) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Not at once: a reply may complete a round, and the next round's calls should be in line first. */
  private admitSoon(): void {
    setImmediate(() => this.admit());
  }

  private admit(): void {
    clearTimeout(this.timer);
    const pause = this.isOpen ? 0 : this.pausedUntil - Date.now();
    if (pause > 0 && this.waiting.length > 0) this.timer = setTimeout(() => this.admit(), pause);
    while (pause <= 0 && this.waiting.length > 0 && (this.isOpen || this.inside + 1 <= this.width)) {
      this.inside++;
      this.waiting.pop()?.admit();
    }
  }
}
