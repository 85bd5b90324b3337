"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { AXIS_STYLE, tickFormatter } from "./plot-style";
import { type BarData, FORMATS } from "./types";

const LONGEST_LABEL = 24;

function shortened(label: string): string {
  // Recharts wraps a tick at its spaces, into the next bar's room.
  const text = label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL - 1)}…` : label;
  return text.replaceAll(" ", "\u00A0");
}

export default function BarPlot({ axis, series, groups, isStacked }: BarData): ReactNode {
  const router = useRouter();
  const rows = groups.map(({ label, note, bars }) => ({
    label: note ? `${label} (${note})` : label,
    ...Object.fromEntries(bars.map((bar, index) => [`bar${index}`, bar?.value])),
  }));
  return (
    <BarChart
      responsive
      width="100%"
      height="100%"
      layout="vertical"
      data={rows}
      barGap={1}
      maxBarSize={24}
      barCategoryGap="16%"
      margin={{ right: 18 }}
      accessibilityLayer={false}
    >
      <CartesianGrid stroke="var(--line)" horizontal={false} />
      <XAxis
        {...AXIS_STYLE}
        type="number"
        height={40}
        domain={axis.domain}
        allowDataOverflow={axis.domain !== undefined}
        niceTicks="snap125"
        tickCount={6}
        tickFormatter={tickFormatter(axis)}
        label={{ value: axis.label, position: "insideBottom", fill: "var(--muted)" }}
      />
      <YAxis
        {...AXIS_STYLE}
        type="category"
        dataKey="label"
        width="auto"
        interval={0}
        tickFormatter={shortened}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ fill: "var(--surface)" }}
        formatter={(value) => FORMATS[axis.format](Number(value))}
        itemSorter={() => 0}
        itemStyle={{ color: "var(--ink)", padding: 0 }}
        contentStyle={{ background: "var(--canvas)", borderColor: "var(--line)", borderRadius: 6 }}
      />
      {series.map(({ name, color }, index) => (
        <Bar
          key={index}
          name={name}
          dataKey={`bar${index}`}
          fill={color}
          stackId={isStacked ? "all" : undefined}
          minPointSize={isStacked ? 0 : 2}
          isAnimationActive={false}
          cursor={groups.some(({ bars }) => bars[index]?.href) ? "pointer" : undefined}
          onClick={({ originalDataIndex }) => {
            const href = groups[originalDataIndex]?.bars[index]?.href;
            if (href) router.push(href);
          }}
        />
      ))}
    </BarChart>
  );
}
