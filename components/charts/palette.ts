// The same thing has the same colour on every page.

const SERIES_COUNT = 8;

/** For things with no colour of their own, such as the models in one chart. */
export function seriesColor(index: number): string {
  return `var(--series-${(index % SERIES_COUNT) + 1})`;
}

const GREY = 7;

const SERIES_OF: Record<string, number> = {
  // Model types
  frontier: 0,
  "open-weights": 1,
  "static-analysis": 2,
  // Failure classes
  perfect: 2,
  partial_recall: 4,
  overly_broad: 0,
  wrong_files: 5,
  overly_broad_zero_recall: 3,
  exhausted: 1,
  inconclusive: 6,
  // Command classes
  search: 0,
  read: 1,
  explore: 2,
  failed: 5,
};

/** The colour of a model type, a failure class or a command class. The rest of each kind is grey. */
export function colorOf(name: string): string {
  return seriesColor(SERIES_OF[name] ?? GREY);
}
