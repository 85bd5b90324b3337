import { linearRegression, sampleCorrelation } from "simple-statistics";

export interface LineFit {
  slope: number;
  intercept: number;
  /** Pearson's r. */
  correlation: number;
  points: number;
}

/** Ordinary least squares. Null with fewer than three points, or when either variable is constant. */
export function fitLine(points: readonly { x: number; y: number }[]): LineFit | null {
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  if (points.length < 3 || new Set(xs).size < 2 || new Set(ys).size < 2) return null;
  const { m, b } = linearRegression(points.map(({ x, y }) => [x, y]));
  return { slope: m, intercept: b, correlation: sampleCorrelation(xs, ys), points: points.length };
}
