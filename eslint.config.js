import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

/** The folders of the core. Each may import only those before it, and the files at the top of lib/. */
const CORE = ["questions", "ask", "debate", "study", "scoring", "show"];

function forbid(files, folders, message) {
  const group = folders.map((folder) => `**/${folder}/**`);
  return { files: [files], rules: { "no-restricted-imports": ["error", { patterns: [{ group, message }] }] } };
}

export default tseslint.config(
  { ignores: ["dist", "site", "site-study", ".cache"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["tests/**/*.ts"], extends: [tseslint.configs.recommended] },
  { files: ["tests/browser/*.ts"], languageOptions: { globals: globals.browser } },
  {
    files: ["{lib,extras,tools}/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  forbid("extras/**/*.ts", ["tools"], "extras/ never imports tools/."),
  forbid("lib/*.ts", [...CORE, "extras", "tools"], "A file at the top of lib/ imports none of its folders."),
  forbid("lib/index.ts", ["extras", "tools"], "lib/ imports nothing outside itself."),
  ...CORE.map((folder, place) =>
    forbid(
      `lib/${folder}/**/*.ts`,
      [...CORE.slice(place + 1), "extras", "tools"],
      `lib/ imports nothing outside itself, and each of its folders only those before it: ${CORE.join(", ")}.`,
    ),
  ),
);
