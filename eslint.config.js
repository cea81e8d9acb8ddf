import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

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
  {
    files: ["lib/**/*.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [{ group: ["**/tools/**"], message: "lib/ never imports tools/." }] },
      ],
    },
  },
);
