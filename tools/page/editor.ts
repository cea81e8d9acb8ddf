// Makes a page a live notebook. Each action changes the stored work or its results, and then the page is shown anew.
import { sha256 } from "../../lib/hash.js";
import { html, type Html } from "../../lib/show/html.js";
import { cellFrame } from "../../lib/show/outputs.js";
import { pointed } from "../cells/point.js";
import type { PageData } from "../site/chapter.js";
import { CellView, enable, fill, made, partOf } from "./cell.js";
import { fromNotebook, toNotebook } from "./ipynb.js";
import { summaryOf } from "./marks.js";
import { hasEdits, mentions, statesOf, type CellState, type Published, type Result } from "./model.js";
import type { Shape } from "./names.js";
import { loadStudies, Runner } from "./runner.js";
import { load } from "./shared.js";
import { Store } from "./store.js";

export interface Editor {
  refresh(): void;
  press(button: HTMLElement): void;
  /** `input` is the name of the input by which the file was picked. */
  pick(input: string, file: File): Promise<void>;
}

const NOT_SAVED = "This browser can't keep your work. Download the notebook before you leave the page.";

const page = JSON.parse(partOf(document.body, "#page-data").textContent ?? "") as PageData;
const bar = partOf(document.body, ".work");
const views = new Map<string, CellView>();
const chapter: Published = {
  edition: page.edition,
  cells: page.notebook.cells.flatMap(({ key, source, outputs = [] }) =>
    key ? { id: key, source, outputs: outputs.map((output) => ({ key: output })) } : [],
  ),
};
const store = new Store(chapter);
/** It stands under the cell that was run last. */
const summary = made(html`<p class="summary code"></p>`);

let runner: Runner | undefined;
let shapes: Shape | undefined;
/** What the last action has to say. */
let notice = "";
let frame = 0;

function states(): CellState[] {
  return statesOf(chapter, store.work, { ...store.results.get(), ...runner?.results }, store.tables.get() ?? {});
}

function stateOf(id: string): CellState {
  return states().find((state) => state.id === id) as CellState;
}

function viewOf(id: string): CellView {
  const known = views.get(id);
  if (known) return known;
  const published = [...document.querySelectorAll<HTMLElement>("main > .cell")].find((one) => one.dataset.key === id);
  const view = new CellView(published ?? made(cellFrame({ key: id, code: html`<pre class="source"></pre>` })), {
    onEdit: (source) => change(() => store.edit(id, source)),
    onRun: () => change(() => run(id)),
    known() {
      const above = states().slice(0, stateOf(id).number - 1);
      return { above: above.map(({ source }) => source).join("\n"), shapes };
    },
  });
  views.set(id, view);
  return view;
}

function showCells(all: CellState[]): void {
  for (const [id, view] of views) {
    if (all.some((state) => state.id === id)) continue;
    view.element.remove();
    views.delete(id);
  }
  let above: Element | undefined;
  for (const state of all) {
    const view = viewOf(state.id);
    if (!state.published && above?.nextElementSibling !== view.element) above?.after(view.element);
    const isReset = state.source === (state.published?.source ?? "");
    view.show(state, runner !== undefined, isReset && store.beforeReset(state.id) !== undefined);
    above = view.element;
  }
}

function barWords(all: CellState[]): Html {
  if (runner) return html`Running the chapter…`;
  return html`${!store.isSaved && NOT_SAVED} ${notice || summaryOf(all)}`;
}

/** Whatever grows or shrinks above it, the button or the editor in use stays where it is on the screen. */
function refresh(): void {
  const anchor = document.activeElement?.closest("button, .cm-editor");
  const top = anchor?.getBoundingClientRect().top ?? NaN;
  const all = states();
  showCells(all);
  document.body.classList.toggle("worked", hasEdits(store.work) || store.earlier.length > 0 || notice !== "");
  enable(bar, "stop", runner !== undefined);
  enable(bar, "undoChapter", store.earlier.length > 0);
  fill(partOf(bar, ".status"), barWords(all));
  fill(summary, runner ? html`` : barWords(all));
  if (anchor?.isConnected && top >= 0 && top < innerHeight) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

function change(act: () => void): void {
  notice = "";
  act();
  refresh();
}

/** The chapter runs from the top, so that no cell leans on what an earlier run left behind. */
function run(id?: string): void {
  runner?.stop();
  if (id !== undefined) partOf(viewOf(id).element, ".outputs").before(summary);
  const cells = states();
  const onProgress = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(refresh);
  };
  const started: Runner = new Runner(cells, onProgress, (failure = "") => {
    // What an earlier run gave further down may rest on other random numbers, so it is stale.
    const earlier = store.results.get() ?? {};
    const results = cells.flatMap(({ id }): [string, Result][] => {
      const result = started.results[id] ?? (earlier[id] && { ...earlier[id], lineage: "" });
      return result ? [[id, result]] : [];
    });
    if (Object.keys(started.results).length > 0) store.results.set(Object.fromEntries(results));
    shapes = started.shapes ?? shapes;
    runner = undefined;
    notice = failure;
    refresh();
  });
  runner = started;
  void started.start(page.files, store.tables.get() ?? {});
}

