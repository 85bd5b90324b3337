import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, test } from "vitest";
import { packagePath } from "@/sandbox/package-root";
import { chain, jsonLines, shopRows, SNAPSHOT } from "../support/vulngym";

const cwd = await mkdtemp(join(tmpdir(), "vloc-score-"));
await writeFile(join(cwd, "entries.jsonl"), jsonLines(shopRows().entries));
afterAll(() => rm(cwd, { recursive: true }));

async function score(findings: string, ...flags: string[]) {
  await writeFile(join(cwd, "findings.jsonl"), findings);
  const args = ["score", "vulngym", "findings.jsonl", "--entries", "entries.jsonl", ...flags];
  // Opening the database would fail on this address.
  const env = { DATABASE_URL: "no database" };
  return execa(process.execPath, [packagePath("bin", "vloc.js"), ...args], { cwd, env, reject: false });
}

const FINDINGS = jsonLines([
  { ...SNAPSHOT, ...chain(".\\src\\routes.js:8-9", "./src/backup.js:61", "src/backup.js:20") },
  { ...SNAPSHOT, ...chain("src/routes.js:1-9999", "src/invoice.js:75") },
  { ...SNAPSHOT, ...chain("a:1", "b:1"), commit: "f00" },
]);

test("a file saved on Windows is scored, and what cannot count is named", async () => {
  const { exitCode, stdout, stderr } = await score(
    `\uFEFF${FINDINGS.replaceAll("\n", "\r\n\r\n")}`,
    "--json",
  );
  expect(exitCode).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    ...{ advisories_hit: 1, advisories: 2, entries_hit: 1, entries: 3 },
    ...{ advisory_recall: 1 / 2, entry_recall: 1 / 3, edit_similarity: 0.5 / 3, finding_precision: 1 / 2 },
    ...{ findings_read: 3, unknown_findings: 1, too_wide_lines: [3] },
  });
  expect(stderr).toContain("acme/shop at f00 (1, from line 5)");
  expect(stderr).toContain("more than 20 lines, which matches nothing: line 3");
});

test("the table follows the matching and the filter", async () => {
  const { stdout } = await score(FINDINGS, "--reference-matching", "--difficulty", "Easy");
  expect(stdout).toMatch(/Entries hit +│ 0\/2 +│ 0\/2 +│\n/);
});

test("a broken line is bad input", async () => {
  const { exitCode, stderr } = await score(`${FINDINGS}{"repo_url"`);
  expect(exitCode).toBe(2);
  expect(stderr).toContain("line 4 is not valid JSON");
});
