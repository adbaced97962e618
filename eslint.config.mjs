import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import globals from "globals";
import typescript from "typescript-eslint";

/** The folders of provider/, from the top. Each may import only from those after it. */
const LAYERS = [
  "watch",
  "cli",
  "program",
  "kubernetes",
  "inspect",
  "lifecycle",
  "reconcile",
  "route53",
  "ownership",
  "dns",
  "base",
];
const WITHOUT_PULUMI = [...LAYERS.slice(LAYERS.indexOf("program") + 1), "testing"];

/** The watcher has a part in each process. These patterns spare the files by which the other folders reach it. */
const WATCH_ENTRIES = { cli: "watch(?!/flags$)", program: "watch(?!/(program-side|callbacks|channel|unrecorded)$)" };

const relative = (names, message) => ({ regex: `^(\\.\\./)+(${names.join("|")})(\\.js)?(/|$)`, message });

/** What the files in one folder of provider/ may not import. `index` stands for provider/index.ts. */
function forbiddenImports(layer, usesEmulator = layer === "testing") {
  const above = layer === "testing" ? LAYERS : LAYERS.slice(0, Math.max(LAYERS.indexOf(layer), 0));
  return [
    above.length > 0 &&
      relative(
        ["index", ...above.map((name) => (name === "watch" && WATCH_ENTRIES[layer]) || name)],
        `Imports point down this list, and testing has none: ${LAYERS.join(", ")}.`,
      ),
    !usesEmulator && { regex: "^(\\.\\.?/)+testing(/|$)", message: "The product does not use the emulator." },
    layer !== "route53" && { regex: "^@(aws-sdk|smithy)/", message: "Only provider/route53 imports the AWS SDK." },
    WITHOUT_PULUMI.includes(layer) && {
      regex: "^@pulumi/pulumi(/|$)",
      allowTypeImports: true,
      message: `provider/${layer} runs without the Pulumi runtime. Use \`import type\`.`,
    },
    {
      regex: "^@pulumi/kubernetes(/|$)",
      allowTypeImports: true,
      message: "This peer is optional and slow to load. Use `import type`.",
    },
    { regex: "^pulumi-kube-route53(/|$)", message: "Inside the package, import by relative path." },
  ].filter(Boolean);
}

export default defineConfig(
  globalIgnores(["dist", ".tools"]),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", ignoreRestSiblings: true }],
    },
  },
  {
    files: ["{provider,scripts,examples}/**/*.{ts,mts}"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["provider/**/*.ts"],
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts"],
      "import-x/resolver-next": [createNodeResolver({ extensions: [".ts"], extensionAlias: { ".js": [".ts"] } })],
    },
    rules: { "import-x/no-cycle": ["error", { ignoreExternal: true, includeTypes: true }] },
  },
  { files: ["**/*.cjs"], rules: { "@typescript-eslint/no-require-imports": "off" } },
  ["index", ...LAYERS, "testing"].map((layer) => ({
    files: [layer === "index" ? "provider/*.ts" : `provider/${layer}/**`],
    rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns: forbiddenImports(layer) }] },
  })),
  {
    // The command that serves the emulator. It loads it only when it runs.
    files: ["provider/cli/emulator.ts"],
    rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns: forbiddenImports("cli", true) }] },
  },
);
