import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // Tests run in Node, and hand some of their functions to the page.
    files: ["tests/browser/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["web/workers/**"],
    languageOptions: {
      sourceType: "script",
      globals: { ...globals.worker, wasm_bindgen: "readonly" },
    },
  },
  {
    files: ["crates/cli/bundler/**"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
];
