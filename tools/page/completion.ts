// What the editor offers as the reader types: the library's names, the chapter's own, and the fields of a row.
import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { LIBRARY, type Name, type Shape } from "./names.js";

/** What the editor knows of the chapter. */
export interface Known {
  /** The code of the cells above this one. */
  above: string;
  /** The chapter's variables, as the last run left them. */
  shapes?: Shape;
}

const LIST_METHODS = "at every filter find flatMap includes join length map reduce slice some toSorted".split(" ");
const LIBRARY_IMPORT = /import\s*\{[^}]*\}\s*from\s*"crowds-of-minds"/g;

function optionOf({ name, detail, help }: Name, type: string): Completion {
  return { label: name, detail, info: help || undefined, type };
}

/** The shape of a path such as `polls[0].votes`, or `polls.map((poll) => poll`, if the last run had it. */
function shapeAt(before: string, shapes?: Shape): Shape | undefined {
  const [path = ""] = /[\w$]+(?:\??\.[\w$]+|\[\d+\])*$/.exec(before) ?? [];
  const [first = "", ...steps] = path.match(/[\w$]+/g) ?? [];
  const callbacks = [...before.matchAll(/\.\w+\(\(?([\w$]+)\)?\s*=>/g)];
  const callback = callbacks.findLast(([, parameter]) => parameter === first);
  let shape = callback ? shapeAt(before.slice(0, callback.index), shapes)?.item : shapes?.fields?.get(first);
  for (const step of steps) shape = shape?.item && /^\d+$/.test(step) ? shape.item : shape?.fields?.get(step);
  return shape;
}

/** Where the value is not known, these are the fields of all the library's rows. */
function fieldsOf(shape?: Shape): Completion[] {
  const methods = LIST_METHODS.map((label) => ({ label, detail: "of a list", type: "method", boost: -1 }));
  if (shape?.item) return methods;
  if (!shape?.fields) return [...LIBRARY.fields.map((field) => optionOf(field, "property")), ...methods];
  return [...shape.fields.keys()].map((name) => {
    const help = LIBRARY.fields.find((field) => field.name === name)?.help ?? "";
    return optionOf({ name, detail: "", help }, "property");
  });
}

/** A name that no cell has imported comes with its import. */
function libraryNames(code: string, isInImport: boolean): Completion[] {
  const imported = new Set(code.match(LIBRARY_IMPORT)?.join().match(/\w+/g));
  return LIBRARY.values.map((value) => ({
    ...optionOf(value, "function"),
    apply(view, _, from, to) {
      const line = isInImport || imported.has(value.name) ? "" : `import { ${value.name} } from "crowds-of-minds";\n`;
      const changes = [
        { from: 0, insert: line },
        { from, to, insert: value.name },
      ];
      view.dispatch({ changes, selection: { anchor: from + line.length + value.name.length } });
    },
  }));
}

function chapterNames({ above, shapes }: Known): Completion[] {
  const declared = [...above.matchAll(/^(?:const|let|(?:async )?function) ([\w$]+)/gm)].map(([, name = ""]) => name);
  const names = new Set([...declared, ...(shapes?.fields?.keys() ?? [])]);
  for (const { name } of LIBRARY.values) names.delete(name);
  return [...names].map((label) => ({ label, type: "variable" }));
}

export function completions(context: CompletionContext, known: Known): CompletionResult | null {
  const { state, pos, explicit } = context;
  const from = context.matchBefore(/[\w$]*/)?.from ?? pos;
  const before = state.sliceDoc(0, from);
  const result = (options: Completion[]): CompletionResult => ({ from, options, validFor: /^[\w$]*$/ });
  const isInImport = /import\s*\{[^}]*$/.test(before);
  const token = syntaxTree(state).resolveInner(pos, -1).name;
  if (/String|Comment|Number|VariableDefinition/.test(token) && !isInImport) return null;
  if (/[^.]\.$/.test(before)) return result(fieldsOf(shapeAt(before.replace(/\??\.$/, ""), known.shapes)));
  if (from === pos && !explicit) return null;
  const [, list] = /^(.*)\.\w+\(\(\{[\w\s,]*$/s.exec(before) ?? [];
  if (list !== undefined) return result(fieldsOf(shapeAt(list, known.shapes)?.item));
  return result([...libraryNames(known.above + state.sliceDoc(), isInImport), ...chapterNames(known)]);
}
