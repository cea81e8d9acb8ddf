// Keeps the reader's work in the browser, where all tabs share one copy. Code and notes are small, and are saved at once.
// Outputs, tables and what Undo needs can be of any size, so they go in a database.
import { isSame } from "../../lib/hash.js";
import {
  arranged,
  hasEdits,
  undone,
  type Change,
  type Published,
  type Results,
  type Tables,
  type Work,
} from "./model.js";
import { EDITS_KEY, stored } from "./shared.js";

/** What goes with the cells. */
export interface Desk {
  results: Results;
  tables: Tables;
  /** The name of the notebook that was opened. */
  file?: string;
}

/** A change that replaced the desk too has the one from before it. */
type Step = Change & { desk?: Desk };

const STORE = "shelf";
const WORK = `${EDITS_KEY}work`;

function answerTo<T>(request: IDBRequest<T>): Promise<T | undefined> {
  return new Promise((answer) => {
    request.onsuccess = () => answer(request.result);
    request.onerror = () => answer(undefined);
  });
}

let database: IDBDatabase | undefined;
const opening = stored(() => indexedDB.open("crowds"));
if (opening) opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
const opened = opening && answerTo(opening).then((result) => (database = result));

/** A value in the database. A stamp in the storage tells other tabs that it has changed. */
class Shelved<T> {
  isSaved = true;
  private stamp?: string | null;
  private loading?: Promise<void>;

  constructor(
    private readonly key: string,
    public value: T,
  ) {}

  async load(): Promise<void> {
    const stamp = stored((storage) => storage.getItem(this.key));
    if (stamp !== this.stamp) this.loading = this.read();
    this.stamp = stamp;
    await this.loading;
  }

  set(value: T): void {
    this.value = value;
    const writing = database?.transaction(STORE, "readwrite");
    this.isSaved = !!writing;
    if (!writing) return;
    writing.objectStore(STORE).put(value, this.key);
    writing.onabort = () => (this.isSaved = false);
    writing.oncomplete = () => stored((storage) => storage.setItem(this.key, (this.stamp = String(Math.random()))));
    writing.commit();
  }

  private async read(): Promise<void> {
    const before = this.value;
    const reading = (await opened)?.transaction(STORE).objectStore(STORE).get(this.key);
    const found = reading && ((await answerTo(reading)) as T | undefined);
    if (found && this.value === before) this.value = found;
  }
}

export class Store {
  private readonly shelved = new Shelved<Desk>(`crowds-results ${location.pathname}`, { results: {}, tables: {} });
  private readonly steps = new Shelved<Step[]>(`crowds-replaced ${location.pathname}`, []);
  /** Work that the storage didn't take. It lasts until the page is left. */
  private unsaved?: Work;

  constructor(private readonly chapter: Published) {}

  async load(): Promise<void> {
    await Promise.all([this.shelved.load(), this.steps.load()]);
  }

  get work(): Work {
    const kept = JSON.parse(stored((storage) => storage.getItem(WORK)) ?? "[]") as Work;
    return arranged(this.chapter, this.unsaved ?? kept);
  }

  set work(work: Work) {
    const whole = arranged(this.chapter, work);
    const write = (storage: Storage): void =>
      hasEdits(whole) ? storage.setItem(WORK, JSON.stringify(whole)) : storage.removeItem(WORK);
    this.unsaved = stored(write) === null ? whole : undefined;
  }

  get desk(): Desk {
    return this.shelved.value;
  }

  put(change: Partial<Desk>): void {
    this.shelved.set({ ...this.desk, ...change });
  }

  get isSaved(): boolean {
    return !this.unsaved && this.shelved.isSaved;
  }

  /** The resets, removals and opened files that Undo can take back, the latest last. */
  get earlier(): Step[] {
    const { work, desk } = this;
    const isOfAnotherFile = (step: Step): boolean => !!step.desk && step.desk.file !== desk.file;
    return this.steps.value.filter((step) => isOfAnotherFile(step) || !isSame(undone(work, step), work));
  }

  edit(id: string, source: string): void {
    this.work = this.work.map((cell) => (cell.id === id ? { ...cell, source } : cell));
  }

  /** Makes a change that can be undone. */
  replace(work: Work, desk?: Desk): void {
    const [before, after] = [this.work, arranged(this.chapter, work)];
    const isIn = (cells: Work, cell: Work[number]): boolean => cells.some((one) => isSame(one, cell));
    const ids = [...before, ...after].filter((cell) => !isIn(before, cell) || !isIn(after, cell)).map(({ id }) => id);
    this.steps.set([...this.earlier, { before, ids, desk: desk && this.desk }]);
    this.work = after;
    if (desk) this.shelved.set(desk);
  }

  /** What it replaces goes to the far end of the earlier steps, so that undoing loses nothing either. */
  undo(): void {
    const { earlier, work } = this;
    const step = earlier.pop();
    if (!step) return;
    const isLost = hasEdits(work.filter(({ id }) => step.ids.includes(id)));
    this.steps.set(isLost ? [{ before: work, ids: step.ids, desk: step.desk && this.desk }, ...earlier] : earlier);
    this.work = undone(work, step);
    if (step.desk) this.shelved.set(step.desk);
  }

  /** What a cell held before it was last reset. An opened file's code is not brought into another's. */
  beforeReset(id: string): string | undefined {
    const step = this.steps.value.findLast(({ ids, desk }) => ids.includes(id) || desk?.file);
    return step?.desk?.file ? undefined : step?.before.find((cell) => cell.id === id)?.source;
  }
}
