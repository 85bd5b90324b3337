// `npm test`, and with the argument `reference` the tests that read the benchmarks' own data.
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { ensureBuilt, ensureInstalled } from "./ensure.js";

ensureInstalled();
ensureBuilt();
const { execa } = await import("execa");
const { withServices } = await import("./services/index.js");

const project = process.argv[2] ?? "main";
const REPORT = "node_modules/.cache/vloc-test-report.json";
const totals = { passed: 0, failed: 0, skipped: 0 };

async function runTests(program, args, count) {
  mkdirSync("node_modules/.cache", { recursive: true });
  rmSync(REPORT, { force: true });
  const env = { PLAYWRIGHT_JSON_OUTPUT_FILE: REPORT };
  const { failed } = await execa(program, args, { stdio: "inherit", preferLocal: true, reject: false, env });
  if (failed) process.exitCode ||= 1;
  const counts = count(JSON.parse(readFileSync(REPORT, "utf8")));
  for (const key of Object.keys(totals)) totals[key] += counts[key];
}

const missing = await withServices(async (services) => {
  const projects = project === "main" && !services.Postgres.missing ? ["main", "postgres"] : [project];
  await runTests(
    "vitest",
    [
      "run",
      ...projects.map((name) => `--project=${name}`),
      "--reporter=default",
      "--reporter=json",
      `--outputFile=${REPORT}`,
    ],
    (report) => ({
      passed: report.numPassedTests,
      failed: report.numFailedTests,
      skipped: report.numPendingTests,
    }),
  );
  if (!services.Chromium.missing && process.exitCode !== 130) {
    await runTests("playwright", ["test", `--project=${project}`, "--reporter=list,json"], ({ stats }) => ({
      passed: stats.expected,
      failed: stats.unexpected,
      skipped: stats.skipped,
    }));
  }
  return Object.entries(services).filter(([, service]) => service.missing);
});

for (const [name, service] of missing)
  console.error(`\n!!! SKIPPED the tests that need ${name}. ${service.missing}`);
const excused = missing.length > 0 && missing.every(([, service]) => service.excused);
if (process.env.CI && !excused && (missing.length > 0 || totals.skipped > 0)) {
  console.error("\nUnder CI, a skipped test is a failure.");
  process.exitCode ||= 1;
}
console.log(`\n${totals.passed} passed, ${totals.failed} failed, ${totals.skipped} skipped`);
