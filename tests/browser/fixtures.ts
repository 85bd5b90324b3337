import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { makeHome, type TestHome } from "@/tests/support/home";
import { startSite, type SiteOptions } from "@/tests/support/site";

export { expect };

/** Any test fails on an uncaught error in its page, or on a breach of the Content-Security-Policy. */
export const test = base.extend({
  page: async ({ page }, provide) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      if (message.text().includes("Content Security Policy")) faults.push(message.text());
    });
    // A control does nothing until React has taken the page over.
    const goto = page.goto.bind(page);
    page.goto = async (url) => {
      const response = await goto(url);
      await page.waitForFunction(() => document.querySelector("next-route-announcer"));
      return response;
    };
    await provide(page);
    expect(faults).toEqual([]);
  },
});

export type TestSite = Awaited<ReturnType<typeof startSite>> & { home: TestHome };

/** One home and site for the tests of a file. `seed` fills the home before the site starts. */
export function useSite(
  options: SiteOptions & { seed?: (home: TestHome) => Promise<unknown> } = {},
): TestSite {
  const site = {} as TestSite;
  test.beforeAll(async () => {
    site.home = await makeHome();
    await options.seed?.(site.home);
    Object.assign(site, await startSite(site.home, options));
  });
  test.afterAll(async () => {
    await site.stop?.();
    await site.home?.close();
  });
  return site;
}

/** No serious or critical axe finding, in light and in dark. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const axe = new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).setLegacyMode();
    // A theme changes only colours, and a scan takes seconds.
    if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
    const { violations } = await axe.analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`));
    expect(serious).toEqual([]);
  }
}
