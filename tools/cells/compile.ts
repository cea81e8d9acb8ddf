// Turns a cell into the body of a function. Types are stripped, and every line keeps its number.
// A cell's declarations become assignments, so that all the cells of a notebook share one variable for each name.
import { parse, tokTypes, type AnyNode, type ImportDeclaration, type Pattern, type Token } from "acorn";
import { transform } from "sucrase";

export interface Statement {
  line: number;
  /** The names that it declares. */
  names: string[];
  isConstant: boolean;
  /** For `name = …`, `name += …` and `name++`: that name. */
  assigns?: string;
}

export interface Compiled {
  /** The functions that it declares, which can be called above their lines, and then the rest. They talk to `$cell`. */
  parts: string[];
  /** The modules that its import statements name. */
  imports: string[];
  statements: Statement[];
  /** Every name that the code uses, outside its strings and comments. */
  words: Set<string>;
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

function namesIn(pattern: Pattern | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ArrayPattern":
      return pattern.elements.flatMap(namesIn);
    case "ObjectPattern":
      return pattern.properties.flatMap((one) => namesIn(one.type === "Property" ? one.value : one));
    case "AssignmentPattern":
      return namesIn(pattern.left);
    case "RestElement":
      return namesIn(pattern.argument);
    default:
      return [];
  }
}

function declaredBy(node: AnyNode): string[] {
  if (node.type === "VariableDeclaration") return node.declarations.flatMap(({ id }) => namesIn(id));
  if (node.type === "ImportDeclaration") return node.specifiers.map(({ local }) => local.name);
  return node.type === "FunctionDeclaration" || node.type === "ClassDeclaration" ? namesIn(node.id) : [];
}

function assignedBy(node: AnyNode): string | undefined {
  if (node.type === "ExpressionStatement") return assignedBy(node.expression);
  if (node.type === "AssignmentExpression") return namesIn(node.left)[0];
  return node.type === "UpdateExpression" && node.argument.type === "Identifier" ? node.argument.name : undefined;
}

function importing({ specifiers, source }: ImportDeclaration): string {
  const from = JSON.stringify(source.value);
  const assignments = specifiers.map((one) => {
    if (one.type === "ImportNamespaceSpecifier") return `${one.local.name} = $cell.require(${from});`;
    const imported = one.type === "ImportSpecifier" ? one.imported : { name: "default" };
    const member = "name" in imported ? imported.name : imported.value;
    return `${one.local.name} = $cell.require(${from}, ${JSON.stringify(member)});`;
  });
  return assignments.join("") || `$cell.require(${from});`;
}

function replacing(start: number, end: number, text: string): Edit {
  return { start, end, text };
}

export function inserting(position: number, text: string): Edit {
  return { start: position, end: position, text };
}

function editsOf(node: AnyNode, isLast: boolean): Edit[] {
  switch (node.type) {
    case "ImportDeclaration":
      return [replacing(node.start, node.end, importing(node))];
    case "ExportNamedDeclaration":
      return [replacing(node.start, node.end, "")];
    case "VariableDeclaration":
      return [
        replacing(node.start, node.start + node.kind.length, "("),
        ...node.declarations.flatMap(({ init, end }) => (init ? [] : inserting(end, " = undefined"))),
        inserting(node.declarations.at(-1)?.end ?? node.end, ")"),
      ];
    case "FunctionDeclaration":
      return [replacing(node.start, node.end, "")];
    case "ClassDeclaration":
      return [inserting(node.start, `${node.id?.name} = `)];
    case "ExpressionStatement":
      return isLast ? [inserting(node.start, "$cell.value = ")] : [];
    default:
      return [];
  }
}

export function edited(code: string, edits: Edit[]): string {
  let done = "";
  let from = 0;
  for (const { start, end, text } of edits.toSorted((one, other) => one.start - other.start)) {
    const lineBreaks = code.slice(start, end).replace(/[^\n]/g, "");
    done += code.slice(from, start) + text + lineBreaks;
    from = end;
  }
  return done + code.slice(from);
}

/** `import(…)` goes the way of any other import. */
function withDynamicImports(code: string): string {
  const tokens: Token[] = [];
  parse(code, { ecmaVersion: "latest", sourceType: "module", onToken: tokens });
  const isCall = (index: number): boolean =>
    tokens[index]?.type === tokTypes._import &&
    tokens[index + 1]?.type === tokTypes.parenL &&
    tokens[index - 1]?.type !== tokTypes.dot;
  const edits = tokens.flatMap(({ start }, index) => (isCall(index) ? inserting(start, "$cell.") : []));
  return edited(code, edits);
}

/** Where the cell can't be read, it throws a SyntaxError whose `loc` gives the line. */
export function compiled(source: string): Compiled {
  const options = { disableESTransforms: true, keepUnusedImports: true };
  const code = withDynamicImports(transform(source, { transforms: ["typescript"], ...options }).code);
  const tokens: Token[] = [];
  const program = parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true, onToken: tokens });
  const nodes = program.body.filter(({ type }) => type !== "EmptyStatement");
  const statements: Statement[] = [];
  const edits: Edit[] = [];
  const functions: string[] = [];
  for (const [index, outer] of nodes.entries()) {
    const node = (outer.type === "ExportNamedDeclaration" && outer.declaration) || outer;
    const names = declaredBy(node);
    const line = node.loc?.start.line ?? 1;
    const isConstant = node.type === "VariableDeclaration" && node.kind === "const";
    statements.push({ line, names, isConstant, assigns: assignedBy(node) });
    edits.push(replacing(outer.start, node.start, `;$cell.reach(${index});`));
    edits.push(...editsOf(node, index === nodes.length - 1));
    if (node.type === "FunctionDeclaration")
      functions.push(`${"\n".repeat(line - 1)}${node.id.name} = ${code.slice(node.start, node.end)}`);
  }
  const words = tokens.flatMap(({ type, start, end }) => (type === tokTypes.name ? code.slice(start, end) : []));
  return {
    parts: [...functions, `${edited(code, edits)}\n;$cell.reach(${nodes.length});`],
    imports: nodes.flatMap((node) => (node.type === "ImportDeclaration" ? String(node.source.value) : [])),
    statements,
    words: new Set(words),
  };
}
