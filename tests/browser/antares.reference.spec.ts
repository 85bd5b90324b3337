// A real Antares episode, imported as a user would and replayed by keyboard alone. No snapshot is at hand.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { packagePath } from "@/sandbox/package-root";
import { openEpisode, pressKeys, stepOf, verdictOf } from "./episode-page";
import { expect, expectAccessible, test, useSite } from "./fixtures";

const shared = (name: string) => packagePath("..", "shared", "data", "vloc", name);
const { result, trace } = JSON.parse(await readFile(shared("trace-antares-Kv0mIk0C-a.json"), "utf8"));
const outputs = trace.filter(({ role }) => role === "tool_response").map(({ content }) => content);

const site = useSite({
  async seed(home) {
    const folder = join(home.folder, "results");
    await mkdir(folder);
    await writeFile(join(folder, "Kv0mIk0C_phase_a.json"), JSON.stringify(result));
    await writeFile(join(folder, "Kv0mIk0C_phase_a_trace.json"), JSON.stringify(trace));
    await home.vloc(["tasks", "sync", "vloc-bench", "--manifest", shared("manifest.csv"), "--no-snapshots"]);
    const { exitCode, stderr } = await home.vloc(["import", folder, "--model-name", "Antares"]);
    expect(exitCode, stderr).toBe(0);
  },
});

test("the real Antares trace replays by keyboard", async ({ page }) => {
  const { id } = await site.home.db.episode.findFirstOrThrow({ where: { status: "scored" } });
  await openEpisode(page, `${site.url}/episodes/${id}`);
  await expect(verdictOf(page)).toContainText(
    "The agent named the labelled file; src/lib.rs was read in step 12.",
  );
  await expect(
    page.getByText("listed in step 3 · matched in steps 5, 10, 11, 13 · read in step 12"),
  ).toBeVisible();
  await expect(page.getByRole("list", { name: "Steps" }).getByText("rejected")).toHaveCount(4);

  for (const [index, output] of outputs.entries()) {
    const shown = stepOf(page, index + 1).getByRole("group", { name: /^Output/ });
    expect(await shown.textContent()).toBe(output);
    await pressKeys(page, "ArrowRight");
  }
  await pressKeys(page, "g", "e", "e");
  await expect(stepOf(page, 5)).toContainText("Locate unsafe blocks.");
  await expect(page.locator("[data-label]")).toHaveCount(9);
  await expectAccessible(page);

  await pressKeys(page, "/");
  await page.keyboard.type('-RIn "ptr::');
  await pressKeys(page, "Enter", "Escape", "n");
  await expect(stepOf(page, 9)).toContainText(/repeated.*first run in step 7/);

  await pressKeys(page, "2");
  await expect(page.getByRole("region", { name: "File viewer" })).toContainText("has fetched this snapshot");
  await expect(page.getByText("Licence: MIT.")).toBeVisible();
  await expect(page.getByRole("link", { name: "tokio-rs/slab@6a1b675" })).toHaveAttribute(
    "href",
    /blob\/6a1b675\w+\/src\/lib.rs$/,
  );
  await pressKeys(page, "3");
  await expect(page.getByText("The patch is not available")).toBeVisible();
});
