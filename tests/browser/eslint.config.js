import js from "@eslint/js";
import globals from "globals";

// ESLint runs at the project's root, so paths start there.
export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["server/web/assets/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/browser/*.js"], languageOptions: { globals: globals.node } },
];