function edit(id: string, line?: number): void {
  refresh();
  viewOf(id).open(stateOf(id)).focus(line);
  // Fetched while the reader types. A failure is told at the first run.
  const sources = states().map(({ source }) => source);
  void Promise.allSettled([load("worker.js"), loadStudies(page.files, sources)]);
}

function reset(id: string, source = stateOf(id).published?.source ?? ""): void {
  runner?.stop();
  if (source !== stateOf(id).source) store.replace(store.work.map((cell) => (cell.id === id ? { id, source } : cell)));
}

function download(): void {
  refresh();
  const text = toNotebook(page, states(), (id) => viewOf(id).element);
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
  Object.assign(document.createElement("a"), { href, download: page.name }).click();
}

/** By a button's action. Those in a cell are given its id. */
const ACTIONS: Record<string, (id: string) => void> = {
  edit,
  run,
  reset,
  stop: () => runner?.stop(),
  undo: (id) => store.edit(id, store.beforeReset(id) ?? stateOf(id).source),
  add(id) {
    const added = { id: `added-${Math.random().toString(36).slice(2)}`, source: "" };
    store.work = store.work.toSpliced(stateOf(id).number, 0, added);
    edit(added.id);
  },
  remove(id) {
    partOf(viewOf(id).element.previousElementSibling ?? bar, '[data-action="add"]').focus();
    store.replace(store.work.filter((cell) => cell.id !== id));
    notice = 'The cell is removed. "Undo", beside "Reset the chapter", brings it back.';
  },
  runChapter: () => run(),
  resetChapter() {
    runner?.stop();
    store.replace([]);
  },
  undoChapter: () => store.undo(),
  download,
};

function openNotebook(name: string, text: string): void {
  const { work, outputs } = fromNotebook(page, name, text);
  runner?.stop();
  store.replace(work);
  const results = states().map(({ id, lineage }): [string, Result] => [
    id,
    { lineage, outputs: outputs.get(id) ?? [], kind: "opened" },
  ]);
  store.results.set(Object.fromEntries(results));
  notice = `Opened ${name}. Its code has not run. Read it, and then press "Run the chapter".`;
}

/** Where the chapter can take a table, its first cell is pointed at this one. */
function openTable(name: string, text: string): void {
  const isUnrun = states().some(({ standing }) => standing === "opened");
  store.tables.set({ ...store.tables.get(), [name]: { text, hash: sha256(text) } });
  const isNamed = (): boolean => states().some(({ source }) => mentions(source, `"${name}"`));
  const choosing = page.notebook.cells.find(({ metadata }) => metadata.tags?.includes("parameters"))?.key;
  if (!isNamed() && choosing && chapter.cells.some(({ source }) => /\breadVotes\b/.test(source)))
    reset(choosing, pointed(stateOf(choosing).source, [{ name, path: name, isTable: true }]));
  if (isNamed() && !isUnrun) run();
  else notice = `A cell can now read it: readVotes(${JSON.stringify(name)})`;
}

/** Unlike `file.text()`, this knows UTF-16 by its byte-order mark. */
function textIn(file: File): Promise<string> {
  return new Promise((read, failed) => {
    const reader = new FileReader();
    reader.onload = () => read((reader.result as string).replace(/\r\n?/g, "\n"));
    reader.onerror = () => failed(new Error(`Can't read ${file.name}.`));
    reader.readAsText(file);
  });
}

// A link to a line shows the code, wherever that is hidden.
addEventListener("click", (event) => {
  const { cell, line } = (event.target as Element).closest<HTMLElement>("a[data-cell]")?.dataset ?? {};
  const state = states()[Number(cell) - 1];
  if (!state || !(line || state.problem)) return;
  event.preventDefault();
  (partOf(document.body, "#show-code") as HTMLInputElement).checked = true;
  edit(state.id, Number(line) || state.problem?.places[0]?.line);
  refresh();
});

crowdsLoaded("editor.js", {
  refresh,
  press(button) {
    const id = button.closest<HTMLElement>(".cell")?.dataset.key ?? "";
    change(() => ACTIONS[button.dataset.action ?? ""]?.(id));
  },
  async pick(input, file) {
    const text = await textIn(file);
    change(() => {
      try {
        (input === "notebook" ? openNotebook : openTable)(file.name, text);
      } catch (error) {
        notice = (error as Error).message;
      }
    });
  },
} satisfies Editor);
