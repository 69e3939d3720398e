import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["*.js"],
    languageOptions: { sourceType: "script" },
    // The scripts share one scope, whose names tsc checks.
    rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
