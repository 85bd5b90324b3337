import type { Page } from "@playwright/test";
import { expect } from "./fixtures";

/** Keys work once the page's script has run, which also enables the help button. */
export async function whenReady(page: Page) {
  await expect(page.getByRole("button", { name: "Keyboard help" })).toBeEnabled();
}

export async function openEpisode(page: Page, url: string) {
  await page.goto(url);
  await whenReady(page);
}

export const stepOf = (page: Page, number: number) =>
  page.getByRole("article", { name: `Step ${number}`, exact: true });
export const verdictOf = (page: Page) => page.getByRole("region", { name: "Verdict" });

export async function pressKeys(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}
