import { type Axis, FORMATS } from "./types";

export const AXIS_STYLE = { stroke: "var(--line-strong)", tick: { fill: "var(--muted)" }, tickLine: false };

export const TOOLTIP_CLASS = "rounded-md border bg-canvas px-2.5 py-1.5 text-xs shadow-md";

/** Ticks are round numbers, which need no trailing zeros. */
export function tickFormatter({ format }: Axis): (value: number) => string {
  return (value) => FORMATS[format](value).replace(/\.0+(?!\d)|(?<=\.\d*[1-9])0+(?!\d)/, "");
}

/** Whole powers of ten that enclose the values. */
export function logTicks(values: number[]): number[] {
  const first = Math.floor(Math.log10(Math.min(...values)));
  const last = Math.max(first + 1, Math.ceil(Math.log10(Math.max(...values))));
  return Array.from({ length: last - first + 1 }, (_, index) => 10 ** (first + index));
}
