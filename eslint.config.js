import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";

export default defineConfig([
  globalIgnores(["dist/", "target/"]),
  js.configs.recommended,
  { files: ["static/**", "src/**"], languageOptions: { globals: globals.browser } },
  // These run in Node, and hand functions to the browser.
  { files: ["e2e/**", "static/deploy/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
]);
