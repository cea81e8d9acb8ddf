// Keeps the reader's work in the browser. Every read looks at the storage, so two tabs work on one copy.
import { arranged, hasEdits, type Published, type Results, type Tables, type Work } from "./model.js";
import { EDITS_KEY, stored } from "./shared.js";

/** All of a site's pages share about five million characters, and their code must always fit. */
const MOST_CHARACTERS = 400_000;

/** A value that the storage doesn't take lasts until the page is left. */
class Kept<T> {
  isSaved = true;
  private json: string | null = null;
  private value: T | undefined;

  constructor(
    private readonly key: string,
    private readonly most = Infinity,
  ) {}

  get(): T | undefined {
    const json = stored((storage) => storage.getItem(this.key));
    if (json !== this.json) this.value = json === null ? undefined : (JSON.parse(json) as T);
    this.json = json;
    return this.value;
  }

  set(value: T | undefined): void {
    const json = value === undefined ? undefined : JSON.stringify(value);
    const write = (storage: Storage): boolean => {
      if (json === undefined || json.length > this.most) storage.removeItem(this.key);
      else storage.setItem(this.key, json);
      return true;
    };
    this.isSaved = stored(write) ?? false;
    this.json = stored((storage) => storage.getItem(this.key));
    this.value = value;
  }
}

function isSame(one: Work, other: Work): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

export class Store {
  readonly results = new Kept<Results>(`crowds-results ${location.pathname}`, MOST_CHARACTERS);
  readonly tables = new Kept<Tables>(`crowds-tables ${location.pathname}`, MOST_CHARACTERS);
  private readonly current = new Kept<Work>(`${EDITS_KEY}work`);
  private readonly replaced = new Kept<Work[]>(`crowds-replaced ${location.pathname}`);

  constructor(private readonly chapter: Published) {
    // Release 0.1 kept each cell under a key of its own.
    for (const { id } of chapter.cells) {
      const source = stored((storage) => storage.getItem(EDITS_KEY + id));
      if (source !== null) this.edit(id, source);
      stored((storage) => storage.removeItem(EDITS_KEY + id));
    }
  }

  get work(): Work {
    return arranged(this.chapter, this.current.get() ?? []);
  }

  set work(work: Work) {
    const whole = arranged(this.chapter, work);
    this.current.set(hasEdits(whole) ? whole : undefined);
  }

  get isSaved(): boolean {
    return this.current.isSaved;
  }

  /** The versions that a reset, a removal or an opened file has replaced, the latest last. */
  get earlier(): Work[] {
    const { work } = this;
    return (this.replaced.get() ?? []).filter((one) => !isSame(one, work));
  }

  edit(id: string, source: string): void {
    this.work = this.work.map((cell) => (cell.id === id ? { id, source } : cell));
  }

  /** Makes a change that can be undone. */
  replace(work: Work): void {
    if (hasEdits(this.work)) this.replaced.set([...this.earlier, this.work]);
    this.work = work;
  }

  /** What it replaces goes to the far end of the earlier versions, so that undoing loses nothing either. */
  undo(): void {
    const { earlier, work } = this;
    this.replaced.set([...(hasEdits(work) ? [work] : []), ...earlier.slice(0, -1)]);
    this.work = earlier.at(-1) ?? work;
  }

  /** What a cell held before it was last reset. */
  beforeReset(id: string): string | undefined {
    return this.earlier.flat().findLast((cell) => cell.id === id && !!cell.source)?.source;
  }
}
