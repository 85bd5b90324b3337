import type { Benchmark } from "@/lib/benchmarks/types";
import type { RunDeclaration } from "@/lib/runs/create";

/** Choices that are allowed, but would not measure what the user probably expects. */
export function planWarnings(
  { agent, protocol, wording, tasks }: Pick<RunDeclaration, "agent" | "protocol" | "wording" | "tasks">,
  benchmark: Benchmark,
): string[] {
  const isAntares = agent.kind === "endpoint" && agent.runner === "vllm_antares";
  const undescribed = tasks.filter(({ advisoryDescription }) => !advisoryDescription).length;
  return [
    isAntares &&
      wording === benchmark.wording(protocol) &&
      "Antares was trained on the reference's wording and may score lower with ours. Pass --wording with a reference checkout or one of its traces.",
    benchmark.name === "vloc" &&
      protocol.context === "advisory" &&
      undescribed > 0 &&
      `${undescribed} of ${tasks.length} tasks have no advisory description, so --context advisory adds nothing to them.`,
  ].filter((warning) => warning !== false);
}
