import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acquireTree } from "@/lib/snapshots/cache";
import { readPatch } from "@/lib/snapshots/read";
import { seedSuite } from "@/tests/support/suite";
import { useHome } from "@/tests/support/use-home";

const home = useHome();

test("a synced task can be unpacked, and has its patch", async () => {
  const { tasks } = await seedSuite(home, "first", [
    {
      key: "one",
      vulnerable: { "src/a.js": "a\nb\nc\n" },
      patched: { "src/a.js": "a\nB\nc\n" },
      labels: ["src/a.js"],
    },
  ]);
  const { tree, release } = await acquireTree(home.store, tasks[0].vulnerableSnapshotId);
  release();
  expect(await readFile(join(tree.directory, tree.knownFile), "utf8")).toBe("a\nb\nc\n");
  expect((await readPatch(home.db, tasks[0])).files).toMatchObject([
    { path: "src/a.js", vulnerableLines: [2] },
  ]);
});
