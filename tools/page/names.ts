// The names that the editor completes: the library's, from its declarations, and the fields of a run's values.

export interface Name {
  name: string;
  /** A function's parameters, or the type that has the field. */
  detail: string;
  help: string;
}

/** tools/scripts/names.js makes this, and the bundler puts it here. */
declare const LIBRARY_NAMES: { values: Name[]; types: string[]; fields: Name[] };

export const LIBRARY = LIBRARY_NAMES;

/** An object's fields, or the shape of a list's first item. */
export interface Shape {
  fields?: Map<string, Shape>;
  item?: Shape;
}

const DEEPEST = 5;
const MOST_FIELDS = 60;

export function shapeOf(value: unknown, depth = 0): Shape {
  if (typeof value !== "object" || value === null || depth > DEEPEST) return {};
  if (Array.isArray(value)) return { item: shapeOf(value[0], depth + 1) };
  const own = Object.entries(Object.getOwnPropertyDescriptors(value)).slice(0, depth === 0 ? undefined : MOST_FIELDS);
  return { fields: new Map(own.map(([name, field]) => [name, shapeOf(field.value, depth + 1)])) };
}
