"use client";

import clsx from "clsx";
import dynamic from "next/dynamic";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { BarData, ScatterData } from "./types";

const ScatterPlot = dynamic(() => import("./scatter-plot"), { ssr: false });
const BarPlot = dynamic(() => import("./bar-plot"), { ssr: false });

interface Props {
  label: string;
  height: number;
  plot: { kind: "scatter"; data: ScatterData } | { kind: "bar"; data: BarData };
}

/** Holds a plot's place, and fetches the charting code only when the place is about to be seen. */
export function LazyPlot({ label, height, plot }: Props): ReactNode {
  const place = useRef<HTMLDivElement>(null);
  const [isNear, setIsNear] = useState(false);

  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setIsNear(true),
      { rootMargin: "200px" },
    );
    if (place.current) observer.observe(place.current);
    return () => observer.disconnect();
  }, []);

  return (
    <div
      ref={place}
      role="img"
      aria-label={`${label}: a chart whose figures are in the table that follows`}
      className={clsx("relative grow rounded-md text-[11px] **:outline-none", !isNear && "bg-surface")}
      style={{ minHeight: height }}
    >
      <div className="absolute inset-0">
        {isNear && (plot.kind === "scatter" ? <ScatterPlot {...plot.data} /> : <BarPlot {...plot.data} />)}
      </div>
    </div>
  );
}
