import type { JsonObject } from "@/lib/agent/trace";
import type { Benchmark } from "@/lib/benchmarks/types";
import { formatScore } from "@/lib/format";

/** Such as `File F1 0.229 · TNR 0.672`. */
export function scoresText(benchmark: Benchmark, totals: JsonObject): string {
  return benchmark
    .headline(totals)
    .map(({ label, value }) => `${label} ${formatScore(value)}`)
    .join(" · ");
}
