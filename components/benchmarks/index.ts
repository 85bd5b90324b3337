import type { BenchmarkName } from "@/lib/benchmarks/protocol";
import { plainView } from "./plain";
import type { BenchmarkView } from "./types";
import { vlocView } from "./vloc/view";

export const BENCHMARK_VIEWS: Record<BenchmarkName, BenchmarkView> = { vloc: vlocView, vulngym: plainView };
