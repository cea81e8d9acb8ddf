// One run of a chapter. It has a fresh Worker, so it starts from nothing, and ending the Worker stops any loop.
import { outputKey, type CellState, type Output, type Result, type Results, type Tables } from "./model.js";
import type { Shape } from "./names.js";
import { load } from "./shared.js";
import type { Job, Report } from "./worker.js";

/** Only the studies that the code names are loaded. `files` gives each study's file, by its path. */
export async function loadStudies(files: Record<string, string>, sources: string[]): Promise<Job["studies"]> {
  const code = sources.join("\n").replace(/['`/]/g, '"');
  const studies = Object.entries(files).map(async ([path, file]) => {
    const isNamed = code.includes(`"${path.split("/").at(-1)}"`);
    return [path, isNamed ? await load<string>(file) : undefined] as const;
  });
  return new Map(await Promise.all(studies));
}

export class Runner {
  /** Of the cells that it has reached. */
  readonly results: Results = {};
  shapes?: Shape;
  private worker?: Worker;
  private hasEnded = false;
  private cell = 0;
  private slots: Output[] = [];

  constructor(
    private readonly cells: CellState[],
    private readonly onProgress: () => void,
    /** Called once. `failure` is a fault of the page, and not of a cell. */
    private readonly onEnd: (failure?: string) => void,
  ) {}

  async start(files: Record<string, string>, tables: Tables): Promise<void> {
    const sources = this.cells.map(({ source }) => source);
    const published = this.cells.map((cell) => (cell.published?.outputs ?? []).map(outputKey));
    try {
      const [script, studies] = await Promise.all([load<string>("worker.js"), loadStudies(files, sources)]);
      if (this.hasEnded) return;
      const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      this.worker = new Worker(address);
      this.worker.addEventListener("message", () => URL.revokeObjectURL(address), { once: true });
      this.worker.onmessage = ({ data }: MessageEvent<Report>) => this.take(data);
      this.worker.onerror = (event) => {
        event.preventDefault();
        this.end(`The run broke off. ${event.message ?? ""}`);
      };
      this.worker.postMessage({ sources, published, studies, tables } satisfies Job);
    } catch (error) {
      this.end((error as Error).message);
    }
  }

  /** The cell that was running keeps what it had shown. */
  stop(): void {
    if (this.worker) this.keep({ kind: "unfinished" });
    this.end();
  }

  private end(failure?: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.worker?.terminate();
    this.onEnd(failure);
  }

  private keep(ending: Pick<Result, "kind" | "problem">): void {
    const cell = this.cells[this.cell];
    if (cell) this.results[cell.id] = { lineage: cell.lineage, outputs: this.slots.filter(Boolean), ...ending };
  }

  private take(report: Report): void {
    if (this.hasEnded) return;
    if ("shapes" in report) {
      this.shapes = report.shapes;
    } else if ("output" in report) {
      const { slot, output } = report;
      const before = this.slots[slot];
      this.slots[slot] = before && "text" in before && "text" in output ? { text: before.text + output.text } : output;
      this.keep({ kind: "unfinished" });
    } else {
      this.keep({ kind: "finished", problem: report.problem });
      this.slots = [];
      if (++this.cell === this.cells.length || report.problem) return this.end();
    }
    this.onProgress();
  }
}
