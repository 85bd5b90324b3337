import type { Page } from "@playwright/test";

/** From each action to the end of the frame that shows it. As text, because tsx rewrites functions. */
export function frameTimes(page: Page, count: number, action: string): Promise<number[]> {
  return page.evaluate(`(async () => {
    const times = [];
    for (let round = 0; round < ${count}; round++) {
      await new Promise(requestAnimationFrame);
      await new Promise(setTimeout);
      const start = performance.now();
      ${action};
      await new Promise(requestAnimationFrame);
      await new Promise(setTimeout);
      times.push(performance.now() - start);
    }
    return times;
  })()`);
}
