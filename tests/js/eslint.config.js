// Paths are relative to the repository's root, from which `tests/js/run lint` starts ESLint.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/target/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    rules: { eqeqeq: "error", "no-shadow": "error", "prefer-const": "error" },
  },
  {
    files: ["guard/page/web/*.js", "tests/js/page/*.js"],
    languageOptions: { globals: globals.browser },
  },
  {
    // The page's modules have no address to be relative to. See guard/page/src/document.rs.
    files: ["guard/page/web/*.js"],
    rules: { "no-restricted-imports": ["error", { patterns: ["./*"] }] },
  },
];
