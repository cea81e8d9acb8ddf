// The library's names with their help, and the fields of its rows, from its declarations. A page's editor completes them.
import ts from "typescript";

const ENTRY = "dist/extras/index.d.ts";

export function libraryNames() {
  // Other packages' declarations are slow to read, and none is needed.
  const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };
  const host = ts.createCompilerHost(options);
  const { fileExists } = host;
  host.fileExists = (path) =>
    fileExists(path) && !path.replace(host.getCurrentDirectory(), "").includes("node_modules");
  const program = ts.createProgram([ENTRY], options, host);
  const checker = program.getTypeChecker();
  const helpOf = (symbol) => ts.displayPartsToString(symbol.getDocumentationComment(checker)).replace(/\s+/g, " ");
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY)))
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol));

  const values = exported
    .filter((symbol) => symbol.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Variable))
    .map((symbol) => {
      const names = symbol.valueDeclaration.parameters?.map(({ name }) => (ts.isIdentifier(name) ? name.text : "{…}"));
      return { name: symbol.name, detail: names ? `(${names.join(", ")})` : "", help: helpOf(symbol) };
    });

  const types = exported.filter((symbol) => symbol.flags & ts.SymbolFlags.Type);
  const fields = new Map();
  for (const type of types.filter(({ name }) => name !== "CrowdsError"))
    for (const field of checker.getDeclaredTypeOfSymbol(type).getProperties()) {
      const { owners = [], help = "" } = fields.get(field.name) ?? {};
      const declared = field.valueDeclaration?.type?.getText().replace(/\s+/g, " ");
      fields.set(field.name, { owners: [...owners, type.name], help: help || helpOf(field), declared });
    }
  return {
    values,
    types: types.map(({ name }) => name),
    fields: [...fields].map(([name, { owners, help, declared }]) => ({
      name,
      detail: `of ${owners.join(", ")}`,
      help: help || (declared ? `Its type is ${declared}.` : ""),
    })),
  };
}
