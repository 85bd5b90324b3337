import type { Store } from "@/lib/db/types";
import { benchmarkNamed } from "@/lib/benchmarks";
import { createRun } from "@/lib/runs/create";
import { standardRules } from "@/lib/runs/declare";
import { executeRun } from "@/lib/runs/execute";
import { summarySchema } from "@/lib/runs/schemas";
import type { SandboxKind } from "@/sandbox/types";
import type { Workload } from "./workload";

/** Milliseconds an episode, one at a time: the whole run's time, its start and clean-up included, over its episodes. */
export async function timeRun(store: Store, { suite, tasks }: Workload, sandbox: SandboxKind, baseUrl: string): Promise<number> {
  const benchmark = benchmarkNamed(suite.benchmark);
  const { id } = await createRun(store.db, {
    ...standardRules(benchmark, sandbox),
    model: { label: "instant" },
    agent: { kind: "endpoint", runner: "vllm", model_id: "instant", parameters: {} },
    suite,
    tasks,
    phases: ["a"],
    repeats: 1,
    concurrency: 1,
    execution: { sandbox },
    status: "held",
  });
  const started = performance.now();
  const run = await executeRun(store, id, { access: { baseUrl, apiKey: null, headers: {} } });
  const elapsed = performance.now() - started;

  // A command that did not run would pass for speed.
  const { health } = summarySchema.parse(run.summary);
  const ran = health.terminal_calls - health.rejected_commands - health.failed_commands - health.timed_out_commands;
  if (run.status !== "complete" || ran !== tasks.length * benchmark.budgets.max_terminal_calls) {
    throw new Error(`The run is ${run.status}, with ${JSON.stringify(health)}.`);
  }
  return elapsed / tasks.length;
}
