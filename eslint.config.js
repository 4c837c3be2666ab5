import js from "@eslint/js";
import globals from "globals";

export default [
  // These two are joined into the report with the modules, and use their names without importing them.
  { ignores: ["*", "!src/", "src/*", "!src/class/", "**/pages/{report,details}.js"] },
  {
    ...js.configs.recommended,
    files: ["src/class/output/pages/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: { ...js.configs.recommended.rules, eqeqeq: ["error", "smart"], "prefer-const": "error", "no-var": "error" },
  },
];
