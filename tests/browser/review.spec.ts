import { REAL_SANDBOX, seedReviewSuite } from "@/tests/support/review";
import { expect, expectAccessible, test, useSite } from "./fixtures";

const sandbox = REAL_SANDBOX ?? "embedded";
const site = useSite({
  worker: sandbox,
  async seed(home) {
    await seedReviewSuite(home, "starter");
    await home.vloc(["run", "--suite", "starter", "--baseline", "keyword", "--sandbox", sandbox]);
  },
});
const SLOW = { timeout: 90_000 };

test("a newcomer sees the honest example pass and the doctored one fail", async ({ page }) => {
  await page.goto(`${site.url}/review`);
  await page.getByRole("button", { name: "An honest example" }).click();
  await expect(page.getByText(/^Review passed: 0 errors/)).toBeVisible(SLOW);
  await expect(page.getByText(/no episode was replayed/)).toBeVisible();

  await page.getByRole("button", { name: "A doctored example" }).click();
  await expect(page.getByText(/^Review failed/)).toBeVisible(SLOW);
  for (const rule of ["recomputed_figure", "altered_labels", "submission_differs"]) {
    await expect(page.getByText(rule, { exact: true }).first()).toBeVisible();
  }
  await expect(page.getByRole("row", { name: /file_f1.*differs/ })).toBeVisible();
  await expect(page.getByRole("button", { name: /replay|Accept/ })).toHaveCount(0);
  await expectAccessible(page);
});

test("an uploaded file is checked against the published one, and stays in the box", async ({ page }) => {
  await page.goto(`${site.url}/review`);
  const entry = {
    model: "<b>Mine</b>",
    type: "frontier",
    size: "—",
    file_f1: 0.2,
    precision: 0.3,
    recall: "25%",
  };
  const buffer = Buffer.from(`\uFEFF${JSON.stringify(entry, null, 2).replaceAll("\n", "\r\n")}`);
  await page
    .getByLabel("Or upload it")
    .setInputFiles({ name: "entry.json", mimeType: "application/json", buffer });
  await expect(page.getByLabel("Leaderboard file or entry")).toHaveValue(/25%/);
  await page.getByLabel("Compare with").selectOption("published");
  await page.getByRole("button", { name: "Check" }).click();
  await expect(page.getByText(/Line 7, column 13: recall is "25%"/)).toBeVisible(SLOW);
  await expect(page.getByText("<b>Mine</b> enters at rank 5")).toBeVisible();
  await expect(page.getByLabel("Leaderboard file or entry")).toHaveValue(/25%/);
});

test("a visitor can neither replay nor accept, nor upload past the limit", async ({ request }) => {
  const post = async (path, multipart) =>
    (await request.post(`${site.url}/api/v1/${path}`, { multipart })).status();
  expect(await post("review-jobs", { file: "{}" })).toBe(401);
  expect((await request.get(`${site.url}/api/v1/review-jobs/any`)).status()).toBe(401);
  expect(await post("reviews", { file: "{}", replay: "5" })).toBe(403);
  expect(await post("reviews", { file: "{}", accept: "true" })).toBe(403);
  expect(await post("reviews", { file: " ".repeat(2 ** 21) + "{}" })).toBe(413);
  expect(await site.home.db.reviewJob.count()).toBe(0);
});

test("a maintainer replays and accepts, and the entry's traces open", async ({ page }) => {
  test.skip(!REAL_SANDBOX, "Only a real sandbox verifies an entry.");
  await page.setExtraHTTPHeaders({ Authorization: `Bearer ${site.home.env.VLOC_ADMIN_TOKEN}` });
  await page.goto(`${site.url}/review`);
  await page.getByRole("button", { name: "An honest example" }).click();
  await expect(page.getByText(/^Review passed/)).toBeVisible(SLOW);
  await page.getByLabel("Episodes to replay").fill("2");
  await page.getByRole("button", { name: "Accept if it passes" }).click();
  await expect(page).toHaveURL(/\?job=/, SLOW);
  // A poll that fails must not end the wait.
  await page.route("**/review-jobs/*", (route) => route.abort(), { times: 1 });
  await page.reload();
  await expect(page.getByText(/^Accepted\. .* ranked as verified/)).toBeVisible(SLOW);
  await expect.poll(() => site.home.db.reviewUploadPart.count()).toBe(0);

  await page.setExtraHTTPHeaders({});
  await page.getByRole("link", { name: "Open its traces" }).click();
  await expect(page.getByText("verified", { exact: true }).first()).toBeVisible(SLOW);
  await page.locator('a[href^="/episodes/"]').first().click();
  await expect(page.getByText(/grep -r -i -c/).first()).toBeVisible(SLOW);
});
