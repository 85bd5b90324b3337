import next from "eslint-config-next/core-web-vitals";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

const TESTS = ["**/*.test.{ts,tsx}", "tests/**"];

/** Imports point one way: app, cli, worker → lib → sandbox. */
function forbidImports(files, ...patterns) {
  return { files, ignores: TESTS, rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function layers(...names) {
  return {
    regex: `^(@/|(\\.\\./)+)(${names.join("|")})(/|$)`,
    message: "Imports point one way: app, cli, worker → lib → sandbox.",
  };
}

const ABOVE_LIB = layers("app", "components", "cli", "worker");

export default defineConfig(
  globalIgnores([".next", "dist", ".vloc", "lib/db/generated", "next-env.d.ts", "test-results"]),
  { files: ["app/**", "components/**", "proxy.ts"], extends: [next] },
  typescript.configs.strict,
  {
    files: ["**/*.{ts,tsx}"],
    ignores: TESTS,
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/explicit-module-boundary-types": "error" },
  },
  { rules: { "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }] } },
  { files: TESTS, rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  forbidImports(["sandbox/**"], layers("app", "components", "cli", "worker", "lib")),
  forbidImports(["lib/**"], ABOVE_LIB),
  forbidImports(["lib/agent/**", "lib/benchmarks/**", "lib/analysis/**", "lib/formats/**"], ABOVE_LIB, {
    group: ["@/lib/db/*"],
    allowTypeImports: true,
    message: "This folder is pure: it knows nothing of the database.",
  }),
  forbidImports(["worker/**"], layers("app", "components", "cli")),
  forbidImports(["cli/**"], layers("app", "components")),
  forbidImports(["app/**", "components/**"], layers("cli", "worker"), {
    group: [
      "@/sandbox/*",
      "@/lib/endpoints/create",
      "@/lib/submissions/access",
      "@/lib/submissions/open-key",
      "openai",
      "dockerode",
    ],
    allowTypeImports: true,
    message: "The web process never starts a sandbox or calls a model.",
  }),
);
