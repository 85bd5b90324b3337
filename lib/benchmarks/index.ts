import { VlocError } from "@/lib/errors";
import type { Benchmark } from "./types";
import { vloc } from "./vloc/benchmark";

const BENCHMARKS: readonly Benchmark[] = [vloc];

export function benchmarkNamed(name: string): Benchmark {
  const benchmark = BENCHMARKS.find((candidate) => candidate.name === name);
  if (benchmark) return benchmark;
  const names = BENCHMARKS.map((candidate) => candidate.name).join(", ");
  throw new VlocError("invalid_input", `There is no benchmark named "${name}"; choose from ${names}.`);
}
