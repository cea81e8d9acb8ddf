import js from "@eslint/js";
import globals from "globals";
import tseslint from "typescript-eslint";

export default tseslint.config(
  { ignores: ["dist", "site", ".cache"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["tests/**/*.ts"], extends: [tseslint.configs.recommended] },
  {
    files: ["lib/**/*.ts"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
);
