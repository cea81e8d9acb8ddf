// A provider caches a long prefix only after it has served it. So a calibration's calls go one at a time, until two
// different requests have finished: some providers miss on both of the first two.

export class WarmUp {
  private readonly finished = new Set<string>();
  private busy?: Promise<unknown>;

  async run<T>(request: string, work: () => Promise<T>): Promise<T> {
    while (this.finished.size < 2 && this.busy) await this.busy;
    if (this.finished.size >= 2) return work();
    const result = work();
    this.busy = result
      .then(
        () => this.finished.add(request),
        () => undefined,
      )
      .finally(() => (this.busy = undefined));
    return result;
  }
}
