import type { ScatterData } from "@/components/charts/types";
import { MIN_POINTS, type Trend } from "@/lib/analysis/correlation";

const twoDecimals = (value: number): string => value.toFixed(2).replace("-", "−");

/** The correlation in a sentence, or what it would take. `models` says which count. */
export function describeTrend(trend: Trend | null, count: number, models: string): string {
  if (!trend) {
    return count < MIN_POINTS
      ? `A correlation needs ${MIN_POINTS} ${models}; this table has ${count}.`
      : `A correlation needs ${models} that differ on both axes.`;
  }
  const { low, high } = trend.interval;
  const doubt = low < 0 && high > 0 ? ", so the data do not settle its sign" : "";
  return `r = ${twoDecimals(trend.correlation)} over ${count} ${models} (95% interval ${twoDecimals(low)} to ${twoDecimals(high)}${doubt}).`;
}

/** The fitted line across `xs`. `fittedOn` is what the fit did to them, such as a logarithm. */
export function trendLine(
  trend: Trend | null,
  xs: number[],
  fittedOn = (x: number): number => x,
): ScatterData["line"] {
  if (!trend) return undefined;
  const ends = [Math.min(...xs), Math.max(...xs)];
  return {
    name: "least-squares line",
    points: ends.map((x) => ({ x, y: trend.intercept + trend.slope * fittedOn(x) })),
  };
}
