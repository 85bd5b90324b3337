import type { BenchmarkName } from "@/lib/benchmarks/protocol";
import type { BenchmarkView } from "./types";
import { vlocView } from "./vloc/view";
import { vulngymView } from "./vulngym/view";

export const BENCHMARK_VIEWS: Record<BenchmarkName, BenchmarkView> = { vloc: vlocView, vulngym: vulngymView };
